import { isStopWord, isWord, type Mention, mentionsOf, type Sense, senseOf, type Word, wordsOf } from '@brain/text';
import { maxOf, sumOf } from '@brain/text/maths';
import type { Cue } from '../answering/cue.ts';
import type { Question } from '../answering/question.ts';
import { type CellLink, cellLinks, likeness } from './links.ts';
import { type Operator, operatorsIn } from './operators.ts';
import type { Column, Table } from './table.ts';

/** Of a wide table, the columns that the question is nearest to. */
const COLUMNS = 10;
const CELLS_SAMPLED = 12;

/** A question beside a table, with all that ties the one to the other. */
export class Setting {
  readonly words: Word[];
  readonly cells: CellLink[][];
  readonly values: Mention[];
  readonly operators: Operator[];
  readonly columns: Column[];
  /** By word: how near it is to what the table's title and label say that its rows are. */
  readonly ofRows: number[];
  readonly #near = new Map<Column, number[]>();
  readonly #kinds = new Map<Column, number[]>();

  /** `title` has the words of the table's file and headings. */
  constructor(
    readonly table: Table,
    readonly question: Question,
    cue: Cue,
    title: Sense[],
  ) {
    const { words } = question;
    this.words = words;
    this.cells = cellLinks(table, words, cue);
    this.values = mentionsOf(words).flatMap((mention) => (mention.kind === 'name' ? [] : apart(mention, words)));
    this.operators = operatorsIn(words);
    const isNamed = (column: Column) =>
      column === table.label || this.cells.flat().some((link) => link.column === column);
    const worth = (column: Column) => Number(isNamed(column)) + Math.max(...this.near(column));
    this.columns = table.columns.toSorted((a, b) => worth(b) - worth(a)).slice(0, COLUMNS);
    this.ofRows = words.map(({ sense, index }) =>
      Math.max(
        this.near(table.label)[index],
        this.kinds(table.label)[index],
        maxOf(title, (word) => likeness(sense, word)),
      ),
    );
  }

  /** By word: how near it is to a word of the column's name. */
  near(column: Column): number[] {
    const whole = wordsOf(column.name).join('');
    const nearness = ({ text, sense }: Word) =>
      isStopWord(text) || !isWord(text)
        ? Number(column.words.some(({ lower }) => lower === sense.lower))
        : Math.max(
            Number(whole === wordsOf(text).join('')),
            maxOf(column.words, (name) => likeness(sense, name)),
          );
    if (!this.#near.has(column)) this.#near.set(column, this.words.map(nearness));
    return this.#near.get(column) as number[];
  }

  /** By word: the share of the column's cells that are of its kind, as a beagle is a dog. */
  kinds(column: Column): number[] {
    if (!this.#kinds.has(column)) {
      const heads = column.sample.slice(0, CELLS_SAMPLED).map((cell) => senseOf(wordsOf(cell).at(-1) ?? ''));
      const share = ({ stem, pos }: Word) =>
        pos === 'NOUN' ? sumOf(heads, ({ kinds }) => kinds.has(stem)) / (heads.length || 1) : 0;
      this.#kinds.set(column, this.words.map(share));
    }
    return this.#kinds.get(column) as number[];
  }

  /** The share of the words of a column's name that the question has, or comes near. */
  coverage(column: Column): number {
    const found = (name: Sense) => maxOf(this.words, ({ sense }) => likeness(sense, name));
    return sumOf(column.words, found) / (column.words.length || 1);
  }

  /** Whether the question gives no more reason for one column than for another. */
  areTied(a: Column, b: Column): boolean {
    const [first, second] = [a, b].map((column) => Math.max(...this.near(column)));
    const isAlike = a.type === b.type && a.unit === b.unit && Math.abs(this.coverage(a) - this.coverage(b)) < 0.2;
    return a !== b && isAlike && Math.abs(first - second) < 0.1 && this.mentions(a) === this.mentions(b);
  }

  /** How many of the question's words name a column. */
  mentions(column: Column): number {
    return sumOf(this.near(column), (near) => near >= 0.8);
  }

  operator(...names: string[]): Operator | undefined {
    return this.operators.find(({ name }) => names.includes(name));
  }
}

/** "10 and 20" is one mention, and two values. */
function apart(mention: Mention, words: Word[]): Mention[] {
  const joint = words.slice(mention.start, mention.end).find(({ lower }) => lower === 'and');
  if (!joint || mention.value !== undefined) return [mention];
  const texts = mention.text.split(/ and /i);
  return [
    { kind: mention.kind, text: texts[0], start: mention.start, end: joint.index },
    { kind: mention.kind, text: texts[1], start: joint.index + 1, end: mention.end },
  ];
}
