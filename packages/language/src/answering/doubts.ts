import { wordSet } from '../senses/english.ts';
import { isNoun, isPreposition, isVerb, type Word } from '../senses/senses.ts';
import { stemOf } from '../senses/tokens.ts';
import { isNegator } from './clause.ts';
import { isKey, isPerson, type Term } from './cue.ts';
import type { Match } from './match.ts';
import { isTime, type Phrase } from './phrases.ts';

const MUTUAL = new Set('marry meet border resemble equal match join touch neighbor date'.split(' ').map(stemOf));
const HAVING = wordSet("has have had 's with contain contains own owns include includes possess possesses");
const SOMETIME = wordSet('when after before during while until once as since at in on every');
/** With fewer key words than this in common, a lone sentence must account for every one that the question has. */
const AMPLE = 3;

export const standsAlone = ({ trace }: Match): boolean => !trace.neighbour(-1) && !trace.neighbour(1);

/** Whether those named play the opposite parts: the cat chased the dog, and the question is who chased the cat. */
export function isReversed(match: Match): boolean {
  const { roles, cue, words, verb } = match;
  if (match.casting >= 0 || !roles?.agent.length || !roles.patient.length) return false;
  return !MUTUAL.has(words[verb].stem) && (words[verb].stem === cue.question.verb?.stem || match.explained >= 0.6);
}

const isName = ({ tag }: Word) => tag === 'NNP';

/** A word of the same class that stands where the question has this term: "sister" for "brother" after "Anna's". */
export function rivalOf(match: Match, term: Term): Word | undefined {
  const asked = match.cue.question.words.filter(isKey);
  const keys = match.words.filter(isKey);
  const at = asked.indexOf(term.word);
  const { word } = term;
  return keys.find((other, place) => {
    if (match.terms[match.words.indexOf(other)]) return false;
    const inSlot = [-1, 1].some((side) => asked[at + side] && asked[at + side].stem === keys[place + side]?.stem);
    if (word.sense.opposes(other.sense)) return inSlot;
    if (word.tag === 'CD') return other.tag === 'CD' && (inSlot || (isTime(word) && isTime(other)));
    return inSlot && isName(word) && isName(other);
  });
}

/** The key words for want of which this sentence is only a look-alike. */
export function missing(match: Match, answer?: Pick<Phrase, 'start' | 'end'>): Term[] {
  const { cue, trace, words } = match;
  const alone = standsAlone(match);
  const found = cue.terms.filter((term) => trace.presence(term).near > 0 && !isPerson(term.word));
  // The words of one name count once.
  const units = found.filter((term, i) => !(i > 0 && isName(term.word) && isName(found[i - 1].word))).length;
  const answering = answer ? words.slice(answer.start, answer.end) : [];
  return cue.needed.filter((term) => {
    const { word } = term;
    if (match.accountsFor(term, isName(word) ? 'section' : 'passage')) return false;
    if (isPerson(word))
      return (units < 2 && alone) || (alone && word.stem === 'i' && word.tag === 'PRP$' && units < AMPLE);
    const rival = rivalOf(match, term);
    if (rival && !answering.includes(rival)) return true;
    if (isName(word) && term.count === 0) return units < 2 * AMPLE - 1;
    if (isName(word) && alone) return units <= AMPLE;
    if (word.tag.startsWith('RB') || (!alone && units > 1)) return false;
    return units < (cue.probe.field === 'personal' ? AMPLE : 2);
  });
}

/** Whether the sentence says the opposite of what is asked, or something else altogether about it. */
export function misleads(match: Match): boolean {
  const { cue, words } = match;
  const { question } = cue;
  const brief = cue.needed.length < AMPLE;
  if (isReversed(match) || words.at(-1)?.text === '?') return true;
  if (match.denies && !question.negated && (brief || match.explained > 0.3)) return true;
  if (question.negated && brief && !words.some((_, place) => isNegator(words, place))) return true;
  if (question.verb || cue.needed.length > 1) return false;
  // "What does a robin have?" and "What can a robin do?" hang on words that cue nothing.
  if (question.words.some((word) => word.tag === 'HAVE')) return !words.some((word) => HAVING.has(word.lower));
  return question.words.findLast((word) => word.tag !== 'PUNCT')?.tag === 'DO' && !words.some(isVerb);
}

/** Whether a phrase can be the answer at all: it is not denied, and it is a number if a number was asked for. */
export function fits(match: Match, { start, end }: Phrase): boolean {
  const { words, cue, negated } = match;
  const { kind, focus, sortal } = cue.question;
  const span = words.slice(start, end);
  if (negated[start] && !cue.question.negated && standsAlone(match) && match.explained > 0.3) return false;
  const lead = words.slice(Math.max(0, start - 3), start + 1);
  const brief = cue.needed.length < AMPLE;
  const counts = span.some(
    (word) =>
      word.tag === 'CD' ||
      /^(hundreds|thousands|millions|billions|dozens|half|twice|once|several|few|many)$/.test(word.lower),
  );
  if (kind === 'count') return counts;
  if (!brief) return true;
  if (kind === 'amount') return counts || span.some(isTime) || (cue.needed.length > 1 && !span.some(isNoun));
  if (kind === 'when')
    return (
      span.some((word) => isTime(word) || word.tag === 'CD') ||
      lead.some((word) => SOMETIME.has(word.lower) && !span.some(isName))
    );
  if (kind === 'where' && !focus)
    return (
      !span.every(isTime) &&
      (lead.some(isPreposition) || (span.some(isName) && cue.needed.length > 1) || span[0].tag === 'RB')
    );
  // With nothing else to go on, "What colour is the car?" needs a colour.
  if (kind === 'what' && sortal.length > 0 && cue.needed.length === 1 && !cue.question.verb && focus) {
    return (
      words.some((word) => word.stem === focus.stem) ||
      span.some((word) => word.sense.isA(focus.stem) || word.sense.similarity(focus.sense) > 0.45)
    );
  }
  return true;
}
