import { wordSet } from '@brain/text';
import { isTime } from '../senses/time.ts';
import { stemOf } from '../senses/tokens.ts';
import { isName, isNoun, isVerb, type Word } from '../senses/word.ts';
import { headOf, isNegator, isThirdPerson, mainVerb, phraseFrom, rolesOf, subjectOf } from './clause.ts';
import { isFrame, isKey, isPerson, type Term } from './cue.ts';
import { most } from './evidence.ts';
import type { Match } from './match.ts';
import type { Span } from './phrases.ts';
import { asksRole } from './question.ts';

const MUTUAL = new Set(
  'marry meet border resemble equal match join touch neighbor date call name'.split(' ').map(stemOf),
);
const HAVING = wordSet("has have had 's with contain contains own owns include includes possess possesses");
const ORIGIN = new Set(
  'make come compose consist contain form produce build grow mix mixture alloy compound source originate derive from'
    .split(' ')
    .map((word) => stemOf(word) || word),
);
/** The sorts of thing of which everyone has their own. */
const EVERYDAY = 'artifact communication event act group measure'.split(' ').map(stemOf);
/** With fewer key words than this in common, a lone sentence must account for every one that the question has. */
export const AMPLE = 3;
const WHOLE = wordSet('world earth');

export const standsAlone = ({ trace }: Match): boolean => !trace.inProse;

/** Whether those named play the opposite parts: the cat chased the dog, and the question is who chased the cat. */
export function isReversed(match: Match): boolean {
  const { roles, cue, words, verb } = match;
  if (
    match.casting >= 0 ||
    (match.trace.inProse && match.explained < 0.25) ||
    !roles?.agent.length ||
    !roles.patient.length
  )
    return false;
  return !MUTUAL.has(words[verb].stem) && (words[verb].stem === cue.question.verb?.stem || match.explained >= 0.6);
}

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

/** "The tallest mountain in Japan" is not the tallest mountain. */
function isNarrowed({ words, terms, cue }: Match): boolean {
  const top = words.findIndex((word, place) => terms[place] && (/^(JJS|RBS)$/.test(word.tag) || word.stem === '1th'));
  if (top < 0 || !cue.question.topic) return false;
  const end = top + phraseFrom(words, top).length;
  const owner = words[top - 1]?.tag === 'POS' ? top - 2 : -1;
  const range = /^(in|of|on)$/.test(words[end]?.lower) ? phraseFrom(words, end + 1).map((_, i) => end + 1 + i) : [];
  const narrows = (place: number) => place >= 0 && isName(words[place]) && !WHOLE.has(words[place].lower);
  const inside = words
    .slice(top + 1, end - 1)
    .map((_, i) => top + 1 + i)
    .filter(narrows);
  if (inside.length > 0 && terms[end - 1] && !inside.some((place) => terms[place])) return true;
  const limits = [owner, ...range].filter(narrows);
  return limits.length > 0 && !limits.some((place) => terms[place]);
}

/** Whether "I" or "you" in the question is somebody in particular, and this sentence is not about them. */
function wrongPerson(match: Match, term: Term, units: number): boolean {
  const { cue, trace, words } = match;
  const { word } = term;
  // "My dog" is not any dog.
  const asked = cue.question.words;
  const owned = asked.flatMap((other, place) =>
    other.tag === 'PRP$' && other.stem === word.stem ? (phraseFrom(asked, place).find(isNoun) ?? []) : [],
  );
  const owns = words.some(
    (other, place) =>
      other.stem === word.stem &&
      other.tag === 'PRP$' &&
      phraseFrom(words, place).some((each) => each.stem === owned[0]?.stem),
  );
  if (cue.probe.field !== 'personal' && owned.length > 0 && units <= AMPLE) return !owns;
  if (trace.inProse || units >= AMPLE) return false;
  const anyone =
    word.tag === 'PRP' &&
    units > 0 &&
    (cue.question.kind === 'how' || asked.some((other) => other.tag === 'MD' || other.lower === 'how'));
  if (anyone) return false;
  // "I" is not "my sister".
  const same = words.filter((other) => other.stem === word.stem);
  if (word.tag === 'PRP' && same.length > 0)
    return !same.some((other) => other.tag === 'PRP') && !!cue.question.verb && units < 2;
  return same.length === 0 && (units < 2 || word.tag === 'PRP$');
}

/** The key words for want of which this sentence is only a look-alike. */
export function missing(match: Match, answer?: Span): Term[] {
  const { cue, trace, words } = match;
  const { needed, question } = cue;
  const found = cue.terms.filter((term) => trace.presence(term).near > 0 && !isPerson(term.word));
  // The words of one name count once.
  const units = found.filter((term, i) => !(i > 0 && isName(term.word) && isName(found[i - 1].word))).length;
  const answering = answer ? words.slice(answer.start, answer.end) : [];
  const heaviest = most(needed, (term) => term.weight);
  const schooled = cue.probe.field !== 'personal';
  // A name that is matched, with an answer of the right sort beside it, leaves little room for another meaning.
  const anchored =
    found.some((term) => isName(term.word)) &&
    (question.kind === 'who' ||
      (!!question.focus && answering.some((word) => word.sense.isA(question.focus?.stem ?? ''))));
  return needed.filter((term) => {
    const { word } = term;
    if (isPerson(word)) return wrongPerson(match, term, units);
    if (match.accountsFor(term, isName(word) ? 'section' : 'passage') || word.tag.startsWith('RB')) return false;
    const rival = rivalOf(match, term);
    if (rival && !answering.includes(rival)) return true;
    // Prose goes on with a surname alone.
    const next = question.words[question.words.indexOf(word) + 1];
    const surname =
      isName(word) &&
      question.kind !== 'who' &&
      found.some((other) => other.word === next && isName(next) && !next.sense.classified);
    if (surname && trace.inProse) return false;
    if (isName(word) && (term.count === 0 || trace.presence(term).exact)) return units < 2 * AMPLE - 1;
    const likeness = trace.likeness(term);
    if (isName(word) && !trace.inProse) return units <= AMPLE && likeness < 0.7;
    if (
      isNoun(word) &&
      term.weight === heaviest &&
      needed.length <= AMPLE &&
      likeness < 0.45 &&
      (!trace.inProse || units < 2 || !found.some((other) => isName(other.word)))
    )
      return true;
    if (trace.inProse)
      return units < 2 && found.length < AMPLE && likeness < (isNoun(word) ? 0.7 : isVerb(word) ? 0.3 : 0);
    if (schooled && anchored && (question.kind !== 'who' || (isVerb(word) && likeness >= 0.25))) return false;
    return units < (schooled ? 2 : AMPLE);
  });
}

/** "When is the meeting?" asks about the user's own meeting, unless school speaks of "the" one too, as of the moon. */
function isParticular({ cue, words, terms }: Match): boolean {
  const [term] = cue.needed;
  const asked = cue.question.words;
  // "Where is the hair dryer?" names one thing in two words.
  const isOneThing =
    cue.needed.length === 1 || (cue.question.kind === 'where' && cue.needed.every(({ word }) => word.tag === 'NN'));
  if (
    cue.probe.field === 'personal' ||
    !isOneThing ||
    WHOLE.has(term.word.lower) ||
    cue.question.sortal.some(isNoun) ||
    isName(term.word)
  )
    return false;
  if (
    asked[asked.indexOf(term.word) - 1]?.lower !== 'the' ||
    asked.some((word) => isKey(word) && word !== term.word && isFrame(word))
  )
    return false;
  const subject = cue.question.topic ? subjectOf(words) : words;
  return (
    !words.some(
      (word, place) =>
        terms[place] && subject.includes(word) && word.lower === term.word.lower && words[place - 1]?.lower === 'the',
    ) &&
    (!cue.question.topic || EVERYDAY.some((kind) => term.word.sense.isA(kind)))
  );
}

/** "Golding" has the stem of "gold", and nothing else to do with it. */
function isNamesake({ cue, words, terms }: Match): boolean {
  return cue.needed.some((term) => {
    const holders = words.filter((_, place) => terms[place] === term);
    const isOtherName = (word: Word) => isName(word) && word.lower.endsWith('ing') && word.lower !== term.word.lower;
    return isNoun(term.word) && holders.length > 0 && holders.every(isOtherName);
  });
}

/** "Gold leaf" is not gold, nor a "key word" a key. */
export function onlyModifies({ words, terms }: Match, term: Term): boolean {
  const places = terms.flatMap((each, place) => (each === term ? place : []));
  const modifies = (place: number) => {
    const next = words[place + 1];
    return !!next && words[place].nominal && /^NNS?$/.test(next.tag) && !terms[place + 1] && !isFrame(next);
  };
  return places.length > 0 && places.every(modifies);
}

/** Whether the question asks what or where one thing is, and the sentence has it only as part of another's name. */
function namesAnother(match: Match): boolean {
  const { needed, question } = match.cue;
  const [only, second] = needed.filter((term) => !isPerson(term.word));
  if (!only || second || !/^(what|where|who)$/.test(question.kind) || question.sortal.some(isNoun)) return false;
  return !isName(only.word) && only.word !== question.verb && onlyModifies(match, only);
}

/** "What is it made of?" and "Where does it come from?" hang on words too common to cue anything. */
function lacksOrigin(match: Match): boolean {
  const { cue, words, terms } = match;
  const { verb, preposition, focus } = cue.question;
  if (!verb || focus || !/^(make (of|from)|come from)$/.test(`${verb.stem} ${preposition}`)) return false;
  const isAsked = (word?: Word) => !!word && cue.needed.includes(terms[words.indexOf(word)] as Term);
  if (isAsked(headOf(subjectOf(words))) && words[mainVerb(words)].tag === 'BE') return false;
  return !words.some((word, place) => {
    if (!ORIGIN.has(word.stem || word.lower)) return false;
    const { agent, patient, passive } = rolesOf(words, place);
    // Who made it is not what it is made of.
    const material = words.slice(place).some(({ lower }) => /^(of|from|with|by|using)$/.test(lower));
    if (verb.stem === 'make' && word.stem === 'make' && !passive && (!material || words[place + 1]?.lower === 'up'))
      return false;
    return (
      [agent, patient, subjectOf(words)].some((phrase) => isAsked(headOf(phrase))) ||
      subjectOf(words).some(isThirdPerson)
    );
  });
}

/** A high mountain is not the highest. */
function lacksSuperlative({ cue, words, trace }: Match): boolean {
  const isSuperlative = ({ tag, stem }: Word) =>
    tag === 'JJS' || tag === 'RBS' || (stem === '1th' && cue.question.kind === 'who');
  const asks = cue.question.words.some(
    (word, i, all) =>
      isSuperlative(word) &&
      (!trace.inProse || word.lower.endsWith('est')) &&
      /^(the|'s)$/.test(all[i - 1]?.lower) &&
      all[i + 1] &&
      isKey(all[i + 1]) &&
      !isFrame(all[i + 1]),
  );
  const ranks = (word: Word) => isSuperlative(word) || /^(most|than|record|top|first|\w{3,}est)$/.test(word.lower);
  return asks && !words.some(ranks);
}

/** Whether the sentence says the opposite of what is asked, or something else altogether about it. */
export function misleads(match: Match): boolean {
  const { cue, words } = match;
  const { question } = cue;
  const brief = cue.needed.length < AMPLE;
  if (isReversed(match) || isNarrowed(match) || isParticular(match) || words.at(-1)?.text === '?') return true;
  if (brief && (isNamesake(match) || lacksOrigin(match))) return true;
  if ((brief || (cue.brief && standsAlone(match))) && lacksSuperlative(match)) return true;
  if (namesAnother(match)) return true;
  // A lesson says nothing about the person who asks.
  if (cue.probe.field !== 'personal' && question.topic?.[0].lower === 'my') return true;
  if (match.denies && !question.negated && (brief || match.explained > 0.3)) return true;
  if (question.negated && brief && !words.some((_, place) => isNegator(words, place))) return true;
  // "What time is it?" names a sort of answer and nothing to find it by.
  if (
    question.kind !== 'count' &&
    question.sortal.length > 0 &&
    cue.terms.every((term) => question.sortal.includes(term.word))
  )
    return true;
  if (cue.terms.every((term) => isFrame(term.word))) return true;
  if (question.verb || cue.needed.length > 1 || match.explained < 0.15) return false;
  // "What does a robin have?" and "What can a robin do?" hang on words that cue nothing.
  if (question.words.some((word, place) => word.tag === 'HAVE' && question.words[place + 1]?.tag !== 'TO'))
    return !words.some((word) => HAVING.has(word.lower));
  return asksRole(question) && !words.some(isVerb);
}
