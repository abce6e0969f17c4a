import { wordSet } from '@brain/text';
import { Role } from '../hippocampus/hippocampus.ts';
import { stemOf } from '../senses/tokens.ts';
import { isName, isNoun } from '../senses/word.ts';
import { isNegator } from './clause.ts';
import { isKey, isPerson, share, type Term } from './cue.ts';
import { isReversed, onlyModifies } from './doubts.ts';
import type { Finding } from './finding.ts';
import type { Match } from './match.ts';

export const FORBIDDING =
  wordSet(`forbidden prohibited banned barred discouraged illegal unavailable unsupported excluded
  deprecated avoid forbid forbids prohibit prohibits non remove removes removed dropped lacks refused rejected`);
const RULING = wordSet(`allowed permitted welcome accepted compulsory mandatory required optional necessary available
  provided supplied included supported free safe`);
/** Words with which a question asks whether a thing is allowed, needed or there. The answer seldom repeats them. */
const ASKING = new Set(
  'allow permit ok okay possible able need require necessary available include provide offer support accept bring put keep'
    .split(' ')
    .map(stemOf),
);

/** Under that of any verdict, since it leaves the verdict to the reader. */
const CONFIDENCE = 0.3;
/** If more sentences than this are nearly as close as the closest, none of them is the one about it. */
const RIVALS = 3;
const NEARLY = 0.7;
const MOST_BETWEEN = 8;

/** How closely a sentence speaks of what the question asks; 0 if it does not. */
function closeness(match: Match): number {
  const { cue, trace, words, terms } = match;
  const { question } = cue;
  if (trace.role === Role.row || words.at(-1)?.text === '?' || isReversed(match)) return 0;
  // In "Can my child bring nuts?", the child is whoever the rule is for.
  const actor = question.words[1]?.tag === 'PRP$' && question.verb ? question.words[2] : undefined;
  const matter = cue.needed.filter(({ word }) => !isPerson(word) && !ASKING.has(word.stem));
  const own = matter.filter((term) => trace.presence(term).own >= 0.55);
  const rules = words.some(
    (word, place) =>
      word.tag === 'MD' || isNegator(words, place) || RULING.has(word.lower) || FORBIDDING.has(word.lower),
  );
  const opposed = matter.filter((term) => trace.contradicts(term)).map(({ word }) => word);
  const isExcused = (term: Term, { word } = term) =>
    word.tag.startsWith('RB') ||
    word === actor ||
    (own.length >= 2 && !isName(word) && trace.presence(term).near > 0) ||
    opposed.includes(word) ||
    (word === question.verb && own.filter((term) => isNoun(term.word)).length >= 2) ||
    (own.length >= 2 && question.words[question.words.indexOf(word) - 1]?.lower === 'my');
  if (own.length === 0 || matter.some((term) => !match.accountsFor(term, 'titled') && !isExcused(term))) return 0;
  if (own.length === 1 && opposed.length === 0) {
    // One word in common is little, so the sentence must be a rule, or the question only whether the thing is there.
    const exists = question.words.some(({ tag }) => tag === 'EX' || tag === 'HAVE');
    const asksRule = question.words[0].tag === 'MD' || question.words.some(({ stem }) => ASKING.has(stem));
    const isChief =
      matter.length === 1 ? !onlyModifies(match, own[0]) : own[0].word !== actor && (rules || own[0] === matter.at(-1));
    if (!isChief || !(exists || (rules && asksRule))) return 0;
  }
  const places = own.map((term) => terms.indexOf(term)).filter((place) => place >= 0);
  const between = words.slice(Math.min(...places), Math.max(...places)).filter(isKey).length - places.length;
  if (between > MOST_BETWEEN) return 0;
  return (
    share(cue.terms, (term) => trace.presence(term).reach + trace.presence(term).exact) +
    0.3 * +(question.words[1]?.tag === 'EX' ? words[0].tag === 'EX' : rules) +
    0.3 * match.explained
  );
}

/** Where no sentence says yes or no in the question's own terms, the one that speaks of the matter, given whole. */
export function bearingOn(matches: Match[]): Finding | undefined {
  const worths = matches.map(closeness);
  const peak = Math.max(0, ...worths);
  if (peak === 0 || worths.filter((worth) => worth > NEARLY * peak).length > RIVALS) return undefined;
  const { trace } = matches[worths.indexOf(peak)];
  return { answer: trace.text, traces: [trace], confidence: CONFIDENCE };
}
