import { BULLET, endsSentence, LABELLED, startsInLowerCase } from '../lines.ts';
import { holdsValue } from '../tables/kinds.ts';
import { CELL_GAP, type Line, leftOf, NARROW_GAP } from './lines.ts';

interface Extent {
  left: number;
  right: number;
}

/** `top` and `bottom` are the baselines of its first and last lines. */
interface Cell extends Extent {
  texts: string[];
  top: number;
  bottom: number;
}

/** The most lines in a cell of the header, and in any other. More is a column of prose. */
const TALLEST = { header: 4, body: 30 };
const MAX_COLUMNS = 100;
/** The furthest that a cell's next line can be, in units of the font's size. */
const LINE_PITCH = 1.7;
/** A list's marker, a clause's number or a form's label, none of which heads a column. */
const LABEL = /^(?:\(?(?:\d{1,2}(?:\.\d+)*|[a-z]|[ivx]+)[.)]|\d+(?:\.\d+)+|\[\d+\]|.*:)$/i;

const overlaps = (a: Extent, b: Extent) => a.left < b.right && b.left < a.right;
const middle = ({ left, right }: Extent) => (left + right) / 2;

/** A row is drawn a cell at a time, so each line goes on down the last cell, or starts another to its right. */
function rowAt(lines: Line[], start: number, tallest: number): { cells: Cell[]; end: number } {
  const cells: Cell[] = [];
  let end = start;
  for (; end < lines.length && !lines[end].table; end++) {
    const { spans, y, size } = lines[end];
    const last = cells.at(-1);
    let fresh = spans;
    if (last) {
      const [span] = spans;
      const { top, bottom } = cells[0];
      const reach = (tallest * LINE_PITCH * size) / 2;
      const isBelow = y < last.bottom && last.bottom - y < LINE_PITCH * size && overlaps(span, last);
      const isBeside = span.left > last.right && y < top + reach && y > bottom - size;
      if (Math.abs(size - lines[start].size) > 0.1 * size) break;
      if (isBelow && last.texts.length < tallest && span.left > (cells.at(-2)?.right ?? Number.NEGATIVE_INFINITY)) {
        last.texts.push(span.text);
        Object.assign(last, {
          bottom: y,
          left: Math.min(last.left, span.left),
          right: Math.max(last.right, span.right),
        });
        fresh = spans.slice(1);
      } else if (!isBeside) break;
    }
    for (const { text, left, right } of fresh) cells.push({ texts: [text], left, right, top: y, bottom: y });
  }
  return { cells, end };
}

/** Whether cells are level at their tops, middles or bottoms. */
function areLevel(cells: Cell[], size: number): boolean {
  const level = (height: (cell: Cell) => number) =>
    cells.every((cell) => Math.abs(height(cell) - height(cells[0])) < 0.3 * size);
  if (level(({ top }) => top) || level(({ top, bottom }) => (top + bottom) / 2)) return true;
  // A title just above a row looks like the first line of its first cell.
  const [[, second], ...others] = cells.map(({ texts }) => texts);
  const isWrapped = !second || startsInLowerCase(second) || others.some(({ length }) => length > 1);
  return isWrapped && level(({ bottom }) => bottom);
}

function isHeader(cells: Cell[], line: Line): boolean {
  if (cells.length < 2 || cells.length > MAX_COLUMNS) return false;
  if (BULLET.test(line.text) || LABEL.test(cells[0].texts[0]) || LABELLED.test(cells[0].texts[0])) return false;
  if (cells.length === 2 && /^\d{1,2}$/.test(cells[0].texts[0])) return false;
  const isProse = ({ texts }: Cell) => texts.join(' ').split(' ').length > 8;
  return areLevel(cells, line.size) && !cells.some(isProse);
}

function nearest(cell: Extent, columns: Extent[]): number {
  const distances = columns.map((column) => Math.abs(middle(column) - middle(cell)));
  return distances.indexOf(Math.min(...distances));
}

/** Each cell's column, or null if they do not lie one under each. */
function placesOf(cells: Cell[], columns: Extent[]): number[] | null {
  const places = cells.map((cell, i) => {
    const over = columns.filter((column) => overlaps(cell, column));
    if (over.length > 0) return over.length > 1 ? -1 : columns.indexOf(over[0]);
    return cells.length === columns.length ? i : nearest(cell, columns);
  });
  return places.every((place, i) => place > (places[i - 1] ?? -1)) ? places : null;
}

/** A row's first line, and the lines of text in each of its cells. */
export interface SpacedRow {
  line: Line;
  cells: string[][];
  isSection?: boolean;
}

interface SpacedTable {
  rows: SpacedRow[];
  columns: Extent[];
  /** The line after it. */
  end: number;
}

/** Whether `lines[at]` is a short line within the table: the next row has all its columns, and is no new header. */
function liesBetweenRows(lines: Line[], at: number, columns: Extent[]): boolean {
  const { text, size } = lines[at];
  if (text.split(' ').length > 8 || endsSentence(text.replace(/:$/, '')) || !(size < 1.2 * lines[at + 1]?.size))
    return false;
  const { cells } = rowAt(lines, at + 1, TALLEST.body);
  return (
    cells.length === columns.length &&
    placesOf(cells, columns) !== null &&
    cells.some(({ texts }) => holdsValue(texts[0]))
  );
}

function plainTableAt(lines: Line[], start: number): SpacedTable | null {
  let { cells: above, end } = rowAt(lines, start, TALLEST.header);
  if (!isHeader(above, lines[start])) return null;
  const columns: Extent[] = above.map(({ left, right }) => ({ left, right }));
  const rows: SpacedRow[] = [{ line: lines[start], cells: above.map(({ texts }) => texts) }];
  // The stretched spaces of justified prose line up now and then, but not widely, nor for long.
  const gutter = () => Math.min(...columns.slice(1).map(({ left }, i) => left - columns[i].right)) / lines[start].size;
  while (end < lines.length && !lines[end].table) {
    const { size, text, y } = lines[end];
    let row = rowAt(lines, end, TALLEST.body);
    // A lone cell may have run on into the row below it. The lines of one cell lie closer than rows do.
    const drop = Math.min(...above.map(({ bottom }) => bottom)) - y;
    const standsAlone =
      y - lines[end + 1]?.y > 0.9 * drop && drop > 1.35 * size && liesBetweenRows(lines, end, columns);
    if (row.cells.length < 2 || standsAlone || !areLevel(row.cells, size)) {
      const single = rowAt(lines, end, 1);
      const isLone = row.cells.length < 2 || standsAlone || leftOf(lines[end]) > columns[0].right;
      if (single.cells.length < 2 && isLone) row = single;
    }
    const { cells } = row;
    const hasCorner = rows.length === 1 && cells.length === columns.length + 1 && cells[0].right < columns[0].left;
    if (hasCorner) {
      columns.unshift({ left: cells[0].left, right: cells[0].right });
      rows[0].cells.unshift([]);
    }
    const places = placesOf(cells, columns);
    if (cells.length === 1 && !startsInLowerCase(text) && !places?.[0] && liesBetweenRows(lines, end, columns)) {
      // A table with sections opens with one. In any other, such a line is a note on the row above.
      if (rows.length === 1 || rows[1].isSection) rows.push({ line: lines[end], cells: [[text]], isSection: true });
      else rows[rows.length - 1].cells[columns.length] = [text];
      [above, end] = [cells, end + 1];
      continue;
    }
    if (!places) break;
    // Some programs draw a table a line at a time, and then the rest of a cell looks like a row with gaps.
    const isRest =
      cells.length === 1
        ? places[0] > 0 || startsInLowerCase(text)
        : cells.some(({ texts }) => startsInLowerCase(texts[0]));
    const hasGaps = cells.length < columns.length && (places[0] > 0 || cells.length <= columns.length / 2);
    if (isRest && hasGaps && drop > 0 && drop < 1.35 * size) {
      for (const [i, place] of places.entries()) rows[rows.length - 1].cells[place].push(...cells[i].texts);
    } else if (cells.length > 1) {
      rows.push({ line: lines[end], cells: columns.map((_, column) => cells[places.indexOf(column)]?.texts ?? []) });
    } else break;
    for (const [i, { left, right }] of cells.entries()) {
      const column = columns[places[i]];
      Object.assign(column, { left: Math.min(column.left, left), right: Math.max(column.right, right) });
    }
    if (rows.length <= 3 && gutter() < NARROW_GAP) return null;
    [above, end] = [cells, row.end];
  }
  return rows.length > (gutter() > CELL_GAP ? 1 : 2) ? { rows, columns, end } : null;
}

/** The table with no borders that starts at `lines[start]`. Where its columns' names recur, labels above group them. */
export function tableAt(lines: Line[], start: number): SpacedTable | null {
  const { cells, end } = rowAt(lines, start, 1);
  const next =
    cells.length > 1 && lines[start].y - lines[end]?.y < 3 * lines[start].size ? rowAt(lines, end, 1).cells : [];
  const names = next.map(({ texts }) => texts[0]);
  const recur = names.length > cells.length && new Set(names).size < names.length && !names.some(holdsValue);
  const table = recur && plainTableAt(lines, end);
  if (!table) return plainTableAt(lines, start);
  const labels = table.columns.map((): string[] => []);
  for (const cell of cells) labels[nearest(cell, table.columns)].push(...cell.texts);
  return { ...table, rows: [{ line: lines[start], cells: labels }, ...table.rows] };
}
