import { wordSet } from '@brain/text';
import { isAuxiliary, isJoined, isNoun, isVerb, type Word } from '../senses/word.ts';

export const inPhrase = (words: readonly Word[], place: number): boolean => words[place]?.nominal === true;

/** Whether a new noun phrase starts here although one runs up to it, as in "gave Tom a book". */
export const restarts = (words: readonly Word[], place: number): boolean =>
  !isJoined(words[place]) &&
  ((/^(DT|PRP)/.test(words[place]?.tag ?? '') && words[place - 1]?.tag !== 'DT') || words[place - 1]?.tag === 'PRP');

/** The noun phrase that starts at `start`. */
export function phraseFrom(words: readonly Word[], start: number): Word[] {
  let end = start;
  while (inPhrase(words, end) && (end === start || !restarts(words, end))) end++;
  return words.slice(start, end);
}

/** The noun phrase that ends before `end`. */
export function phraseTo(words: readonly Word[], end: number): Word[] {
  let start = end;
  while (inPhrase(words, start - 1) && (start === end || !restarts(words, start))) start--;
  return words.slice(start, end);
}

export const headOf = (phrase: readonly Word[]): Word | undefined =>
  phrase.findLast((word) => isNoun(word) || word.tag === 'PRP') ?? phrase.at(-1);

const isAdverb = ({ tag }: Word) => tag === 'NOT' || tag.startsWith('RB');

export interface Roles {
  /** Who does it and to whom, whether the voice is active or passive. */
  agent: Word[];
  patient: Word[];
  passive: boolean;
}

export function rolesOf(words: readonly Word[], verb: number): Roles {
  let first = verb;
  while (first > 0 && (isAuxiliary(words[first - 1]) || isAdverb(words[first - 1]))) first--;
  if (/^(who|which|that)$/.test(words[first - 1]?.lower)) first -= words[first - 2]?.text === ',' ? 2 : 1;
  // "the gin, invented by…"
  if (words[first - 1]?.text === ',' && words[verb].tag === 'VBN' && first === verb) first--;
  let subject = phraseTo(words, first);
  // In "the king of Spain won", the subject is the king.
  while (subject.length > 0 && words[first - subject.length - 1]?.lower === 'of') {
    first -= subject.length + 1;
    subject = phraseTo(words, first);
  }
  const helper = words.slice(0, verb).findLast((word) => isAuxiliary(word) || /^VB[DZP]?$/.test(word.tag));
  const by = words.findIndex((word, place) => place > verb && place <= verb + 4 && word.lower === 'by');
  const passive = words[verb].tag === 'VBN' && (helper?.tag === 'BE' || by === verb + 1);
  if (passive) return { agent: by < 0 ? [] : phraseFrom(words, by + 1), patient: subject, passive };
  return { agent: subject, patient: phraseFrom(words, verb + 1), passive };
}

/** The place of the verb that the first clause turns on, which may be "is" or "has"; -1 if there is none. */
export function mainVerb(words: readonly Word[]): number {
  const first = words.findIndex((word, i) => isAuxiliary(word) || (/^VB[DZP]$/.test(word.tag) && !inPhrase(words, i)));
  if (first < 0) return -1;
  let verb = first;
  for (let place = first + 1; place < words.length && isAuxiliary(words[verb]); place++) {
    if (isVerb(words[place]) || isAuxiliary(words[place])) verb = place;
    else if (!isAdverb(words[place])) break;
  }
  return verb;
}

/** The words before the first clause's verb and its helpers, less an opening such as "In 1990,". */
export function subjectOf(words: readonly Word[]): Word[] {
  let end = mainVerb(words);
  while (end > 0 && (isAuxiliary(words[end - 1]) || isAdverb(words[end - 1]))) end--;
  const before = words.slice(0, Math.max(0, end));
  const opening = before.length > 0 && !inPhrase(before, 0) ? before.findIndex((word) => word.text === ',') : -1;
  return before.slice(opening + 1);
}

/** Whether ", and" or the like stands here, followed by a clause about something else. */
export function opensClause(words: readonly Word[], place: number): boolean {
  if (words[place].text !== ',' || words[place + 1]?.tag !== 'CC') return false;
  const subject = subjectOf(words.slice(place + 2));
  return subject.some(isNoun) && !subject.some(isThirdPerson);
}

const NEGATORS = wordSet("not n't never cannot no none nobody nothing neither nor without unable lacking");
const CLAUSE_ENDS = wordSet(
  ', ; : ( ) — . ? but because although though while whereas until unless if when so rather instead',
);

export const isNegator = (words: readonly Word[], place: number): boolean =>
  NEGATORS.has(words[place].lower) &&
  !/^(only|just|matter|doubt|[.-])$/.test(words[place + 1]?.lower) &&
  words[place].tag !== 'NNP';

/** For each word, whether a negation earlier in its clause covers it. */
export function negationScope(words: readonly Word[]): boolean[] {
  let negated = false;
  return words.map((word, place) => {
    const newClause = word.lower === 'and' && mainVerb(words.slice(place, place + 5)) >= 0;
    if (CLAUSE_ENDS.has(word.lower) || newClause) negated = false;
    if (!isNegator(words, place)) return negated;
    negated = true;
    return false;
  });
}

const THIRD_PERSON = wordSet('he she it they him her them his its their');
export const isThirdPerson = (word: Word): boolean => THIRD_PERSON.has(word.lower) && word.tag.startsWith('PRP');
