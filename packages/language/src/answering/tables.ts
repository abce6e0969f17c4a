import { wordSet } from '@brain/text';
import { Role } from '../hippocampus/hippocampus.ts';
import { isTime } from '../senses/time.ts';
import { stemOf } from '../senses/tokens.ts';
import { isNoun, type Word, written } from '../senses/word.ts';
import { isFrame, isKey, isPerson, share, type Term } from './cue.ts';
import { asksForHolder } from './definition.ts';
import { best, most } from './evidence.ts';
import { type Finding, LONGEST_LIST, listed } from './finding.ts';
import { Match } from './match.ts';
import { asksPrice, measuresAsked, measuresIn, measuresNamed, mismeasures } from './measures.ts';
import { asksRole, type Question } from './question.ts';
import { holds } from './trace.ts';

interface Cell {
  label: Word[];
  value: Word[];
}

const CONFIDENCE = 0.9;
/** The least score of a cell that answers. */
const SUITS = 0.3;
/** A list of rows is gathered from this many at most, and says so if there were more. */
const ROWS_SEARCHED = 300;
/** The labels that answer each kind of question. */
const SORTS: Record<string, string[] | undefined> = Object.fromEntries(
  Object.entries({
    who: 'name person',
    where: 'location city town country place room office address site venue aisle shelf floor',
    when: 'date time period day year',
    why: 'cause reason',
    how: 'solution fix remedy action instructions',
    does: 'role job title position occupation description purpose function',
  }).map(([kind, words]) => [kind, words.split(' ').map(stemOf)]),
);
/** A row can be looked up, but rows cannot be compared or left out. */
const COMPARING = wordSet('than before after since over under above below between except most least');

/** The labelled parts of "Name: Ada; Born: 1815". */
function cellsOf(words: Word[]): Cell[] {
  const cells: Cell[] = [];
  let start = 0;
  words.forEach((word, place) => {
    if (word.text !== ';' && place < words.length - 1) return;
    const part = words.slice(start, word.text === ';' ? place : undefined);
    const colon = part.findIndex((each, i) => each.text === ':' && part[i + 1]?.form[0] === ' ');
    if (colon < 0 && cells.length > 0)
      cells[cells.length - 1].value.push(...words.slice(start - 1, start + part.length));
    else cells.push({ label: part.slice(0, Math.max(0, colon)), value: part.slice(colon + 1) });
    start = place + 1;
  });
  return cells;
}

/** True or false for a cell that holds only yes or no. */
function flagOf({ value }: Cell): boolean | undefined {
  const text = written(value).replace(/\.$/, '');
  return /^(yes|y|true|✓|✔)$/i.test(text) ? true : /^(no|n|false|✗|✘)$/i.test(text) ? false : undefined;
}

const isNumbering = ({ label }: Cell) => /\b(id|sku|code|ref|no|number)$|#/i.test(written(label));
const isDated = (word: Word) => isTime(word) || /^\d+th$/.test(word.stem);

/** Whether a value is of the sort that the question asks for, as far as its shape tells. */
function isOfSort(question: Question, value: Word[]): boolean {
  if (mismeasures(question, written(value))) return false;
  if (question.kind === 'who') return value.some(({ text }) => /\p{L}/u.test(text));
  return (
    question.kind !== 'when' || value.some((word) => isDated(word) || word.tag === 'CD' || word.sense.isA('period'))
  );
}

/** A row, or a line with a label, laid beside the question. */
class Row {
  readonly cells: Cell[];

  constructor(readonly match: Match) {
    this.cells = cellsOf(match.words);
  }

  termOf(word: Word): Term | undefined {
    return this.match.terms[this.match.words.indexOf(word)];
  }

  /** Whether the question has a word of the cell's value, and so picks this row by it. */
  isGiven({ value }: Cell): boolean {
    return value.some((word) => isKey(word) && word.stem === this.termOf(word)?.word.stem);
  }

  givenShare({ value }: Cell): number {
    const keys = value.filter(isKey);
    return keys.filter((word) => this.termOf(word)).length / (keys.length || 1);
  }

  /** The share of the question that names the cell's column. */
  naming({ label }: Cell): number {
    return share(this.match.cue.terms, (term) =>
      label.some((word) => isKey(word) && (this.termOf(word) === term || word.sense.alike.has(term.word.stem))),
    );
  }

  /** The cells that hold words, as against numbers, codes and flags. */
  get worded(): Cell[] {
    return this.cells.filter(
      (cell) => flagOf(cell) === undefined && !isNumbering(cell) && /\p{L}/u.test(written(cell.value)),
    );
  }

  /** The cell that says what the row is about: its name, or else its first words. */
  get subject(): Cell {
    const { worded } = this;
    return worded.find(({ label }) => label.some(({ stem }) => stem === 'name')) ?? worded[0] ?? this.cells[0];
  }

  /** The cell whose column is the sort of thing asked for, as in "Which orders…". */
  get sort(): Cell | undefined {
    const { focus } = this.match.cue.question;
    return this.cells.find((cell) => flagOf(cell) === undefined && cell.label.some(({ stem }) => stem === focus?.stem));
  }

  /** The cell of yes or no whose column the question names. */
  get flag(): Cell | undefined {
    const flags = this.cells.filter((cell) => flagOf(cell) !== undefined && this.naming(cell) > 0);
    return best(flags, 1, (cell) => this.naming(cell))[0];
  }

  /** Whether the row has every thing that the question names, and is not asked to compare. */
  get suffices(): boolean {
    const { cue, words } = this.match;
    const compares = (word: Word) => COMPARING.has(word.lower) && !words.some(({ lower }) => lower === word.lower);
    const isMet = (term: Term) =>
      (isFrame(term.word) ? this.match.trace.presence(term).exact > 0 : this.match.accountsFor(term, 'titled')) ||
      /^(VB|RB|PRP)/.test(term.word.tag);
    // The 3 of "Van 3" must stand in the van's cell.
    const isParted = (term: Term) => {
      const before = cue.question.words[cue.question.words.indexOf(term.word) - 1];
      const cellsWith = (stem: string) =>
        this.cells.filter(({ label, value }) => [...label, ...value].some((word) => word.stem === stem));
      const named = term.word.tag === 'CD' && before && isNoun(before) ? cellsWith(before.stem) : [];
      return named.length > 0 && !cellsWith(term.word.stem).some((cell) => named.includes(cell));
    };
    return cue.needed.every(isMet) && !cue.needed.some(isParted) && !cue.question.words.some(compares);
  }

  /** How well a cell suits the question, apart from its being named. */
  suits(cell: Cell): number {
    const { label, value } = cell;
    const { question } = this.match.cue;
    const { kind, focus, gap, verb } = question;
    if (kind === 'count' || kind === 'amount') {
      const asked = asksPrice(question) ? ['money'] : measuresAsked(question);
      const measures = [...measuresIn(written(value)), ...label.flatMap(measuresNamed)];
      const numeric = value.some((word) => word.tag === 'CD');
      const counts = kind === 'count' && label.some(({ lower }) => /^(quantity|qty|count|stock|units)$/.test(lower));
      return +numeric * (counts || measures.some((measure) => asked.includes(measure)) ? 0.4 : 0.1);
    }
    if (kind === 'when' && value.some(isDated)) return 0.4;
    const sorts = SORTS[asksRole(question) ? 'does' : kind];
    const widely = kind === 'who' || kind === 'when';
    if (label.some((word) => sorts?.some((stem) => word.stem === stem || (widely && word.sense.isA(stem)))))
      return 0.35;
    if (kind === 'where' && value.some((word) => word.sense.isA('region'))) return 0.32;
    if (focus && value.some((word) => word.sense.isA(focus.stem))) return 0.35;
    // In "What does Acme supply?", the verb names a column of the row that it asks about.
    const acts =
      kind === 'what' &&
      verb &&
      this.cells.some(({ label }) => label.some((word) => word.stem === verb.stem || word.sense.alike.has(verb.stem)));
    const identifies = acts
      ? cell === [this.subject, ...this.worded].find((each) => !this.isGiven(each))
      : cell === this.subject && (kind === 'who' || gap === 'subject');
    return Math.max(0.3 * +identifies, focus ? most(label, (word) => word.sense.similarity(focus.sense) - 0.25) : 0);
  }

  /** The cell that the question asks for. */
  get asked(): Cell | undefined {
    const { cells, match, flag, subject, sort } = this;
    const { cue, words } = match;
    const { kind, topic, negated, focus, verb } = cue.question;
    if (!this.suffices) return undefined;
    // "Which items are in stock?"
    if (flag && !this.isGiven(subject) && !topic && (kind === 'what' || kind === 'who'))
      return flagOf(flag) === negated ? undefined : (sort ?? subject);
    // "What clubs are there?"
    if (sort && kind === 'what' && focus?.tag === 'NNS' && cue.terms.length === 1 && !this.isGiven(sort)) return sort;
    const denies = negated && !match.negated.some(Boolean);
    if (denies || !cells.some((cell) => this.isGiven(cell))) return undefined;
    if (
      topic &&
      cue.needed.every((term) => cells.some(({ value }) => value.some(({ stem }) => stem === term.word.stem)))
    ) {
      // A row that only mentions the topic in a long cell is not about it.
      if (!cells.some((cell) => this.givenShare(cell) >= 0.25)) return undefined;
      const isAsked = (word: Word) => isNoun(word) && cue.question.words.some(({ stem }) => stem === word.stem);
      const named = cells.find((cell) => !this.isGiven(cell) && cell.label.some(isAsked));
      // "Hygienist visit" is not the hygienist.
      if (!named && asksForHolder(cue.question) && this.isGiven(subject)) return undefined;
      return named ?? (kind === 'who' && !this.isGiven(subject) ? subject : { label: [], value: words });
    }
    // In "Who ordered it?", the verb does not ask for the order's number.
    const isNamed = (cell: Cell) =>
      this.naming(cell) > 0 &&
      (!isNumbering(cell) || cell === sort || !verb || !cell.label.some(({ stem }) => stem === verb.stem));
    const score = (cell: Cell) => (isNamed(cell) ? 0.5 + this.naming(cell) : 0) + this.suits(cell);
    const pick = (test: (cell: Cell) => boolean) =>
      best(
        cells.filter((cell) => test(cell) && isOfSort(cue.question, cell.value)),
        1,
        score,
      ).find((cell) => score(cell) >= SUITS);
    // Failing another cell, the rest of a given one: "What is Ada's surname?"
    const cell =
      pick((each) => !this.isGiven(each)) ??
      pick((each) => this.naming(each) > 0 && each.value.some((word) => isKey(word) && !this.termOf(word)) && !verb);
    if (!cell) return asksRole(cue.question) && this.isGiven(subject) ? { label: [], value: words } : undefined;
    // "When" wants the day and the hour, where they have a column each.
    const hour = kind === 'when' && !focus && this.naming(cell) === 0 ? cells[cells.indexOf(cell) + 1] : undefined;
    if (!hour || !/^\d\d?(:\d\d| ?[ap]m)/i.test(written(hour.value))) return cell;
    return { label: cell.label, value: [...cell.value, ...hour.value] };
  }
}

/** The value of a line such as "Phone: 555 0100", if the question asks for its label. */
function labelled(row: Row): Finding | undefined {
  const { match, cells } = row;
  const { cue, trace } = match;
  const [{ label, value }] = cells;
  const keys = label.filter(isKey);
  const isNamed = (word: Word) => !!row.termOf(word) || cue.terms.some((term) => term.word.sense.alike.has(word.stem));
  const names =
    keys.length > 0 &&
    label.length <= 5 &&
    keys.filter((word) => !isNamed(word)).length <= +(keys.length > 1 && cue.needed.length > 1) &&
    isNamed(keys[keys.length - 1]) &&
    value.some((word) => isKey(word) && !row.termOf(word));
  if (!names) return undefined;
  const unmet = cue.needed.filter((term) => !match.accountsFor(term, 'titled'));
  // A label names a thing, and does not say how to do what it never mentions.
  const explains = /^(how|why)$/.test(cue.question.kind) && !value.some(({ tag }) => tag === 'CD' || tag === 'SYM');
  if (unmet.some((term) => isNoun(term.word) || explains) || !isOfSort(cue.question, value)) return undefined;
  return { answer: written(value), traces: [trace], confidence: CONFIDENCE, complete: unmet.length === 0 };
}

/** The rows of the same source that have all the question's words that this one has. */
function fellowsOf({ cue, trace }: Match): number[] {
  const { role, owner } = cue.probe.memory.tags;
  const shared = cue.terms.filter((term) => trace.presence(term).exact && term.word.tag !== 'IN');
  const [rarest, ...others] = best(shared, shared.length, (term) => -term.count).map(({ routes }) => routes[0].engrams);
  const found: number[] = [];
  for (let i = 0; i < (rarest?.length ?? 0) && found.length <= ROWS_SEARCHED; i++) {
    const engram = rarest[i];
    const isFellow = role[engram] === Role.row && owner[engram] === owner[trace.engram];
    if (isFellow && others.every((engrams) => holds(engrams, engram))) found.push(engram);
  }
  return found;
}

/** What a labelled line gives, or the asked cell of every row that the question picks as it picks this one. */
export function lookUp(match: Match): Finding | undefined {
  const { cue, trace } = match;
  const first = new Row(match);
  if (trace.role !== Role.row || first.cells.length === 1) return labelled(first);
  // "Sales" picks the rows of Sales, and not those of Sales Support too.
  const picking = (row: Row) =>
    row.cells
      .flatMap((cell) => (row.isGiven(cell) ? `${written(cell.label)} ${row.givenShare(cell) === 1}` : []))
      .join();
  let column = first.asked && written(first.asked.label);
  if (column === undefined && !(first.flag && first.suffices)) return undefined;
  const fellows = fellowsOf(match);
  const found = new Map<string, Match>();
  for (const engram of fellows.length > 0 ? fellows : [trace.engram]) {
    const row = new Row(new Match(cue, cue.probe.trace(engram)));
    const cell = picking(row) === picking(first) ? row.asked : undefined;
    column ??= cell && written(cell.label);
    if (cell && written(cell.label) === column) found.set(written(cell.value), row.match);
    if (found.size > LONGEST_LIST) break;
  }
  if (found.size === 0) return undefined;
  const kept = [...found].slice(0, LONGEST_LIST);
  return {
    answer: listed(
      kept.map(([value]) => value),
      found.size > LONGEST_LIST || fellows.length > ROWS_SEARCHED,
    ),
    traces: kept.map(([, each]) => each.trace),
    confidence: CONFIDENCE,
    complete: true,
  };
}

/** What a row says of a claim: its cell of yes or no, or else yes if it has all the claim's words. */
export function verdictOfRow(match: Match): boolean | undefined {
  const row = new Row(match);
  const { cue, trace } = match;
  const { flag, cells } = row;
  if (!row.suffices || (cells.length > 1 && !cells.some((cell) => row.isGiven(cell)))) return undefined;
  if (flag) return flagOf(flag);
  // A row has no verbs, so "works in" needs only the two cells that it joins.
  const joins = cells.filter((cell) => row.isGiven(cell)).length > 1;
  const isSaid = (term: Term) =>
    (joins && term.word === cue.question.verb && term.word.tag !== 'VBN') ||
    isPerson(term.word) ||
    trace.presence(term).titled >= 0.55;
  const isBlank = cells.some(
    (cell) => row.naming(cell) > 0 && !row.isGiven(cell) && /^(none|n\/a|0|-)$/i.test(written(cell.value)),
  );
  return (cue.needed.every(isSaid) && !isBlank && !match.denies) || undefined;
}
