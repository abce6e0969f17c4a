import type { Place } from '../blocks.ts';
import { DocumentError } from '../errors.ts';

/** A cell as a file gives it. Its text is already tidy, and `columns` and `rows` are how many it spans. */
export interface Cell {
  text: string;
  column: number;
  columns?: number;
  rows?: number;
}

export interface Row {
  /** Rises down the table. Empty rows may be left out, and so may empty cells. */
  index: number;
  cells: Cell[];
  place: Place;
  /** The file marks it as a header, or sets it in bold. */
  isHeader?: boolean;
}

/** A row with one text for each column. */
export interface GridRow {
  texts: string[];
  place: Place;
  isHeader: boolean;
  /** Its only cell runs across several columns, as a title does. The text stands in the first of them alone. */
  isBanner: boolean;
  followsGap: boolean;
}

/** The most places in a grid for each cell that the file gives, so that a few bytes cannot make a huge one. */
const MAX_SPARSENESS = 200;

export function checkSparseness(rows: number, columns: number, cells: number): void {
  if (rows * columns > MAX_SPARSENESS * cells) {
    throw new DocumentError(`a table of ${rows} rows and ${columns} columns in it is almost empty`);
  }
}

/** Lays cells out in full rows, and repeats each over the places that it spans. Empty columns shrink to one. */
export function gridOf(rows: Row[]): GridRow[] {
  const written = rows.filter(({ cells }) => cells.some(({ text }) => text));
  const count = written.reduce((sum, { cells }) => sum + cells.length, 0);
  const used = new Set<number>();
  for (const { cells } of written) for (const { text, column } of cells) if (text) used.add(column);
  const columns = [...used].sort((a, b) => a - b).flatMap((at, i) => (i > 0 && !used.has(at - 1) ? [-1, at] : at));
  checkSparseness(written.length, columns.length, count);
  const placeOf = new Map(columns.map((column, i) => [column, i]));
  const carried = columns.map(() => ({ text: '', until: 0 }));

  return written.map(({ index, cells, place, isHeader = false }, i) => {
    const texts = carried.map(({ text, until }) => (until > index ? text : ''));
    const own = cells.filter(({ text }) => text);
    const isBanner =
      own.length === 1 && (own[0].columns ?? 1) > 1 && own[0].column === columns[0] && !texts.some(Boolean);
    for (const { text, column, columns: across = 1, rows: down = 1 } of own) {
      const end = column + (isBanner ? 1 : across);
      for (let at = placeOf.get(column) ?? 0; columns[at] < end; at++) {
        if (columns[at] < 0) continue;
        // Spans that overlap would cost the square of the table's width.
        if (texts[at] && columns[at] > column) break;
        texts[at] = text;
        if (down > 1) carried[at] = { text, until: index + down };
      }
    }
    return { texts, place, isHeader, isBanner, followsGap: i > 0 && index > written[i - 1].index + 1 };
  });
}

export const filled = ({ texts }: GridRow) => texts.filter(Boolean);

/** The rows with these columns alone, less those that are then empty. */
export function withColumns(rows: GridRow[], columns: number[]): GridRow[] {
  if (columns.length === rows[0]?.texts.length) return rows;
  let skipped = false;
  return rows.flatMap((row) => {
    const kept = { ...row, texts: columns.map((i) => row.texts[i]), followsGap: row.followsGap || skipped };
    skipped = !kept.texts.some(Boolean);
    return skipped ? [] : kept;
  });
}

export const usedColumns = (rows: GridRow[]) =>
  [...(rows[0]?.texts.keys() ?? [])].filter((i) => rows.some(({ texts }) => texts[i]));
