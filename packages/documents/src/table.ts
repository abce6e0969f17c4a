import type { Block } from './blocks.ts';
import { tidy } from './lines.ts';

/** How far down the header may be, under titles and notes. */
const HEADER_WITHIN_ROWS = 30;

const filled = (row: string[]) => row.filter(Boolean);
const isNumber = (cell: string) => /^[-+]?[\d.,]+$/.test(cell);

/** The first row that fills most of the table's width. Rows above it are titles and notes. */
function findHeader(rows: string[][]): number {
  const top = rows.slice(0, HEADER_WITHIN_ROWS);
  const width = Math.max(...top.map((row) => filled(row).length));
  // A label above several columns leaves gaps beside it; only the corner of a true header is often blank.
  const complete = (row: string[]) => filled(row).length >= (row[0] === '' && width > 2 ? width - 1 : width);
  const hasData = (row: string[]) => filled(row).some(isNumber);
  const mostly = top.findIndex((row) => filled(row).length > width / 2 || (width === 2 && row[0] === '' && row[1]));
  const fully = top.findIndex(complete);
  return fully === mostly + 1 && !hasData(top[fully]) && top.slice(fully + 1).some(hasData) ? fully : mostly;
}

/** A grid of cells as rows that each carry the header. Without `header`, it is looked for among the first rows. */
export function readTable(grid: string[][], header?: string[]): Block[] {
  const rows = grid.map((row) => row.map(tidy)).filter((row) => row.some(Boolean));
  const blocks: Block[] = [];
  let first = 0;
  if (!header) {
    if (rows.length === 0) return [];
    first = findHeader(rows);
    for (const row of rows.slice(0, first)) blocks.push({ type: 'paragraph', text: filled(row).join(' ') });
    if (rows.length === first + 1) return [...blocks, { type: 'paragraph', text: filled(rows[first]).join(', ') }];
    header = rows[first++];
  }
  const names = header.map(tidy);
  for (const cells of rows.slice(first)) {
    // A long table repeats its header on each page.
    if (cells.every((cell, i) => cell === (names[i] ?? ''))) continue;
    const padded = cells.length > names.length ? cells.map((_, i) => names[i] ?? '') : names;
    blocks.push({ type: 'row', header: padded, cells });
  }
  return blocks;
}
