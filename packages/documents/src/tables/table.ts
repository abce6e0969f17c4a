import type { Block, Place } from '../blocks.ts';
import { endsSentence } from '../lines.ts';
import { filled, type GridRow, usedColumns, withColumns } from './grid.ts';
import { findHeader, SAMPLE_ROWS } from './header.ts';
import { holdsValue, isValue, kindOf } from './kinds.ts';

const LONGEST_LABEL = 60;

export function labelled(label: string, value: string, place: Place): Block {
  const text = label && value ? `${label.replace(/ ?:$/, '')}: ${value}` : label || value;
  return { type: 'paragraph', text, ...place };
}

/** A row that is no part of a table's body, such as a title or a note. */
function paragraphOf(row: GridRow): Block {
  const texts = filled(row).filter((text, i, all) => text !== all[i - 1]);
  const isPair =
    texts.length === 2 &&
    row.texts[row.texts.indexOf(texts[0]) + 1] === texts[1] &&
    texts[0].length <= LONGEST_LABEL &&
    !holdsValue(texts[0]);
  return isPair ? labelled(texts[0], texts[1], row.place) : { type: 'paragraph', text: texts.join(', '), ...row.place };
}

const isLone = (row: GridRow) => row.isBanner || (row.texts.length > 1 && row.texts.findLastIndex(Boolean) === 0);

/** Whether every other column holds labels with their colons, as on a printed form. */
const hasColons = (rows: GridRow[]) =>
  rows[0].texts.length > 1 &&
  rows.every((row) => isLone(row) || row.texts.every((text, i) => i % 2 === 1 || text === '' || text.endsWith(':'))) &&
  rows.some((row) => !isLone(row) && row.texts[0] !== '');

/** Whether two columns with no header are labels beside values. A list of like things has one sort of value. */
function isForm(rows: GridRow[]): boolean {
  if (rows[0].texts.length !== 2 || rows.some(({ texts }) => texts[0].length > LONGEST_LABEL)) return false;
  const kinds = (column: number) => rows.slice(0, SAMPLE_ROWS).map(({ texts }) => kindOf(texts[column]));
  const [labels, values] = [kinds(0), new Set(kinds(1).map((kind) => kind.replace('year', 'amount ')))];
  values.delete('');
  const areWords = !labels.some(isValue) && labels.filter((kind) => kind === 'name').length < labels.length / 2;
  const areDistinct = new Set(rows.map(({ texts }) => texts[0])).size === rows.length;
  return areWords && areDistinct && (values.size > 1 || ![...values].some(isValue));
}

/**
 * The rows that name the part of the table below them. A row with only its first cell filled may as well be a record
 * with gaps, so unless it spans or is bold, such rows must divide the whole body.
 */
function sectionsOf(body: GridRow[]): Set<GridRow> {
  const heads = (row: GridRow, i: number) =>
    isLone(row) && !endsSentence(row.texts[0].replace(/:$/, '')) && i < body.length - 1 && !isLone(body[i + 1]);
  const found = body.filter(heads);
  const divides =
    found.length > 1 &&
    found[0] === body[0] &&
    found.length === body.filter(isLone).length &&
    !found.some(({ texts }) => holdsValue(texts[0]) && kindOf(texts[0]) !== 'year') &&
    (body[0].texts.length > 2 || body.length >= 3 * found.length);
  return new Set(found.filter((row) => divides || row.isBanner || row.isHeader));
}

function readBody(rows: GridRow[], names: string[]): Block[] {
  const lastFull = rows.findLastIndex((row) => !isLone(row));
  const firstNote = rows.findIndex(
    (row, i) => i > lastFull && (row.isBanner || row.followsGap || endsSentence(row.texts[0])),
  );
  const body = firstNote < 0 ? rows : rows.slice(0, firstNote);
  const sections = sectionsOf(body);
  const header = sections.size > 0 ? ['Section', ...names] : names;
  let section = '';
  return rows.flatMap((row, i): Block | [] => {
    if (sections.has(row)) {
      section = row.texts[0].replace(/:$/, '');
      return [];
    }
    if (row.isBanner || i >= body.length) return paragraphOf(row);
    return { type: 'row', header, cells: sections.size > 0 ? [section, ...row.texts] : row.texts, ...row.place };
  });
}

/**
 * One table as rows that each carry its header, or as "Label: value" paragraphs if it is a form. `headerRows` is 0 or 1
 * where the file settles that.
 */
export function readTable(grid: GridRow[], headerRows?: number): Block[] {
  const rows = withColumns(grid, usedColumns(grid));
  if (rows.length === 0) return [];
  if (hasColons(rows)) {
    return rows.flatMap(({ texts, place }) =>
      texts.flatMap((label, i) => (i % 2 === 0 && (label || texts[i + 1]) ? labelled(label, texts[i + 1], place) : [])),
    );
  }
  const isProse =
    rows[0].texts.length === 1 &&
    (rows[0].isBanner || rows[0].texts[0].length > LONGEST_LABEL || endsSentence(rows[0].texts[0]));
  const { start, end, names } =
    headerRows === undefined ? findHeader(rows) : { start: 0, end: headerRows, names: rows[headerRows - 1]?.texts };
  if (isProse || rows.length <= start + 1) return rows.map(paragraphOf);

  // A long table repeats its header on each page.
  const header = rows.slice(start, end);
  const body = rows
    .slice(end)
    .filter((row) => !header.some(({ texts }) => texts.every((text, i) => text === row.texts[i])));
  const blocks = readBody(body, names ?? rows[0].texts.map(() => ''));
  if (!blocks.some(({ type }) => type === 'row') || (!names && isForm(body))) return rows.map(paragraphOf);
  return rows.slice(0, start).map(paragraphOf).concat(blocks);
}
