import { isTime } from '../senses/time.ts';
import { isNoun, type Word, written } from '../senses/word.ts';
import { inPhrase, isThirdPerson, mainVerb, phraseFrom, phraseTo, subjectOf } from './clause.ts';
import type { Match } from './match.ts';
import { measuresIn } from './measures.ts';
import type { Span } from './phrases.ts';
import type { Trace } from './trace.ts';

/** What "he" or "they" at the start of a sentence stands for: the nearest subject before it that is not a pronoun. */
export function antecedent(trace: Trace): Word[] | undefined {
  for (let back = 1; back <= 3; back++) {
    const subject = phraseFrom(subjectOf(trace.neighbour(-back)?.words ?? []), 0);
    if (subject.some(isNoun) && !isThirdPerson(subject[0])) return subject;
  }
  return undefined;
}

/** A name, a date or a quotation is given whole, though the question may have had a part of it. */
function widened(match: Match, { start, end }: Span): [number, number] {
  const { words, cue, terms } = match;
  const { kind, focus } = cue.question;
  const closing = words.findIndex((word, place) => place >= end && /^["”]$/.test(word.text));
  if (/^ ["“]$/.test(words[start - 1]?.form) && closing > 0 && closing - start <= 8) {
    return [start, closing - +(words[closing - 1].tag === 'PUNCT' && closing > end)];
  }
  const dates = kind === 'when' && focus?.stem !== 'year' && words.slice(start, end).some(isTime);
  const goesOn = (edge: number, step: number) => {
    const [next, beyond] = [words[edge + step], words[edge + 2 * step]];
    if (dates) {
      const dated = (word?: Word) => !!word && (isTime(word) || /^(\d\d?(th)?|everi|next|last)$/.test(word.stem));
      if (terms[edge + step]) return 0;
      return dated(next) ? 1 : /^(,|on|at|of)$/.test(next?.lower) && dated(beyond) && !terms[edge + 2 * step] ? 2 : 0;
    }
    const term = terms[edge + step];
    // "Bank of England" is one name.
    const titled =
      step > 0 && words[edge].tag === 'NNP' && next?.lower === 'of' && beyond?.tag === 'NNP' && !terms[edge + 2];
    if (titled && kind !== 'who') return 2;
    const owns = step > 0 && words[edge].tag === 'NNP' && next?.tag === 'POS' && beyond?.tag === 'NNP';
    if (owns && kind === 'where' && !terms[edge + 2]) return 2;
    return +(words[edge].tag === 'NNP' && next?.tag === 'NNP' && (!term || term.word === focus || step > 0));
  };
  let [first, last] = [start, end - 1];
  while (goesOn(first, -1)) first -= goesOn(first, -1);
  while (goesOn(last, 1)) last += goesOn(last, 1);
  if (
    words[last].tag === 'CD' &&
    /^(to|–)$/.test(words[last + 1]?.lower) &&
    words[last + 2]?.tag === 'CD' &&
    !terms[last + 2]
  )
    last += 2;
  [first, last] = wholeQuantity(match, first, last);
  if (dates) [first, last] = wholeRange(words, first, last);
  if (kind !== 'what' && kind !== 'who' && kind !== 'where') return [first, last + 1];
  const isSort = !!focus && words[last].sense.isA(focus.stem);
  const goesOnAsNoun = () =>
    /^(NN|JJ|CD)/.test(words[last + 1]?.tag ?? '') && words[last].nominal && words[last].tag !== 'PRP';
  while (kind !== 'who' && !isSort && goesOnAsNoun()) last++;
  return focus?.tag === 'NN' ? [first, last + 1] : wholeList(words, (place) => !terms[place], first, last + 1);
}

/** A number is no answer without its unit, nor a unit without its number. */
function wholeQuantity({ words, terms, cue }: Match, first: number, last: number): [number, number] {
  const { kind, topic } = cue.question;
  const next = words[last + 1];
  const isCut = words[last].tag === 'CD' && next && next.tag !== 'SYM' && measuresIn(`1 ${next.text}`).length > 0;
  if (kind === 'amount' && isCut && !terms[last + 1]) return [first, last + 1];
  const quantity = phraseTo(words, last + 1);
  const start = last + 1 - quantity.length;
  const isPart = topic && quantity[0]?.tag === 'CD' && !terms.slice(start, last + 1).some(Boolean);
  return [isPart && measuresIn(written(quantity)).length > 0 ? Math.min(first, start) : first, last];
}

/** "When it rains" is the answer, and not "rains". */
function wholeOccasion({ words, cue }: Match, { start, end }: Span): [number, number] | undefined {
  const isDated = words.slice(start, end).some((word) => isTime(word) || word.tag === 'CD');
  const opener = words.findLastIndex((word, place) => place < start && start - place <= 3 && word.lower === 'when');
  if (cue.question.kind !== 'when' || !cue.brief || isDated || opener < 0) return undefined;
  const stop = words.findIndex((word, place) => place >= end && /^[,;.]$/.test(word.text) && !word.nominal);
  return [opener, stop < 0 ? words.length : stop];
}

/** A fact that explains a term opens with the whole of it: "Depth of field is…". */
function wholeTerm({ words, terms, cue, trace }: Match, { end }: Span): [number, number] | undefined {
  const subject = subjectOf(words);
  const { kind, focus } = cue.question;
  if (trace.inProse || !/^(what|who|where)$/.test(kind) || subject[0] !== words[0]) return undefined;
  const isPart = (word: Word, place: number) =>
    (!terms[place] || terms[place].word === focus) &&
    !/^(PUNCT|CC|POS)$/.test(word.tag) &&
    (place === 0 || word.nominal || word.lower === 'of' || word.tag === 'VBG');
  const isDefined = words[mainVerb(words)].tag === 'BE' || subject.some(({ lower }) => lower === 'of');
  const isTerm = isDefined && end <= subject.length && subject.length <= 4 && subject.every(isPart);
  return isTerm ? [+(words[0].tag === 'DT'), subject.length] : undefined;
}

/** One end of "8 am to 6 pm" would pass for the other. */
function wholeRange(words: Word[], first: number, last: number): [number, number] {
  const links = (place: number) => /^(to|until|till|[–-])$/.test(words[place]?.lower);
  const isClock = (place: number) => words[place]?.tag === 'CD' && /^[ap]\.?m\.?$/.test(words[place + 1]?.lower);
  if (links(last + 1) && isClock(last + 2)) return [first, last + 3];
  return links(first - 1) && isClock(first - 3) ? [first - 3, last] : [first, last];
}

/** One of "Ann, Bob and Carl" stands for them all, if the others are as new to the question. */
function wholeList(words: Word[], isNew: (place: number) => boolean, start: number, end: number): [number, number] {
  const isName = words[end - 1].tag === 'NNP';
  const member = (from: number, length: number) =>
    length > 0 &&
    length <= 4 &&
    isNoun(words[from + length - 1]) &&
    (words[from + length - 1].tag === 'NNP') === isName &&
    isNew(from + length - 1);
  if (!isNoun(words[end - 1])) return [start, end];
  for (let at = end; words[at]?.text === ',' || words[at]?.tag === 'CC'; ) {
    const serial = words[at].text === ',' && words[at + 1]?.tag === 'CC' ? 1 : 0;
    const from = at + 1 + serial;
    const { length } = phraseFrom(words, from);
    if (!member(from, length)) break;
    const closes = /^(and|or)$/.test(words[at + serial].lower);
    at = from + length;
    // In "Ann scored and Tom passed", the second name begins a clause of its own.
    const ownClause = mainVerb(words.slice(0, start)) >= 0 && /^(VB[DZP]|BE|HAVE|MD|DO)$/.test(words[at]?.tag ?? '');
    if (closes) return [start, ownClause ? end : at];
  }
  let first = start;
  if (words[start - 1]?.lower !== 'and') return [start, end];
  for (
    let at = start - 1 - +(words[start - 2]?.text === ',');
    at > 0;
    at = words[first - 1]?.text === ',' ? first - 1 : 0
  ) {
    const { length } = phraseTo(words, at);
    if (!member(at - length, length)) break;
    first = at - length;
  }
  const isSubject = /^(VB[DZP]|BE|HAVE|MD|DO)$/.test(words[end]?.tag ?? '');
  return [isSubject && first > 0 ? start : first, end];
}

/** The short answer that a winning phrase gives. */
export function textOf(match: Match, phrase: Span): string {
  const { words, trace } = match;
  const [start, end] = wholeOccasion(match, phrase) ?? wholeTerm(match, phrase) ?? widened(match, phrase);
  if (end - start === 1 && isThirdPerson(words[start])) return written(antecedent(trace) ?? [words[start]]);
  const article = words[start - 1];
  const determined = /^(an?|the|my|your|his|her|its|our|their)$/.test(article?.lower) && article.tag !== 'NNP';
  return written(words.slice(determined && !inPhrase(words, end) ? start - 1 : start, end));
}
