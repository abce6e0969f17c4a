import { wordSet } from '../senses/english.ts';
import { isTime } from '../senses/time.ts';
import { stemOf } from '../senses/tokens.ts';
import { isName, isNoun, isPreposition, type Word, written } from '../senses/word.ts';
import { isThirdPerson, mainVerb, phraseFrom, subjectOf } from './clause.ts';
import { AMPLE, standsAlone } from './doubts.ts';
import type { Match } from './match.ts';
import { measuresAsked, measuresIn } from './measures.ts';
import type { Phrase } from './phrases.ts';

type Span = Pick<Phrase, 'start' | 'end'>;

const SOMETIME = wordSet('when after before during while until once since every');
const SOMEWHERE = wordSet(
  'in at on to from into near under behind beside between above below inside outside across along over around by within',
);
const PLACES = ['location', 'structure', 'organ', 'land', 'formation'].map(stemOf);
const WHEREABOUTS =
  /^(here|there|home|abroad|overseas|away|(up|down)stairs|(in|out)(doors|side)|under\w+|\w+(where|wards?)|north|south|east|west|nearby|online)$/;

/** "Organ" and "organism" share a stem, so living things have to be ruled out. */
const isPlace = ({ sense }: Word) =>
  PLACES.some(
    (kind) => sense.isA(kind) && (kind !== 'organ' || !['person', 'anim', 'plant'].some((being) => sense.isA(being))),
  );

/** The measures of a phrase's number, whose sign or unit may stand just outside it. */
const measuresAt = (words: Word[], { start, end }: Span) =>
  measuresIn(written(words.slice(start - +(words[start - 1]?.tag === 'SYM'), end + +(words[end - 1].tag === 'CD'))));

/** "Two years" is no weight, and "£15" no age. */
function mismeasures({ words, cue }: Match, span: Span): boolean {
  const asked = measuresAsked(cue.question);
  const shown = measuresAt(words, span);
  return asked.length > 0 && shown.length > 0 && !shown.some((measure) => asked.includes(measure));
}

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
  const [own, other] = [span, { start: value, end: value + 1 }].map((each) => measuresAt(words, each).join());
  const earlier = terms.slice(0, turn);
  return (
    own === other && terms.slice(turn).some((term) => term && !isPreposition(term.word) && !earlier.includes(term))
  );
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
  // "Abraham" is no answer to a question about Lincoln.
  const sameName = (place: number) =>
    isName(words[place] ?? span[0]) &&
    !!match.terms[place] &&
    match.terms[place]?.word !== focus &&
    match.terms[place]?.word.tag === 'NNP';
  if (span.every(isName) && sameName(end) && brief && kind === 'who') return false;
  if (/^(count|amount|when)$/.test(kind) && cue.brief && belongsElsewhere(match, { start, end })) return false;
  if (mismeasures(match, { start, end })) return false;
  if (kind === 'count') {
    // "Three days" is no count of people.
    const counted = phraseFrom(words, start).filter(isNoun);
    const akin = (word: Word, sort: Word) =>
      !!match.terms[words.indexOf(word)] ||
      word.sense.similarity(sort.sense) > 0.5 ||
      word.sense.isA(sort.lower === 'people' ? 'person' : sort.stem);
    return (
      counts &&
      (span.length <= 3 || !cue.brief) &&
      (!focus ||
        !cue.brief ||
        counted.length === 0 ||
        counted.some((word) => akin(word, focus)) ||
        words.some((word) => word.stem === focus.stem))
    );
  }
  const offers = (test: (word: Word) => boolean) => words.some((word, place) => test(word) && !match.terms[place]);
  if (kind === 'amount' && !counts && offers((word) => word.tag === 'CD' && !isTime(word))) return false;
  const alone = standsAlone(match);
  if (
    kind === 'amount' &&
    (brief || alone || (cue.needed.length <= AMPLE + 1 && measuresAsked(cue.question).length > 0))
  ) {
    const isIdiom = span[0].lower === 'one' && (span.length === 1 || span[1].text === '-');
    const measures =
      (counts && !isIdiom) || measuresAt(words, { start: Math.max(0, start - 1), end }).includes('duration');
    const vague = !alone && cue.needed.length > 1 && measuresAsked(cue.question).length === 0 && !span.some(isNoun);
    return measures || span.some(isTime) || vague;
  }
  if (kind === 'when') {
    if (focus?.stem === 'year') return span.some((word) => /^\d{3,4}s?$/.test(word.text));
    const dates = (word: Word) =>
      (word.tag === 'CD' &&
        (!brief ||
          lead
            .slice(-3)
            .some((each) => SOMETIME.has(each.lower) || /^(in|on|at|by|from|:|is|was)$/.test(each.lower)))) ||
      /^\d+th$/.test(word.stem) ||
      word.sense.isA(focus?.stem ?? '') ||
      (word.sense.isA('period') && (!!focus || lead.some((each) => isPreposition(each) || each.tag === 'DT')));
    if (span.length <= 4 && span.some(dates)) return true;
    if (span.some(isTime)) return true;
    const fresh = span.every((_, i) => !match.terms[start + i]) || !cue.brief;
    return (
      fresh && !offers(isTime) && lead.some((word) => SOMETIME.has(word.lower) || (!!focus && word.stem === focus.stem))
    );
  }
  if (kind === 'where' && !focus && brief) {
    // "Where is it?" is not answered by where something goes, nor by any place that is named beside it.
    const rests = !cue.question.verb;
    const locates = ({ lower }: Word) => SOMEWHERE.has(lower) && !(rests && /^(in)?to$/.test(lower));
    const subject = subjectOf(words);
    const linked =
      words[mainVerb(words) + 1]?.tag !== 'JJ' &&
      subject.some((word) => span.includes(word) || match.terms[words.indexOf(word)] || isThirdPerson(word));
    const placed = lead.some(locates) || WHEREABOUTS.test(span[0].lower);
    return (
      !span.every(isTime) &&
      (placed || (span.some((word, i) => isPlace(word) && !match.terms[start + i]) && (linked || !rests)))
    );
  }
  if (
    kind === 'who' &&
    cue.brief &&
    !alone &&
    !span.some(
      (word) =>
        isName(word) || word.tag === 'PRP' || word.tag === 'NNS' || word.sense.isA('person') || word.sense.isA('organ'),
    )
  )
    return false;
  if (!brief) return true;
  // With nothing else to go on, "What colour is the car?" needs a colour.
  if (kind === 'what' && sortal.length > 0 && cue.needed.length === 1 && !cue.question.verb && focus) {
    return (
      words.some((word) => word.stem === focus.stem) ||
      span.some((word) => word.sense.isA(focus.stem) || word.sense.similarity(focus.sense) > 0.45)
    );
  }
  return true;
}
