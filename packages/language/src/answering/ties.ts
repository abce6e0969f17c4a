// A short question shares all its words with sentences that do not answer it. What tells them apart is whether the words
// are tied together as they are in the question: the same things, in the same parts, in the same relation.
import { isName, isNoun, isVerb, type Word } from '../senses/word.ts';
import { headOf, inPhrase, isThirdPerson, mainVerb, phraseFrom, phraseTo, subjectOf } from './clause.ts';
import { isFrame, isKey, isPerson, type Term } from './cue.ts';
import { onlyModifies } from './doubts.ts';
import type { Match } from './match.ts';
import type { Span } from './phrases.ts';
import { asksRole } from './question.ts';
import { asksForWorkings } from './statement.ts';

/** Under this likeness to every word of a sentence, a word is not there in other words either. */
const UNLIKE = 0.25;

const placesOf = ({ terms }: Match, term: Term) => terms.flatMap((each, place) => (each === term ? place : []));
const termOf = ({ words, terms }: Match, word?: Word) => word && terms[words.indexOf(word)];
const lacks = (match: Match, term: Term) => !match.accountsFor(term, 'titled') && match.trace.likeness(term) < UNLIKE;

/** The word before the noun phrase at this place, or before the list that the phrase is in. */
function governor(words: Word[], place: number): Word | undefined {
  const before = place - phraseTo(words, place + 1).length;
  const isListed = before < place && /^(,|and|or)$/.test(words[before]?.lower) && inPhrase(words, before - 1);
  return isListed ? governor(words, before - 1) : words[before];
}

/** The things that the question names, each by the noun at the head of its phrase. */
function thingsOf({ cue }: Match): Term[] {
  const { words } = cue.question;
  return cue.needed.filter(({ word }) => isNoun(word) && headOf(phraseFrom(words, words.indexOf(word))) === word);
}

/** The national poet is not the national animal, a baby sheep not a baby cow, nor a baby horse a female one. */
function swapsThing(match: Match, answer: Word[]): boolean {
  const { cue, trace, words } = match;
  const { topic, sortal } = cue.question;
  const [asked, keys] = [cue.question.words.filter(isKey), words.filter(isKey)];
  const named = cue.needed.filter(({ word }) => !isPerson(word));
  const isSwapped = (term: Term, { word } = term) => {
    const at = asked.indexOf(word);
    const inSlot = (place: number) =>
      [-1, 1].some((side) => asked[at + side] && termOf(match, keys[place + side])?.word === asked[at + side]);
    const rival = keys.find(
      (other, place) => other.nominal && !termOf(match, other) && !answer.includes(other) && inSlot(place),
    );
    // Word vectors put one animal near another.
    if (rival?.sense.isA('anim') && word.sense.isA('anim') && !word.sense.isA(rival.stem)) return true;
    if (!lacks(match, term)) return false;
    if (!topic) return !!rival && named.length <= 2 && sortal.length === 0;
    // "In the body" only sets the scene.
    const isScene = !isName(word) && /^(in|on)$/.test(governor(topic, topic.indexOf(word))?.lower ?? '');
    return thingsOf(match).includes(term) && !isScene;
  };
  return (
    !trace.inProse && named.some((term) => term.word.nominal && !match.accountsFor(term, 'titled') && isSwapped(term))
  );
}

/** "The practice opens at nine" is not about the library, though the sentence before may be. */
function swapsDoer(match: Match): boolean {
  const { cue, words, terms, verb, trace } = match;
  const doer = thingsOf(match).find(({ word }) => cue.question.roles?.agent.includes(word));
  const agent = verb < 0 ? phraseFrom(subjectOf(words), 0) : (match.roles?.agent ?? []);
  const other = headOf(agent);
  if (!doer || !other || !isNoun(other) || termOf(match, other) || !trace.inProse || !lacks(match, doer)) return false;
  // One Dr is not another.
  if (isName(doer.word)) return isName(other) && agent.some((word) => termOf(match, word));
  return cue.needed.length === 2 && !isName(other) && terms[verb]?.word.stem === words[verb]?.stem && verb >= 0;
}

/** Rabbits eat plants, which does not say what eats rabbits; and what was founded in America is not America. */
function swapsPart(match: Match): boolean {
  const { cue, words, terms, roles, verb } = match;
  const asked = cue.question.roles;
  if (!roles || !asked || match.casting > 0 || !terms[verb] || cue.needed.length > 2 || isFrame(words[verb]))
    return false;
  const patient = thingsOf(match).find(({ word }) => asked.patient.includes(word));
  const places = patient ? placesOf(match, patient) : [];
  const isPassive = words[verb].tag === 'VBN';
  if (places.length === 0 || roles.patient.some(isThirdPerson) || isPassive !== asked.passive) return false;
  return isPassive
    ? places.every((place) => place > verb && words[place - phraseTo(words, place + 1).length].tag === 'IN')
    : words[verb].stem === cue.question.verb?.stem && places.every((place) => place < verb);
}

/** Who does it comes before the verb, or after "by": a text that was written in Philadelphia was not written by it. */
function missesDoer(match: Match, answer: Word[]): boolean {
  const { cue, words, terms, verb, trace } = match;
  const { kind, gap, roles } = cue.question;
  if (kind !== 'who' || gap !== 'subject' || roles?.passive || trace.inProse || !terms[verb] || !isVerb(words[verb]))
    return false;
  const at = words.indexOf(answer[0]);
  if (at > verb) return !words.slice(verb, at).some(({ lower, tag }) => lower === 'by' || tag === 'BE');
  const isPassive = words[verb].tag === 'VBN' && !words.slice(0, verb).some(({ tag }) => tag === 'HAVE');
  return isPassive && !answer.some(isName) && !words.slice(verb).some(({ lower }) => lower === 'by');
}

/** "Ghrelin from the stomach stimulates hunger" mentions the stomach in passing, and is about something else. */
function isInPassing(match: Match, answer: Word[]): boolean {
  const { cue, words, trace } = match;
  const { kind, topic, focus, verb } = cue.question;
  const [thing] = thingsOf(match);
  const subject = subjectOf(words);
  const head = headOf(phraseFrom(subject, 0));
  if (trace.inProse || !thing || !head || !isNoun(head) || termOf(match, head) || isFrame(head)) return false;
  if (topic) return !!focus && asksForWorkings(focus) && !words.some(({ stem }) => stem === focus.stem);
  const explains = kind === 'why' || kind === 'how' || verb?.stem === 'happen';
  const measures = !verb && (kind === 'count' || kind === 'amount');
  const describes = !verb && (kind === 'when' || (kind === 'where' && !focus));
  if (!explains && !measures && !describes) return false;
  // "Resonance occurs when…" and "Sixty minutes make an hour" open with their answer.
  const link = words[mainVerb(words)];
  if (subject.includes(answer[0]) && (measures || (explains && (link.tag === 'BE' || link.stem === 'occur'))))
    return false;
  const governors = placesOf(match, thing).map((place) => governor(words, place));
  const isOblique = (word?: Word) => word?.tag === 'IN' && !(word.lower === 'of' && subject.includes(word));
  return (!isName(thing.word) && onlyModifies(match, thing)) || (governors.length > 0 && governors.every(isOblique));
}

/** What a thing does is said of it, or under its name. */
function isNoDoer(match: Match): boolean {
  const { cue, words, trace } = match;
  const subject = subjectOf(words);
  const isDoer = (term: Term) =>
    subject.some((word) => termOf(match, word) === term) ||
    (!trace.presence(term).own && match.accountsFor(term, 'near'));
  return (
    asksRole(cue.question) &&
    !cue.question.verb &&
    subject.length > 0 &&
    !subject.some(isThirdPerson) &&
    !cue.needed.every(isDoer)
  );
}

/** "Hydrogen bonds give water its boiling point" says what acts on it, and not what it is. */
function onlyActsOn({ cue, words, terms }: Match, answer: Word[]): boolean {
  const { focus, topic } = cue.question;
  const verb = mainVerb(words);
  if (!focus || !topic || verb < 0 || answer.some(({ sense }) => sense.isA(focus.stem))) return false;
  const at = terms.findIndex((term) => term?.word === focus);
  const acts = at > verb && isVerb(words[verb]) && words[verb].tag !== 'VBN' && !terms[verb];
  const equates = (word: Word) => word.tag === 'BE' || word.lower === 'as' || word.stem === 'becom';
  const isNoValue = subjectOf(words).includes(answer[0]) || answer.every(({ tag }) => tag === 'JJ');
  return acts && isNoValue && !words.slice(verb, at).some(equates);
}

/** Whether the sentence, with this phrase for its answer, has a short question's words but does not tie them as it does. */
export function isUntied(match: Match, phrase?: Span): boolean {
  const answer = phrase ? match.words.slice(phrase.start, phrase.end) : [];
  return (
    match.cue.brief &&
    [swapsThing, swapsDoer, swapsPart, missesDoer, isInPassing, isNoDoer, onlyActsOn].some((test) =>
      test(match, answer),
    )
  );
}
