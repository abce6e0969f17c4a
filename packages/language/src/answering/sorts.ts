import { wordSet } from '../senses/english.ts';
import { isTime } from '../senses/time.ts';
import { stemOf } from '../senses/tokens.ts';
import { isName, isNoun, isPreposition, type Word, written } from '../senses/word.ts';
import { headOf, isThirdPerson, mainVerb, phraseFrom, subjectOf } from './clause.ts';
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
  (word.tag === 'NNS' && !word.sense.isA('period'));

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
function isApart({ words, terms }: Match, { start }: Span): boolean {
  const opens = (word: Word, place: number) => {
    if (word.text === ';') return !words.some(({ text }) => text === ':');
    if (word.tag !== 'CC' || words[place - 1]?.text !== ',') return false;
    const subject = subjectOf(words.slice(place + 1));
    return subject.some(isNoun) && !subject.some(isThirdPerson);
  };
  const clause = words.findLastIndex((word, place) => place < start && opens(word, place));
  return clause > 0 && terms.some(Boolean) && !terms.slice(clause).some(Boolean);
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
  if (!focus || !cue.brief || words.some((word) => word.stem === focus.stem)) return true;
  // "Three days" is no count of people.
  const counted = phraseFrom(words, start).filter(isNoun);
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
  if (counts && !isIdiom && !VERSION.test(written([...offer.lead.slice(-2, -1), ...span]))) return true;
  if (span.some(isTime) || measuresIn(withUnit(words, offer)).includes('duration')) return true;
  return !standsAlone(match) && cue.needed.length > 1 && !measured && !span.some(isNoun);
}

function fitsWhen(offer: Offer): boolean {
  const { match, span, lead, start, end, scant } = offer;
  const { focus } = match.cue.question;
  if (focus?.stem === 'year') return span.some((word) => /^\d{3,4}s?$/.test(word.text));
  const led = lead.slice(-3).some(({ lower }) => SOMETIME.has(lower) || /^(in|on|at|by|from|:|is|was)$/.test(lower));
  const dates = (word: Word) =>
    (word.tag === 'CD' && (!scant || led)) ||
    (/^\d+th$/.test(word.stem) && word === span.at(-1) && (!match.words[end]?.nominal || !!match.terms[end])) ||
    word.sense.isA(focus?.stem ?? '') ||
    (word.sense.isA('period') && (!!focus || lead.some((each) => isPreposition(each) || each.tag === 'DT')));
  if (span.some(isTime) || (span.length <= 4 && hasNew(offer, dates))) return true;
  const fresh = span.every((_, i) => !match.terms[start + i]) || !match.cue.brief;
  return (
    fresh && !holdsOther(match, isTime) && lead.some((word) => SOMETIME.has(word.lower) || word.stem === focus?.stem)
  );
}

function fitsWhere(offer: Offer): boolean {
  const { match, span, lead, scant } = offer;
  const { words, terms, cue } = match;
  if (cue.question.focus) return true;
  if (cue.brief && isTime(headOf(span) as Word)) return false;
  if (!scant) return true;
  // "Where is it?" is not answered by where something goes, nor by any place that is named beside it.
  const rests = !cue.question.verb;
  const locates = ({ lower }: Word) => SOMEWHERE.has(lower) && !(rests && /^(in)?to$/.test(lower));
  if (lead.some(locates) || WHEREABOUTS.test(span[0].lower)) return true;
  const linked =
    words[mainVerb(words) + 1]?.tag !== 'JJ' &&
    subjectOf(words).some((word) => span.includes(word) || terms[words.indexOf(word)] || isThirdPerson(word));
  return hasNew(offer, isPlace) && (linked || !rests);
}

function fitsWho(offer: Offer): boolean {
  const { match, span, end, scant } = offer;
  const next = match.terms[end]?.word;
  // "Abraham" is no answer to a question about Lincoln.
  const sameName = next && isName(next) && next !== match.cue.question.focus && isName(match.words[end]);
  if (scant && sameName && span.every(isName)) return false;
  return !match.cue.brief || standsAlone(match) || hasNew(offer, mayBeSomeone);
}

/** With nothing else to go on, "What colour is the car?" needs a colour. */
function fitsWhat({ match: { cue, words }, span }: Offer): boolean {
  const { focus, sortal, verb } = cue.question;
  if (!focus || sortal.length === 0 || cue.needed.length !== 1 || verb) return true;
  return (
    words.some((word) => word.stem === focus.stem) ||
    span.some((word) => word.sense.isA(focus.stem) || word.sense.similarity(focus.sense) > 0.45)
  );
}

const FITS: Partial<Record<Kind, (offer: Offer) => boolean>> = {
  count: fitsCount,
  amount: fitsAmount,
  when: fitsWhen,
  where: fitsWhere,
  who: fitsWho,
  what: fitsWhat,
};

/** Whether a phrase can be the answer at all: it is not denied, and it is the sort of thing that was asked for. */
export function fits(match: Match, { start, end }: Span): boolean {
  const { words, cue, negated } = match;
  const { question } = cue;
  const lead = words.slice(Math.max(0, start - 3), start + 1);
  const offer = { match, start, end, span: words.slice(start, end), lead, scant: cue.needed.length < AMPLE };
  if (negated[start] && !question.negated && standsAlone(match) && match.explained > 0.3) return false;
  if (end === 1 && words[1]?.text === ':' && ASIDES.has(words[0].lower)) return false;
  if (mismeasures(question, withUnit(words, offer))) return false;
  if (/^(count|amount|when)$/.test(question.kind) && cue.brief && belongsElsewhere(match, offer)) return false;
  return !(offer.scant && isApart(match, offer)) && (FITS[question.kind]?.(offer) ?? true);
}
