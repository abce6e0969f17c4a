/** Ties a question's words to a table's cells and columns. */
import { basesOf, isStopWord, lazy, type Sense, senseOf, stemOf, type Word, wordsOf } from '@brain/text';
import { argmax, maxOf } from '@brain/text/maths';
import { columns } from '../../generated/templates.mjs';
import { type Cue, exactly } from '../answering/cue.ts';
import { sharesRoot } from '../answering/match.ts';
import type { Column, Table } from './table.ts';

/** The rows that are looked at for each word, in search of the cells that it names. */
const ROWS_A_WORD = 200;
/** Every cell of a table of so few rows is looked at. */
const SMALL = 60;
/** A column with so few values holds classes, which a word this like one of them may name. */
const CLASSES = { most: 12, like: 0.7 };

export interface Span {
  start: number;
  end: number;
}

/** Words that name a value: all of a cell, or a part of one, such as a first name. */
export interface CellLink extends Span {
  column: Column;
  /** The cell, or the part of it, that was named. */
  value: string;
  isWhole: boolean;
  /** Whether the word only stands for the cell, as "women" does for "F". */
  isLoose?: boolean;
}

export const overlaps = (a: Span, b: Span) => a.start < b.end && b.start < a.end;
const stemsOf = (text: string): string[] => wordsOf(text).map(stemOf);

/** As "African" is of "Africa". */
const isFormOf = ({ lower }: Word, other: string) =>
  other.length > 3 && /^(i?an|n|ern|ese|ish|ly)$/.test(lower.slice(other.length)) && lower.startsWith(other);

function looseLinks(column: Column, words: readonly Word[]): CellLink[] {
  const classes = [...new Set(column.sample)];
  if (classes.length > CLASSES.most || column.variety === 1) return [];
  return words.flatMap(({ sense, index, text, pos }) => {
    const likenesses = classes.map((cell) => (/^\p{L}+$/u.test(cell) ? likeness(sense, senseOf(cell)) : 0));
    const best = argmax(likenesses);
    return likenesses[best] >= CLASSES.like && !isStopWord(text) && pos !== 'NUM'
      ? { column, value: classes[best], isWhole: true, isLoose: true, start: index, end: index + 1 }
      : [];
  });
}

/** For each stretch of the question that names a cell, the columns that have it, as strong as the best of them. */
export function cellLinks(table: Table, words: readonly Word[], cue: Cue): CellLink[][] {
  const spelt = (word: Word) => cue.terms.find((term) => term.word === word)?.sense.text ?? word.text;
  const parts = words.flatMap((word) =>
    (word.lower === "'s" ? ["'s"] : stemsOf(spelt(word))).map((stem) => ({ stem, word })),
  );
  const rows = new Set<number>();
  for (const { bit } of cue.terms) {
    for (let row = 0, found = 0; row < table.length && found < ROWS_A_WORD; row++) {
      if (exactly(cue.masks[table.first + row]) & bit) found += Number(Boolean(rows.add(row)));
    }
  }
  // Of a large table's rows, those with the most of the question may lie past the first few for each word.
  for (const engram of cue.fields[0].drive.top(ROWS_A_WORD).cells) rows.add(engram - table.first);
  const links: CellLink[] = [];
  for (const column of table.columns.filter(({ type }) => type === 'text')) {
    const cells = new Set([
      ...column.sample.filter((cell) => cell.length <= 3 || column.sample.length <= SMALL || column.variety < 0.2),
      ...Array.from(rows, (row) => column.cells[row] ?? ''),
    ]);
    for (const cell of cells) {
      const [written, stems] = [wordsOf(cell), stemsOf(cell)];
      for (let at = 0; at < parts.length; at++) {
        const { stem, word } = parts[at];
        const from =
          stems.includes(stem) || stems.length > 2
            ? stems.indexOf(stem)
            : written.findIndex((each) => isFormOf(word, each));
        if (from < 0) continue;
        let length = 1;
        while (from + length < stems.length && stems[from + length] === parts[at + length]?.stem) length++;
        const isWhole = length === stems.length;
        const own = parts.slice(at, at + length).map(({ word }) => word);
        const named = isWhole
          ? own
          : own.slice(
              own.findIndex(({ text }) => !isStopWord(text)),
              own.findLastIndex(({ text }) => !isStopWord(text)) + 1,
            );
        const isPlain =
          named.every(({ text }) => isStopWord(text)) && !(isWhole && named[0].text === cell && named[0].index > 0);
        if (isPlain) continue;
        const value = isWhole
          ? cell
          : written.slice(from + own.indexOf(named[0]), from + own.lastIndexOf(named[named.length - 1]) + 1).join(' ');
        links.push({ column, value, isWhole, start: named[0].index, end: named[named.length - 1].index + 1 });
      }
    }
  }
  const isFree = (loose: CellLink) => !links.some((link) => overlaps(link, loose));
  links.push(
    ...table.columns.flatMap((column) => (column.type === 'text' ? looseLinks(column, words) : [])).filter(isFree),
  );
  const worth = ({ start, end, isWhole }: CellLink) => end - start + (isWhole ? 0.5 : 0);
  const groups: CellLink[][] = [];
  for (const link of links.sort((a, b) => worth(b) - worth(a))) {
    const group = groups.find(([best]) => overlaps(best, link));
    if (!group) groups.push([link]);
    else if (
      link.start === group[0].start &&
      link.end === group[0].end &&
      !group.some(({ column }) => column === link.column)
    )
      group.push(link);
  }
  return groups.sort(([a], [b]) => a.start - b.start);
}

/** Pairs of a column's name and a word that asks for it, as stems. */
const askedBy = lazy(
  () =>
    new Set(
      [...columns.matchAll(/^([^#:\n]+): (.+)$/gm)].flatMap(([, names, words]) =>
        stemsOf(names).flatMap((name) => stemsOf(words).map((word) => `${name} ${word}`)),
      ),
    ),
);

/** From 0 to 1: how far a word stands for one of a column's name. */
export function likeness(word: Sense, name: Sense): number {
  if (word.stem === name.stem) return 1;
  if (sharesRoot(word, name) || (name.lower.length > 2 && name.rank < 0 && word.lower.startsWith(name.lower)))
    return 0.85;
  if ([word.lower, ...basesOf(word.lower)].some((form) => askedBy().has(`${name.stem} ${stemOf(form)}`))) return 0.8;
  const listed = Math.max(word.alike.get(name.stem) ?? 0, name.alike.get(word.stem) ?? 0);
  return word.opposes(name) ? 0 : Math.max(0.9 * listed, 0.85 * word.similarity(name));
}

/** How well a column's name fits any of some words. */
export const fitOf = (column: Column | undefined, hints: readonly Sense[]): number =>
  maxOf(column?.words ?? [], (name) =>
    maxOf(hints.entries(), ([i, hint]) => (likeness(hint, name) >= 0.6 ? likeness(hint, name) - 0.01 * i : 0)),
  );
