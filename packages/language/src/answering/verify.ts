import { wordSet } from '@brain/text';
import { Role } from '../hippocampus/hippocampus.ts';
import { isAuxiliary, isNoun, isPreposition, isVerb } from '../senses/word.ts';
import { bearingOn, FORBIDDING } from './bearing.ts';
import { isNegator, isThirdPerson, mainVerb, phraseFrom, phraseTo, subjectOf } from './clause.ts';
import { isKey, isPerson, type Scratch, type Term } from './cue.ts';
import { isReversed, rivalOf } from './doubts.ts';
import { best } from './evidence.ts';
import type { Finding } from './finding.ts';
import { type Cue, Match } from './match.ts';
import { coinciding, wake } from './recall.ts';
import { underHeading } from './sections.ts';
import { verdictOfRow } from './tables.ts';
import type { Trace } from './trace.ts';
import { antecedent } from './wording.ts';

const UNASSERTED = wordSet('? if whether suppose imagine myth misconception mistakenly wrongly falsely');
const LIMITS = wordSet('only unless except provided until without');
const CONTRASTS = wordSet('; but whereas while unlike although though however except versus instead rather');
/** Words that cue little or nothing, and yet turn a claim into its opposite. */
const TURNS = [
  ['before', 'after'],
  ['above', 'below'],
  ['with', 'without'],
  ['to', 'from'],
  ['more', 'less'],
  ['over', 'under'],
];
const MOST_BETWEEN = 4;

/** Whether the question's subject is the subject here too, whole and unqualified, and joined to the rest in the same way. */
function isAbout({ cue, words, terms, trace }: Match, implied: boolean): boolean {
  const { question, needed } = cue;
  const at = terms.indexOf(needed[0]);
  if (at < 0) return implied || trace.presence(needed[0]).titled === 0 || !trace.inProse;
  if (question.verb && !isNoun(needed[0].word)) return true;
  const start = at + 1 - phraseTo(words, at + 1).length;
  const end = at + phraseFrom(words, at).length;
  const qualifiers = words
    .slice(start, end)
    .filter((word, i) => !terms[start + i] && word.tag !== 'NNP' && (isKey(word) || /^(some|few)$/.test(word.lower)));
  const link = words.slice(end).find((word) => isAuxiliary(word) || isVerb(word));
  const leads =
    !isPreposition(words[start - 1] ?? words[start]) ||
    !!terms[start - 2] ||
    question.words.some((word) => word.tag === 'POS');
  if (question.verb) return qualifiers.length === 0 && (leads || words[start - 1].lower === 'by');
  const asked = question.words.some((word) => word.tag === 'HAVE') ? 'HAVE' : 'BE';
  const mirrored = asked === 'BE' && words[start - 1]?.tag === 'BE';
  const linked =
    link?.tag === asked ||
    (asked === 'HAVE' && /^(contain|includ|own|possess)$/.test(link?.stem ?? '')) ||
    (link?.tag === 'DO' && asked === 'HAVE');
  return qualifiers.length === 0 && (mirrored || (leads && linked));
}

/** What one sentence says of the claim: true, false, or nothing. */
function verdictOf(match: Match, told: boolean): boolean | undefined {
  const { cue, trace, words, terms } = match;
  const { question } = cue;
  if (trace.role === Role.row) return verdictOfRow(match);
  if (words.some((word) => UNASSERTED.has(word.lower)) || isReversed(match)) return undefined;
  // "Smoking is banned" has every word of "Can I smoke?".
  if (words.some((word, place) => FORBIDDING.has(word.lower) && !terms[place])) return undefined;
  // A permission with a condition is given whole.
  const limited = words.some(({ lower }) => LIMITS.has(lower) && !question.words.some((word) => word.lower === lower));
  if (limited && !told && question.words[0].tag === 'MD' && question.words.some(isPerson)) return undefined;
  const subject = subjectOf(words);
  const carried = subject.length === 1 && isThirdPerson(subject[0]) ? (antecedent(trace) ?? []) : [];
  // Under a title, "this module" is what the title names.
  const implied = carried.length > 0 || trace.role === Role.item || subject[0]?.lower === 'this';
  const has = (term: Term) => {
    const { titled, own, exact } = trace.presence(term);
    // "Yes" is a strong thing to say, so a distant synonym will not do.
    return exact > 0 || Math.max(own, titled) >= 0.55 || carried.some((word) => word.stem === term.word.stem);
  };
  // A document's "staff may" answers "Can I…?".
  const anyone = !told && question.words[0].tag === 'MD' && cue.needed.length > 2 && cue.needed[0].word.tag === 'PRP';
  const absent = cue.needed.filter((term) => !has(term) && !(anyone && term === cue.needed[0]));
  const places = terms.flatMap((term, place) =>
    term && cue.needed.includes(term) && terms.indexOf(term) === place ? place : [],
  );
  if (absent.length > 1 || places.length === 0) return undefined;
  const [first, last] = [places[0], places[places.length - 1]];
  const between = words.slice(first, last);
  const strangers = between.filter((word, i) => isKey(word) && !terms[first + i]);
  const apart = strangers.length > MOST_BETWEEN || between.some((word) => CONTRASTS.has(word.lower));
  const otherAct = !question.verb && strangers.some((word) => /^VB[DZP]$/.test(word.tag)) && !between.some(isAuxiliary);
  const unrelated =
    places.length > 1 && mainVerb(words.slice(first, last + 1)) < 0 && between.some((word) => word.tag === 'CC');
  if (apart || otherAct || unrelated) return undefined;

  const uses = (text: typeof words, lower: string) => text.some((word) => word.lower === lower);
  if (
    TURNS.some((pair) =>
      pair.some((one, i) => uses(question.words, one) && !uses(words, one) && uses(words, pair[1 - i])),
    )
  )
    return undefined;
  const inOrder = cue.needed.indexOf(terms[first] as Term) <= cue.needed.indexOf(terms[last] as Term);
  const definite = question.words.some((word) => /^(POS|PRP\$)$/.test(word.tag) || word.lower === 'the');
  const compared = uses(question.words, 'than');
  const denied =
    words.some((_, place) => place <= last && isNegator(words, place) && match.negated[last]) || match.denies;
  // Where the question's words end at the subject or lie in the heading, what follows may deny them.
  const verb = mainVerb(words);
  if (!denied && last < verb && match.negated[verb]) return undefined;
  if (!inOrder && compared) return absent.length === 0 && !denied ? false : undefined;
  if (!anyone && !isAbout(match, implied)) return undefined;
  // A robin is a bird, but a bird need not be a robin.
  if (!inOrder && !question.verb && !definite && between.some((word) => word.tag === 'BE' || word.tag === 'HAVE'))
    return undefined;
  if (absent.length === 0) return uses(question.words, 'all') && uses(words, 'some') ? undefined : !denied;

  const [lacking] = absent;
  if (denied || match.explained < 0.3) return undefined;
  if (trace.contradicts(lacking)) return false;
  const isUnique = lacking.word.tag === 'CD' || (definite && !question.verb && cue.needed.length > 2);
  const stands =
    rivalOf(match, lacking) ??
    (lacking.word.tag === 'NNP' &&
      words.some((word, i) => word.tag === 'NNP' && !terms[i]) &&
      places.length === cue.needed.length - 1 &&
      terms.some((term) => term?.word.tag === 'NN'));
  // Of a unique thing, another value is a denial; a fact about someone else's is no evidence.
  const owner =
    question.words[question.words.indexOf(lacking.word) + 1]?.tag === 'POS' ||
    question.words[question.words.indexOf(lacking.word) - 1]?.lower === 'of';
  return isUnique && stands && !owner ? false : undefined;
}

/** One field's answer to a question of yes or no. "Yes" means that the claim holds, however it was put. */
export function verify(cue: Cue, scratch: Scratch, isTold: (trace: Trace) => boolean): Finding | undefined {
  const traces = [...new Set([...wake(cue, scratch, 12), ...coinciding(cue)])];
  const matches = traces.map((trace) => new Match(cue, trace));
  const findings = (cue.needed.length < 2 ? [] : matches).flatMap((match) => {
    const { trace } = match;
    const verdict = verdictOf(match, isTold(trace));
    const direct = cue.needed.every((term) => trace.presence(term).titled > 0);
    const confidence = (direct ? 0.6 : 0.45) + 0.35 * match.explained;
    return verdict === undefined ? [] : { answer: verdict ? 'yes' : 'no', traces: [trace], confidence, complete: true };
  });
  const [found] = best(
    findings,
    1,
    ({ traces: [trace], confidence }) => confidence + 0.5 * +isTold(trace) + 1e-9 * trace.engram,
  );
  if (found || cue.probe.field !== 'personal') return found;
  return underHeading(cue, scratch) ?? bearingOn(matches.filter(({ trace }) => !isTold(trace)));
}
