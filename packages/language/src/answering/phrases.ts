import { wordSet } from '@brain/text';
import { isTime, isYear } from '../senses/time.ts';
import { stemOf } from '../senses/tokens.ts';
import { isJoined, isPreposition, type Word, written } from '../senses/word.ts';
import { headOf, inPhrase, isThirdPerson, phraseFrom, restarts } from './clause.ts';
import { isKey, type Term } from './cue.ts';
import { Evidence, most } from './evidence.ts';
import type { Match } from './match.ts';
import { asksForTerm } from './question.ts';
import { antecedent } from './wording.ts';

/** A stretch of a replayed sentence. */
export interface Span {
  start: number;
  end: number;
}

/** One that might be the short answer. */
export interface Phrase extends Span {
  evidence: Evidence;
}

const LONGEST = 14;
const LONGEST_REASON = 28;

const SIGNPOSTS = wordSet(`in at on by from to of as for with into than called named because since about is are means
  through during after before near when , ( : ; . and or that which`);
const CLASSES = {
  person: ['person'],
  place: ['location', 'region', 'structure', 'land'],
  time: ['period'],
  group: ['organization'],
  unit: ['unit'],
};
const CLASS_STEMS = Object.entries(CLASSES).map(([name, kinds]) => [name, kinds.map(stemOf)] as const);

const FAMILIES: Record<string, string | undefined> = {
  JJR: 'JJ',
  JJS: 'JJ',
  RBR: 'RB',
  RBS: 'RB',
  NNS: 'NN',
  VBD: 'VB',
  VBZ: 'VB',
  VBP: 'VB',
};
const coarse = (word: Word | undefined) => (word ? (FAMILIES[word.tag] ?? word.tag) : 'EDGE');

function shapeOf(span: readonly Word[]): string {
  const all = (pattern: RegExp) => span.every((word) => pattern.test(word.tag));
  const nominal = (word: Word, place: number) => inPhrase(span, place) || /^["“”]$/.test(word.text);
  const dated = (word: Word) =>
    isTime(word) ||
    /^(\d.*|early|late|mid|to|and|of|at|on|next|last|every|[-–,/])$/.test(word.lower) ||
    /th$/.test(word.stem);
  if ((span.some(isTime) && span.every(dated)) || /^\d{4}-\d\d-\d\d$/.test(written(span))) return 'date';
  if (
    span.some((word) => word.tag === 'CD') &&
    span.every((word) => /^(CD|SYM)$/.test(word.tag) || /^(to|and|[-–/])$/.test(word.lower))
  )
    return 'number';
  if (isPreposition(span[0])) return 'prepositional';
  if (span.some((word, place) => /^(BE|DO|MD|HAVE|VB[DZP]|WH)$/.test(word.tag) && place > 0 && !inPhrase(span, place)))
    return 'clause';
  if (span[0].tag.startsWith('VB') && !isJoined(span[1])) return span.length === 1 ? 'verb' : 'action';
  if (span.every((word) => word.tag === 'NNP' || word.text === '.' || word.text === '-')) return 'name';
  if (all(/^(JJ|RB)/)) return 'quality';
  if (span.every(nominal))
    return /^(CD|SYM)$/.test(span[0].tag) ? 'quantity' : span[span.length - 1].tag === 'NNP' ? 'titled' : 'thing';
  const links = span.filter((word, place) => !nominal(word, place));
  if (links.every((word) => word.tag === 'CC' || word.text === ','))
    return links.at(-1)?.tag === 'CC' ? 'list' : 'apposed';
  if (links.every((word) => word.lower === 'of')) return span[0].tag === 'NNP' ? 'longName' : 'partitive';
  return links.length === 1 && isPreposition(links[0]) ? 'placed' : 'long';
}

/** Every stretch that begins and ends where a phrase can. */
function* spans({ words, terms, cue, trace }: Match): Generator<[number, number]> {
  const explains = cue.question.kind === 'why' || cue.question.kind === 'how';
  const breaksAt = (place: number) => {
    const [left, right] = [words[place - 1], words[place]];
    if (!left || !right) return true;
    const glued = isJoined(right) && inPhrase(words, place) && inPhrase(words, place - 1) && right.tag !== 'POS';
    if ((left.text === '.' && inPhrase(words, place - 1)) || (right.text === '.' && inPhrase(words, place)))
      return false;
    if (glued) return left.tag === 'CD' && right.text === '-' && cue.question.kind === 'count';
    if (!inPhrase(words, place - 1) || !inPhrase(words, place) || restarts(words, place)) return true;
    return coarse(left) !== coarse(right) || !terms[place - 1] !== !terms[place];
  };
  const ends = words.flatMap((word, place) =>
    (/^(NN|JJ|CD|VB|RB|SYM)/.test(word.tag) ||
      (isJoined(word) && word.tag !== 'PUNCT' && inPhrase(words, place) && word.tag !== 'POS')) &&
    breaksAt(place + 1)
      ? place + 1
      : [],
  );
  for (let start = 0; start < words.length; start++) {
    const word = words[start];
    if (
      word.tag === 'PRP' &&
      (/^(i|you)$/.test(word.stem) ? !terms[start] : start === 0 && isThirdPerson(word) && antecedent(trace))
    )
      yield [start, start + 1];
    const opens =
      /^(NN|JJ|CD|VB|RB|SYM)/.test(word.tag) ||
      (explains && isPreposition(word)) ||
      (/^[-−]$/.test(word.text) && !isJoined(word) && isJoined(words[start + 1]));
    if (!opens || !breaksAt(start)) continue;
    let depth = 0;
    let place = start;
    for (const end of ends) {
      if (end <= start) continue;
      if (end - start > (explains ? LONGEST_REASON : LONGEST)) break;
      for (; place < end && depth >= 0; place++)
        depth += words[place].text === '(' ? 1 : /^[);]$/.test(words[place].text) ? -1 : 0;
      if (
        depth < 0 ||
        (!explains &&
          words.slice(start + 1, end).some((_, i) => inPhrase(words, start + i) && restarts(words, start + i + 1)))
      )
        break;
      const long = end - start > 6 && inPhrase(words, end);
      if (depth === 0 && !long && words.slice(start, end).some((each, i) => !terms[start + i] && each.stem !== ''))
        yield [start, end];
    }
  }
}

/** The evidence for each stretch: whether it is the sort of thing asked for, and stands where the answer should. */
export function phrasesOf(match: Match): Phrase[] {
  const { words, terms, cue, roles, verb } = match;
  const { kind, gap, focus, preposition, before, after } = cue.question;
  const drive = terms.map((term) => (term ? term.weight / cue.weight : 0));
  const flanks = new Map<number, number>();
  /** The drive of the question's words on one side, fading with each other word passed. Many spans share an edge. */
  const flank = (from: number, step: number, decay: number) => {
    const key = 2000 * from + 1000 * +(step > 0) + Math.round(100 * decay);
    const known = flanks.get(key);
    if (known !== undefined) return known;
    const seen = new Set<unknown>();
    let [total, gain] = [0, 1];
    for (let place = from; words[place] && gain > 0.05; place += step) {
      if (terms[place] && !seen.has(terms[place])) total += gain * drive[place];
      else
        gain *=
          words[place].tag === 'DT'
            ? 1
            : words[place].text === ';'
              ? 0.3
              : words[place].text === ','
                ? 0.8 * decay
                : decay;
      seen.add(terms[place]);
    }
    flanks.set(key, total);
    return total;
  };
  const nextKey = (from: number, step: number) => {
    let place = from;
    while (words[place] && !isKey(words[place])) place += step;
    return place;
  };
  const isFocus = (word: Word | undefined) => focus !== undefined && word?.stem === focus.stem;
  const placesOf = (test: (term: Term) => boolean) => terms.flatMap((term, place) => (term && test(term) ? place : []));
  const heaviest = most(terms, (term) => term?.weight ?? 0);
  const rarest = placesOf((term) => term.weight === heaviest);
  const names = placesOf((term) => term.word.tag === 'NNP');
  const opening = phraseFrom(words, 0);
  const setting = match.trace.inProse ? 'prose' : 'fact';
  const wantsTerm = asksForTerm(cue.question);
  const style = kind === 'why' || kind === 'how' ? 'reason' : kind === 'what' ? 'what' : 'entity';

  return Array.from(spans(match), ([start, end]): Phrase => {
    const evidence = new Evidence();
    const note = evidence.note.bind(evidence);
    const span = words.slice(start, end);
    const pronoun = span[0].tag === 'PRP';
    const meant = (pronoun && isThirdPerson(span[0]) && antecedent(match.trace)) || span;
    const head = headOf(phraseFrom(meant, 0)) ?? meant[0];
    const lead = /^(DT|PRP\$)$/.test(words[start - 1]?.tag ?? '') ? start - 1 : start;
    const [left, right] = [words[lead - 1], words[end]];
    const shape = pronoun ? 'name' : shapeOf(span);

    note(`${kind} ${shape}`);
    note(shape);
    note(`${style} length ${span.length < 5 ? span.length : span.length < 8 ? 5 : 8}`);
    note('pronoun', pronoun);
    note(`first ${coarse(span[0])}`);
    note(`last ${coarse(span.at(-1))}`);
    note(`left ${coarse(left)}`);
    note(`right ${coarse(right)}`);
    if (SIGNPOSTS.has(left?.lower)) note(`${kind === 'where' || kind === 'when' ? kind : style} after ${left.lower}`);
    if (SIGNPOSTS.has(right?.lower)) note(`before ${right.lower}`);
    if (style === 'reason')
      note(`${kind} opens ${/^(because|since|due|to|so|by|through|with|when|as)$/.test(span[0].lower)}`);
    note('cut left', lead === start && inPhrase(words, start - 1) && !restarts(words, start) && !terms[start - 1]);
    note('cut right', inPhrase(words, end) && !restarts(words, end) && !terms[end]);
    note(
      'cut name',
      (left?.tag === 'NNP' && span[0].tag === 'NNP') || (right?.tag === 'NNP' && span.at(-1)?.tag === 'NNP'),
    );
    note(
      'cut list',
      (right?.tag === 'CC' && !terms[nextKey(end, 1)]) || (left?.tag === 'CC' && !terms[nextKey(lead - 1, -1)]),
    );
    note('plural list', shape === 'list' && focus?.tag === 'NNS');
    note('quoted', /["“]/.test(left?.text) && /["”]/.test(right?.text + words[end + 1]?.text));
    note('bracketed', left?.text === '(' || left?.text === '[');

    const echoed = span.filter((word, i) => terms[start + i] && !isFocus(word)).length;
    note('echo', echoed > 0);
    note('echo share', echoed / span.length);
    note(
      'rarity',
      Math.log(most(meant, ({ sense, tag }) => (tag === 'PUNCT' ? 1 : sense.rank < 0 ? 50_000 : sense.rank + 1)) || 1) /
        10,
    );
    note(`${gap} close left`, flank(start - 1, -1, 0.6));
    note(`${gap} close right`, flank(end, 1, 0.6));
    note(`${gap} far left`, flank(start - 1, -1, 0.92));
    note(`${gap} far right`, flank(end, 1, 0.92));
    const [previous, next] = [nextKey(start - 1, -1), nextKey(end, 1)];
    const away = (place: number) => (place < start ? start - place : Math.max(1, place - end + 1));
    note(
      'near rarest',
      most(rarest, (place) => Math.exp(-away(place) / 6)),
    );
    note(
      'near name',
      most(names, (place) => Math.exp(-away(place) / 6)),
    );
    note(
      'counts a key',
      words[end - 1].tag === 'CD'
        ? flank(
            end +
              (words[end]?.text === '('
                ? Math.max(0, words.slice(end, end + 6).findIndex((word) => word.text === ')') + 1)
                : 0),
            1,
            0.5,
          )
        : 0,
    );
    note('near verb', verb < 0 ? 0 : Math.exp(-away(verb) / 4));
    note('follows key', !!terms[previous]);
    note('leads key', !!terms[next]);
    note('modifies key', !!terms[end] && inPhrase(words, end) && !isFocus(right));
    note(`${gap} opens`, lead === 0);
    // A fact that explains a term opens with that term, or closes on it after "called".
    const isSubject = lead === 0 && end === opening.length;
    note(`${setting} subject`, isSubject);
    note(`${setting} subject of the rest`, isSubject ? flank(end, 1, 0.97) : 0);
    note('subject with echo', isSubject && span.length > 1 && span.some((_, i) => terms[start + i]));
    note('subject to be named', isSubject && wantsTerm);
    const closes = !words[end + 1];
    note(`${setting} closes`, closes && /^(is|are|was|were|called|means|as|named)$/.test(left?.lower));
    note('named', wantsTerm && /^(called|as|named|termed)$/.test(left?.lower) && words[lead - 2]?.lower !== 'such');
    note('example', left?.lower === 'as' && words[lead - 2]?.lower === 'such');
    note(
      'same name',
      span[0].tag === 'NNP' &&
        [start - 1, start, end - 1, end].some((i) => words[i]?.tag === 'NNP' && terms[i] && terms[i]?.word !== focus),
    );
    note(`${gap} is`, right?.tag === 'BE');
    note(`${gap} is it`, left?.tag === 'BE');
    note('preposition', preposition !== undefined && left?.lower === preposition);
    note(
      'same before',
      before !== undefined &&
        (left?.lower === before.lower || (before.stem !== '' && words[previous]?.stem === before.stem)),
    );
    note(
      'same after',
      after !== undefined && (right?.lower === after.lower || (after.stem !== '' && words[next]?.stem === after.stem)),
    );
    if (verb >= 0) {
      note(`${gap} after verb`, previous === verb);
      note(`${gap} before verb`, next === verb);
      const wanted = (gap === 'subject') !== !!cue.question.roles?.passive ? roles?.agent : roles?.patient;
      const fills = (role: Word[] | undefined) => !!role?.includes(head) || (pronoun && !!role?.includes(span[0]));
      if (gap !== 'oblique') note('role', fills(wanted));
      if (gap !== 'oblique') note('other role', fills(wanted === roles?.agent ? roles?.patient : roles?.agent));
      if (gap === 'oblique') note('core role', fills(roles?.agent) || fills(roles?.patient));
    }

    if (focus) {
      const numeric = kind === 'count' || kind === 'amount' ? 'counted' : 'focus';
      note('is a', head.sense.isA(focus.stem));
      note('holds a', meant.some((word) => word.sense.isA(focus.stem)) && span.length < 4);
      note('like focus', isFocus(head) ? 0 : head.sense.similarity(focus.sense));
      note(`${numeric} ends`, isFocus(span.at(-1)));
      note(`${numeric} inside`, span.slice(0, -1).some(isFocus));
      note(`${numeric} follows`, phraseFrom(words, end).some(isFocus));
      note(`${numeric} precedes`, isFocus(words[previous]));
    }
    if (kind === 'who' || kind === 'where' || kind === 'when' || kind === 'amount') {
      for (const [name, stems] of CLASS_STEMS)
        note(
          `${kind} ${name}`,
          stems.some((stem) => head.sense.isA(stem)),
        );
      note(`${kind} unclassed name`, head.tag === 'NNP' && !head.sense.classified);
      note(`${kind} has time`, span.some(isTime));
    }
    if (kind === 'count' || kind === 'amount')
      note(
        'has number',
        span.some((word) => word.tag === 'CD' && !isYear(word)),
      );
    if (focus?.stem === 'year') note('year', span.length === 1 && isYear(span[0]));
    return { start, end, evidence };
  });
}
