import { stemmer } from 'stemmer';

export const wordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Maps every word of a comma-separated group to the group's first. */
export const wordGroups = (groups: string): ReadonlyMap<string, string> =>
  new Map(
    groups.split(',').flatMap((group) => {
      const forms = group.trim().split(/\s+/);
      return forms.map((form) => [form, forms[0]] as const);
    }),
  );

const STOP_WORDS = wordSet(`
  a an the this that these those am is are was were be been being do does did done has have had having will would
  shall should can could might must i me my we us our you your he him his she her it its they them their of in on at
  to for from by with about as into and or but if so than then there what when where who whom whose which why how
  not any some s t d m ll re ve`);

export const IRREGULAR_PAST = wordGroups(`
  become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
  choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten,
  fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, forget forgot forgotten,
  freeze froze frozen, get got gotten, give gave given, go went gone, grow grew grown, hear heard, hide hid hidden,
  hold held, keep kept, know knew known, lead led, learn learnt, lose lost, make made, mean meant, meet met, pay paid,
  ride rode ridden, run ran, say said, see saw seen, seek sought, sell sold, send sent, shoot shot, show shown,
  sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood, steal stole stolen,
  swim swam swum, take took taken, teach taught, tell told, think thought, throw threw thrown,
  understand understood, wake woke, wear wore worn, win won, write wrote written`);
const IRREGULAR = wordGroups(
  'go goes, child children, person people, man men, woman women, foot feet, tooth teeth, mouse mice',
);
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', ς: 'σ', ø: 'o', ł: 'l', đ: 'd', æ: 'ae', œ: 'oe', ı: 'i' };

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const TOKEN = new RegExp(
  String.raw`([${UNSPACED}]+)|[\p{L}\p{N}](?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}])*(?:\+\+|#(?!\w))?|\p{Extended_Pictographic}`,
  'gu',
);
const CAMEL_JOINT = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const MAX_WORD = 64;

/** Normalising sorts each run of marks in quadratic time, so runs are cut at 30, as in Unicode's stream-safe format. */
export const normalized = (text: string, form: 'NFC' | 'NFKD'): string =>
  text.replace(/[\p{M}\uff9e\uff9f]{30}/gu, '$&\u034f').normalize(form);

/** Drops accents and Hebrew and Arabic vowel points, and keeps case. */
export function unaccent(text: string): string {
  if (!/[^ -~\s]/.test(text)) return text;
  const bare = normalized(text, 'NFKD').replace(/[\u0300-\u036f]|[\u05b0-\u05bd]|[\u064b-\u0652]/g, '');
  return normalized(bare, 'NFC').replace(/[’‘]/g, "'");
}

export const expandNegations = (text: string): string =>
  text
    .replace(/\b(?:can't|cannot)\b/gi, 'can not')
    .replace(/\bwon't\b/gi, 'will not')
    .replace(/n't\b/gi, ' not');

const REMEMBERED_STEMS = 50_000;
const knownStems = new Map<string, string>();

/** The stem of a lower-case word. Remembered, since the stemmer is the largest cost of indexing. */
export function stem(word: string): string {
  let found = knownStems.get(word);
  if (found === undefined) {
    if (knownStems.size === REMEMBERED_STEMS) knownStems.clear();
    found = computeStem(word);
    knownStems.set(word, found);
  }
  return found;
}

function computeStem(word: string): string {
  if (!/^[a-z]+$/.test(word)) {
    const plain = word.replace(/[ßςøłđæœı]/g, (letter) => PLAIN_LETTERS[letter]);
    return plain === word ? word : stem(plain);
  }
  return stemmer(IRREGULAR_PAST.get(word) ?? IRREGULAR.get(word) ?? word);
}

export interface Terms {
  /** Stems that carry meaning, in order, with repeats. */
  content: string[];
  stop: string[];
}

/** Splits text for the index. Scripts without spaces give each character and each pair; `getUser` also gives its parts. */
export function termsOf(text: string): Terms {
  const terms: Terms = { content: [], stop: [] };
  const add = (written: string) => {
    const word = written.slice(0, MAX_WORD).toLowerCase();
    const isStop = STOP_WORDS.has(word);
    if (isStop) terms.stop.push(word);
    // In capitals, US and IT may be names. So "use" and "one" keep the e that their stems lack.
    const root = isStop ? word : stem(word);
    if (!isStop) terms.content.push(STOP_WORDS.has(root) ? `${root}e` : root);
    else if (written.length > 1 && written === written.toUpperCase()) terms.content.push(word);
  };
  for (const [token, unspaced] of expandNegations(unaccent(text)).matchAll(TOKEN)) {
    if (unspaced) {
      const characters = [...unspaced];
      characters.forEach((character, i) => {
        terms.content.push(character);
        if (i > 0) terms.content.push(characters[i - 1] + character);
      });
      continue;
    }
    add(token);
    if (token !== token.toLowerCase() && CAMEL_JOINT.test(token)) token.split(CAMEL_JOINT).forEach(add);
  }
  return terms;
}

/** Splits "Ann: I moved" into its label, which is a speaker or a topic, and the rest. */
export function splitLabel(text: string): { label: string; body: string } {
  const match = /^([\p{L}\p{N}][^:\n.,!?]{0,40}):\s+/u.exec(text);
  return match ? { label: match[1], body: text.slice(match[0].length) } : { label: '', body: text };
}
