/** More practice from a written table: plain questions that fit any table, and the odd titles that a long one has. */
import { readFileSync } from 'node:fs';
import { isStopWord, senseOf, wordsOf } from '@brain/text';
import { shuffled } from '../../text/fit/chance.ts';
import type { Block } from '../src/index.ts';
import type { Column, Table } from '../src/tables/table.ts';

const FRAMES = readFileSync('corpora/frames/tables.txt', 'utf8').match(/^[^#\n].+/gm) ?? [];
const FRAMED = 9;
const DECOYS = 8;
const ANY_ROWS = ['entries', 'items', 'records', 'rows'];

const spoken = ({ name }: Column) => wordsOf(name.replace(/\(.*\)|(?<=\p{Ll})(?=\p{Lu})|_/gu, ' ')).join(' ');
const plural = (noun: string) => (noun.endsWith('s') ? noun : `${noun.replace(/(?<![aeo])y$/, 'ie')}s`);
const singular = (noun: string) => noun.replace(/ies$/, 'y').replace(/s$/, '');

/** Lines of corpora/frames/tables.txt, filled from a table. The cells of a line are those of one row. */
export function framedQuestions(table: Table, file: string, random: () => number): string[] {
  const any = <Item>(items: Item[]) => shuffled(items, random)[0];
  const nouns = wordsOf(file.replace(/\.\w+$/, '').replaceAll('_', ' ')).filter((word) => /[^su]s$/.test(word));
  const filled = shuffled(FRAMES, random).flatMap((frame) => {
    const of = (test: (column: Column) => boolean) => any(table.columns.filter(test));
    const columns: Record<string, Column | undefined> = {
      name: of((column) => column === table.label && column.type === 'text' && column.variety === 1),
      class: of(({ type, variety }) => type === 'text' && variety < 0.5),
      amount: of(({ type, holdsYears }) => type === 'number' && !holdsYears),
      year: of(({ holdsYears }) => holdsYears),
      date: of(({ type }) => type === 'date'),
    };
    const [row, other] = [0, 0].map(() => Math.floor(random() * table.length));
    const rows = nouns.at(-1) ?? any(ANY_ROWS);
    const line = frame.replace(/\{(row|name|class|amount|year|date)(e?s|2?=)?\}/gi, (_, slot: string, form = '') => {
      if (slot === 'row') return form ? rows : singular(rows);
      const column = columns[slot.toLowerCase()];
      if (!column || (form === '2=' && column.cells[row] === column.cells[other])) return '{}';
      if (form.endsWith('=')) return column.cells[form === '=' ? row : other] || '{}';
      return /^[A-Z]/.test(slot) ? column.name : form ? plural(spoken(column)) : spoken(column);
    });
    return line.includes('{}') ? [] : line;
  });
  return filled.slice(0, FRAMED);
}

/** Among thousands of titles, most words of a question are in some title. These rows have such titles. */
export function decoyRows(table: Table, questions: string[], random: () => number): Block[] {
  const { label, columns } = table;
  if (label.type !== 'text' || label.variety < 1 || label.holdsNames > 0.7) return [];
  const taken = new Set(label.cells.flatMap((cell) => wordsOf(cell).map((word) => senseOf(word).stem)));
  const words = shuffled([...new Set(questions.flatMap(wordsOf))], random).filter(
    (word) => !isStopWord(word) && !taken.has(senseOf(word).stem),
  );
  return words.slice(0, DECOYS).map((word) => {
    const row = Math.floor(random() * table.length);
    const title = shuffled([word, 'quartz', 'meridian'], random).join(' ');
    return {
      type: 'row',
      header: columns.map(({ name }) => name),
      cells: columns.map((column) => (column === label ? title : column.cells[row])),
    };
  });
}
