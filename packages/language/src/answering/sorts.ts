import { wordSet } from '@brain/text';
import { isTime } from '../senses/time.ts';
import { stemOf } from '../senses/tokens.ts';
import { isName, isNoun, isPreposition, isVerb, type Word, written } from '../senses/word.ts';
import { headOf, isThirdPerson, mainVerb, opensClause, phraseFrom, phraseTo, subjectOf } from './clause.ts';
import { isFrame, isPerson } from './cue.ts';
import { AMPLE, standsAlone } from './doubts.ts';
import type { Match } from './match.ts';
import { measuresAsked, measuresIn, mismeasures } from './measures.ts';
import type { Span } from './phrases.ts';
import type { Kind } from './question.ts';

const SOMETIME = wordSet('when after before during while until once since every');
const SOMEWHERE = wordSet(
  'in at on to from into near under behind beside between above below inside outside across along over around by within',
);
const PLACES = ['location', 'structure', 'organ', 'land', 'formation'].map(stemOf);
const ROUGH_COUNTS = wordSet('hundreds thousands millions billions dozens decades half twice once several few many');
const TIMING = wordSet('long often early late soon time notice');
const DESCRIBING = new Set('say spell write describe feel taste look sound smell'.split(' ').map(stemOf));
const MANNER = wordSet('by with through via using when as from in on to into at');
const ASIDES = wordSet('note warning tip caution important example');
const VERSION = /\d\.\d+\.\d|\bversion \d/i;
const WHEREABOUTS =
  /^(here|there|home|abroad|overseas|away|(up|down)stairs|(in|out)(doors|side)|under\w+|\w+(where|wards?)|north|south|east|west|nearby|online)$/;

/** "Organ" and "organism" share a stem, so living things have to be ruled out. */
const isPlace = ({ sense }: Word) =>
  PLACES.some(
    (kind) => sense.isA(kind) && (kind !== 'organ' || !['person', 'anim', 'plant'].some((being) => sense.isA(being))),
  );

const mayBeSomeone = (word: Word) =>
  (isName(word) && !word.sense.isA(stemOf('holiday'))) ||
  word.tag === 'PRP' ||
  word.sense.isA('person') ||
  word.sense.isA('organ') ||
  (word.tag === 'NNS' && !word.sense.isA('period') && !word.sense.isA('artifact'));

/** A phrase with the sign or the unit of its number, which may stand just outside it. */
const withUnit = (words: Word[], { start, end }: Span) =>
  written(words.slice(start - +/^(SYM|DT)$/.test(words[start - 1]?.tag), end + +(words[end - 1].tag === 'CD')));

/**
 * In "A day costs £58 and a half day £32", the later part leaves out what it shares with the first. So if the question
 * has a word that only the later part has, the first part's value is not the one asked for.
 */
function belongsElsewhere({ words, terms }: Match, span: Span): boolean {
  const isValue = (word: Word) => word.tag === 'CD' || isTime(word);
  const turn = words.findIndex((word, place) => place >= span.end && /^(and|but|or|while|;)$/.test(word.lower));
  if (turn < 0 || !words.slice(span.start, span.end).some(isValue) || isValue(words[turn + 1] ?? words[turn]))
    return false;
  const value = words.findIndex((word, place) => place > turn && isValue(word) && !terms[place]);
  if (value < 0) return false;
  const [own, other] = [span, { start: value, end: value + 1 }].map((each) => measuresIn(withUnit(words, each)).join());
  const earlier = terms.slice(0, turn);
  return (
    own === other && terms.slice(turn).some((term) => term && !isPreposition(term.word) && !earlier.includes(term))
  );
}

/** Whether the phrase is in a later clause, about something else, that has none of the question's words. */
function isApart({ words, terms, cue }: Match, { start }: Span): boolean {
  const opens = (word: Word, place: number) =>
    word.text === ';' ? !words.some(({ text }) => text === ':') : opensClause(words, place);
  const clause = words.findLastIndex((word, place) => place < start && opens(word, place));
  if (clause > 0 && terms.some(Boolean) && !terms.slice(clause).some(Boolean)) return true;
  // Nor does a clause of reason lend its words to the claim that it explains.
  const reason = words.findIndex((word, place) => place > start && word.lower === 'because');
  return reason > 0 && cue.question.kind !== 'why' && !cue.question.verb && !terms.slice(0, reason).some(Boolean);
}

/** A phrase of a sentence, put forward as the answer. */
interface Offer extends Span {
  match: Match;
  span: Word[];
  /** Its first word, and the three before that. */
  lead: Word[];
  /** Whether the question has too few key words to vouch for an answer of the wrong sort. */
  scant: boolean;
}

const isCount = (word: Word) => word.tag === 'CD' || ROUGH_COUNTS.has(word.lower);
const holdsOther = ({ words, terms }: Match, test: (word: Word) => boolean) =>
  words.some((word, place) => test(word) && !terms[place]);
const hasNew = ({ match, span, start }: Offer, test: (word: Word) => boolean) =>
  span.some((word, i) => !match.terms[start + i] && test(word));

function fitsCount({ match, span, start }: Offer): boolean {
  const { words, terms, cue } = match;
  const { focus } = cue.question;
  if (!span.some(isCount) || (span.length > 3 && cue.brief)) return false;
  if (!focus || !cue.brief) return true;
  const isNamed = words.some((word) => word.stem === focus.stem);
  if (isNamed && !standsAlone(match)) return true;
  // "Three days" is no count of people, and what a week has is no count of weeks.
  const counted = phraseFrom(words, start).filter(isNoun);
  const verb = mainVerb(words);
  const isOwner = words[verb]?.tag === 'HAVE' && words.findLastIndex(({ stem }) => stem === focus.stem) < verb;
  if (isNamed && isOwner && start > verb && headOf(subjectOf(words))?.stem === focus.stem) return false;
  const akin = (word: Word) =>
    !!terms[words.indexOf(word)] ||
    word.sense.similarity(focus.sense) > 0.5 ||
    word.sense.isA(focus.lower === 'people' ? 'person' : focus.stem);
  return counted.length === 0 || counted.some(akin);
}

function fitsAmount(offer: Offer): boolean {
  const { match, span, scant } = offer;
  const { cue, words } = match;
  const counts = hasNew(offer, isCount);
  if (!counts && holdsOther(match, (word) => word.tag === 'CD' && !isTime(word))) return false;
  const measured = measuresAsked(cue.question).length > 0;
  if (!scant && !standsAlone(match) && !(measured && cue.needed.length <= AMPLE + 1)) return true;
  const isIdiom = span[0].lower === 'one' && (span.length === 1 || span[1].text === '-');
  // "One moon" is no distance.
  const counted = phraseFrom(words, offer.start).findLast(isNoun);
  const asksDegree = !!cue.question.focus && !isNoun(cue.question.focus);
  if (
    (measured || asksDegree) &&
    counted &&
    match.terms[words.indexOf(counted)] &&
    measuresIn(withUnit(words, offer)).length === 0
  )
    return false;
  if (counts && !isIdiom && !VERSION.test(written([...offer.lead.slice(-2, -1), ...span]))) return true;
  if (span.some(isTime) && TIMING.has(cue.question.focus?.lower ?? 'long')) return true;
  if (measuresIn(withUnit(words, offer)).includes('duration')) return true;
  return !standsAlone(match) && cue.needed.length > 1 && !measured && !span.some(isNoun);
}

function fitsWhen(offer: Offer): boolean {
  const { match, span, lead, start, end, scant } = offer;
  const { focus } = match.cue.question;
  if (focus?.stem === 'year') return span.some((word) => /^\d{3,4}s?$/.test(word.text));
  const led = lead.slice(-3).some(({ lower }) => SOMETIME.has(lower) || /^(in|on|at|by|from|:|is|was)$/.test(lower));
  const isAddress = [span.at(-1), match.words[end]].some((word) => word && isName(word) && !isTime(word));
  const dates = (word: Word) =>
    (word.tag === 'CD' && (!scant || (led && !isAddress))) ||
    (/^\d+th$/.test(word.stem) && word === span.at(-1) && (!match.words[end]?.nominal || !!match.terms[end])) ||
    word.sense.isA(focus?.stem ?? '') ||
    (word.sense.isA('period') && (!!focus || lead.some((each) => isPreposition(each) || each.tag === 'DT')));
  if (span.some(isTime) || (span.length <= 4 && hasNew(offer, dates))) return true;
  const fresh = span.every((_, i) => !match.terms[start + i]) || !match.cue.brief;
  // "After lunch" dates an act only in a sentence about that act.
  const { verb } = match.cue.question;
  if (match.cue.brief && match.cue.needed.some((term) => term.word === verb && !match.accountsFor(term, 'titled')))
    return false;
  return (
    fresh && !holdsOther(match, isTime) && lead.some((word) => SOMETIME.has(word.lower) || word.stem === focus?.stem)
  );
}

function fitsWhere(offer: Offer): boolean {
  const { match, span, lead, scant } = offer;
  const { words, terms, cue } = match;
  if (cue.question.focus) return !standsAlone(match) || fitsWhat(offer);
  if (cue.brief && isTime(headOf(span) as Word)) return false;
  if (!scant) return true;
  // "Where is it?" is not answered by where something goes, nor by any place that is named beside it.
  const rests = !cue.question.verb;
  const locates = ({ lower }: Word) => SOMEWHERE.has(lower) && !(rests && /^(in)?to$/.test(lower));
  if (lead.some(locates) || WHEREABOUTS.test(span[0].lower)) return true;
  const linked =
    words[mainVerb(words) + 1]?.tag !== 'JJ' &&
    (!standsAlone(match) || words[mainVerb(words)]?.tag === 'BE' || !subjectOf(words).includes(span[0])) &&
    subjectOf(words).some((word) => span.includes(word) || terms[words.indexOf(word)] || isThirdPerson(word));
  return hasNew(offer, isPlace) && (linked || !rests);
}

function fitsWho(offer: Offer): boolean {
  const { match, span, end, scant } = offer;
  const next = match.terms[end]?.word;
  // "Abraham" is no answer to a question about Lincoln.
  const sameName = next && isName(next) && next !== match.cue.question.focus && isName(match.words[end]);
  if (scant && sameName && span.every(isName)) return false;
  if (!match.cue.brief || hasNew(offer, mayBeSomeone)) return true;
  // A lone fact may have a dog or the wind for its doer, but not a date or a tool.
  const isTool = match.verb < 0 && !!match.cue.question.verb && !!headOf(span)?.sense.isA('artifact');
  return standsAlone(match) && !isTool && span.some(({ tag }) => tag !== 'CD');
}

/** With nothing else to go on, "What colour is the car?" needs a colour. */
function fitsWhat({ match: { cue, words }, span }: Offer): boolean {
  const { focus, sortal, verb } = cue.question;
  if (!focus || sortal.length === 0 || cue.needed.length !== 1 || verb) return true;
  return (
    words.some((word) => word.stem === focus.stem) ||
    span.some((word) => !isVerb(word) && (word.sense.isA(focus.stem) || word.sense.similarity(focus.sense) > 0.45))
  );
}

/** A means or a manner, and not just any phrase of a sentence about the act. */
function fitsHow({ match, span }: Offer): boolean {
  const { cue, words, verb } = match;
  const asked = cue.question.verb;
  // "How do you say…" and "How does it taste?" ask for a word.
  if (!cue.brief || !standsAlone(match) || !asked || DESCRIBING.has(asked.stem)) return true;
  if (words[verb]?.stem !== asked.stem) return !isFrame(asked) || match.casting > 0;
  const isManner = (word: Word) => MANNER.has(word.lower) || word.lower.endsWith('ly');
  const isAdvice = cue.question.words.some(isPerson);
  return isAdvice || (words.some(isManner) && span.some((word) => isNoun(word) || isVerb(word) || isManner(word)));
}

/** Whether the phrase names no answer: it is the question's own words, the set to pick from, or a verb for a thing. */
function isEmpty({ match: { cue, words, terms }, span, end }: Offer): boolean {
  const { kind, focus, sortal } = cue.question;
  const [last, term] = [words[end - 1], terms[end - 1]];
  // A clause that happens to end in a number is no quantity.
  if (kind === 'count' || kind === 'amount') return span.slice(0, Math.max(0, span.findIndex(isCount))).some(isNoun);
  if (kind !== 'what' && kind !== 'who') return false;
  if (!isNoun(last)) {
    const wantsThing = sortal.some(isNoun) && !/^(verb|word|action)$/.test(focus?.lower ?? '');
    return wantsThing && span.length === 1 && /^VB[ZDN]$/.test(last.tag) && !last.nominal;
  }
  if (last.stem === focus?.stem && cue.question.topic?.some(({ lower }) => lower === 'of') && !span.some(isName))
    return true;
  if (last.stem !== focus?.stem) return !!term && cue.needed.includes(term) && term.word.stem === last.stem;
  return focus.tag === 'NN' && last.tag === 'NNS' && phraseTo(words, end).some(({ tag }) => tag === 'CD');
}

/** What sheep eat comes after "eat", and what a thing is made of straight after "made of" or "made from". */
function isUnruled({ match: { cue, words, terms, verb, casting }, start }: Offer): boolean {
  const { preposition, focus, gap, roles } = cue.question;
  const isSameAct =
    casting > 0 &&
    verb === mainVerb(words) &&
    words[verb].stem === cue.question.verb?.stem &&
    /^VB[ZPD]?$/.test(words[verb].tag);
  const goesOn = words.some((word, place) => place > verb && isNoun(word) && !terms[place]);
  if (gap === 'object' && !focus && !roles?.passive && cue.brief && isSameAct && goesOn) return start < verb;
  const isRuled = !!terms[verb] && words[verb].tag === 'VBN' && words[verb + 1]?.tag === 'IN';
  return isRuled && !!preposition && !focus && cue.brief && start > verb + 1 + phraseFrom(words, verb + 2).length;
}

const FITS: Partial<Record<Kind, (offer: Offer) => boolean>> = {
  count: fitsCount,
  amount: fitsAmount,
  when: fitsWhen,
  where: fitsWhere,
  who: fitsWho,
  what: fitsWhat,
  how: fitsHow,
};

/** Whether a phrase can be the answer at all: it is not denied, and it is the sort of thing that was asked for. */
export function fits(match: Match, { start, end }: Span): boolean {
  const { words, cue, negated } = match;
  const { question } = cue;
  const lead = words.slice(Math.max(0, start - 3), start + 1);
  const offer = { match, start, end, span: words.slice(start, end), lead, scant: cue.needed.length < AMPLE };
  if (negated[start] && !question.negated && standsAlone(match) && match.explained > 0.3) return false;
  if (end === 1 && words[1]?.text === ':' && ASIDES.has(words[0].lower)) return false;
  if (standsAlone(match) && (isEmpty(offer) || isUnruled(offer))) return false;
  if (mismeasures(question, withUnit(words, offer))) return false;
  if (/^(count|amount|when)$/.test(question.kind) && cue.brief && belongsElsewhere(match, offer)) return false;
  return !(offer.scant && isApart(match, offer)) && (FITS[question.kind]?.(offer) ?? true);
}
