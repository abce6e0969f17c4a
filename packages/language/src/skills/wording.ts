export const isArticle = (word: string): boolean => word === 'a' || word === 'an' || word === 'the';

/** Where `part` stands in `words` as a run, or −1. */
export function findRun(words: readonly string[], part: readonly string[]): number {
  return part.length === 0 ? -1 : words.findIndex((_, start) => part.every((word, i) => words[start + i] === word));
}

const OPENERS = new RegExp(
  `^(?:(?:${[
    'hi|hey|hello|ok|okay|so|well|um|and|now|also|brain|please|pls|quick question|question',
    "(?:can|could|would|will) (?:you|u)|do (?:you|u) (?:happen to )?(?:know|remember)|i(?: would|'d) like to know",
    "i (?:want|need) to know|i(?: was|'m| am)? wonder(?:ing)?|any idea|i forgot|(?:tell|give|show|remind|teach) me",
  ].join('|')})[,:!]?\\s+)+`,
  'i',
);
const CLOSERS = /(?:,?\s(?:please|again|for me|exactly|thanks|thank you)[\s?.!]*)+$/i;

/** A question without its courtesies, and with "what's" written out. */
export function bareQuestion(text: string): string {
  return text
    .trim()
    .replaceAll('’', "'")
    .replace(OPENERS, '')
    .replace(CLOSERS, '')
    .replace(/\b(what|who|where|which|how)'?s\b/gi, '$1 is');
}

/** Whether a text states something, as "Paris is a capital." does and "capital of France" does not. */
export function isStatement(text: string): boolean {
  if (/\?|\b(?:what|whats|which|who|where|when|how|why)\b/i.test(text)) return false;
  if (/\b(?:tell|give|show) me\b/i.test(text)) return false;
  if (/^(?:is|are|does|do|name|spell|define|explain|solve|find|list)\b/i.test(bareQuestion(text))) return false;
  return /\b(?:is|are|was|were|has|have|means|makes?|comes|rhymes|speaks?|uses?|says?|stands|starts|begins|ends)\b/i.test(
    text,
  );
}
