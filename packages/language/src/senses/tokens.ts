import { stemmer } from 'stemmer';
import { isWord } from '../meaning/content.ts';
import { irregularBase, wordSet } from './english.ts';

/** Saved with a brain. It must grow whenever `formsOf` or `stemOf` changes what it returns. */
export const TOKENISER_VERSION = 1;

const FORM =
  /\s*(?:(?:\p{L}\.){2,6}(?!\p{L})|\d+(?:[.,:]\d+)+|\p{L}{1,6}(?=n['’]t\b)|n['’]t\b|(?<=[\p{L}\p{N}.])['’](?:s|re|ve|ll|d|m)(?![\p{L}\p{N}])|[\p{Script=Han}]|[\p{L}\p{N}\p{M}]{1,200}|_+|\S)/gu;

/** A text's tokens, each with the white space before it, so that joining them gives the text back. */
export const formsOf = (text: string): string[] => text.trimEnd().match(FORM) ?? [];

/** Words as written, with punctuation and clitics such as 's and n't apart. */
export const tokenise = (text: string): string[] => formsOf(text).map((form) => form.trimStart());

export { isWord };

/** Lower case, with no accents and a straight apostrophe. */
export function fold(token: string): string {
  const lower = token.toLowerCase();
  if (/^[ -~]*$/.test(lower)) return lower;
  return lower
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace('’', "'");
}

const UNITS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen twenty`.split(/\s+/);
const TENS = 'thirty forty fifty sixty seventy eighty ninety'.split(' ');
const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth'.split(' ');
const LATE_ORDINALS = 'thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth'.split(
  ' ',
);

export const NUMBER_WORDS: ReadonlyMap<string, string> = new Map([
  ...UNITS.map((word, i) => [word, `${i}`] as const),
  ...TENS.map((word, i) => [word, `${30 + 10 * i}`] as const),
]);
const ORDINAL_WORDS = new Map([...ORDINALS, ...LATE_ORDINALS].map((word, i) => [word, `${i + 1}th`]));

const PERSONS = new Map([
  ...['me', 'my', 'mine', 'myself'].map((word) => [word, 'i'] as const),
  ...['your', 'yours', 'yourself'].map((word) => [word, 'you'] as const),
]);

/** Too common to cue anything. Words that double as names, such as "May", "US" and "A", are not among them. */
const UNBOUND = wordSet(`the an of and or to in on at by for from with as that this these those is are was were be been
  being am do does did has have had its he she his her him they their them we our which 's 're 've 'll 'd 'm n't not but`);

const BRITISH: [RegExp, string][] = [
  [/(?<=\w{3})our(?=(s|ed|ing|ites?|able|ful|hoods?|al)?$)/, 'or'],
  [/(?<=\w{3})is(?=(e[sd]?|ing|ations?)$)/, 'iz'],
  [/(?<=\w{2}[tb])re(?=s?$)/, 'er'],
];

/** American spelling, as far as endings go. */
export const americanised = (word: string): string =>
  BRITISH.reduce((text, [ending, usual]) => text.replace(ending, usual), word);

/** What the forms of a word share: "write" for "Wrote", "4" for "four". Empty for punctuation and the commonest words. */
export function stemOf(token: string): string {
  const word = fold(token);
  if (UNBOUND.has(word) || !isWord(word)) return '';
  if (/^\d/.test(word)) return word.replace(/,(?=\d{3})/g, '').replace(/(?<=\d)(st|nd|rd)$/, 'th');
  if (!/^[a-z]+$/.test(word)) return word.replaceAll('.', '');
  const fixed = NUMBER_WORDS.get(word) ?? ORDINAL_WORDS.get(word) ?? PERSONS.get(word);
  if (fixed) return fixed;
  const base = americanised(irregularBase(word) ?? word);
  // Porter's rules part "virus" from "viruses", "gas" from "gases" and "die" from "died", and join "news" to "new".
  if (/^(news|gas|die|tie|lie|use)$/.test(base)) return base;
  if (/^(gases|[dtl]ie[sd]|use[sd]|using)$/.test(base))
    return base.replace(/(?<=gas)es$|[sd]$/, '').replace('ing', 'e');
  return stemmer(base.replace(/(?<=\w{2}[^ao]us)es$/, ''));
}
