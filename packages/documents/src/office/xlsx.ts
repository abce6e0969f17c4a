import type { Block } from '../blocks.ts';
import { unread } from '../errors.ts';
import { tidy } from '../lines.ts';
import { readHtml } from '../markup/html.ts';
import type { Reading } from '../reading.ts';
import { type Cell, gridOf, type Row } from '../tables/grid.ts';
import { readSheet } from '../tables/sheet.ts';
import { Archive, pathsOf } from './archive.ts';
import { graphicsOf } from './graphics.ts';
import { shapesHtml } from './pptx.ts';
import { plainNumber, readNamedSheet } from './sheets.ts';
import { type CellStyle, stringOf, stylesOf } from './xlsx-values.ts';
import { child, type Element, isTrue, within } from './xml.ts';

interface Workbook {
  archive: Archive;
  strings: string[];
  styles: CellStyle[];
}

/** "B7" is row 7 and column 2. */
function addressOf(reference: string): { row: number; column: number } {
  let [column, i] = [0, 0];
  for (; reference[i] >= 'A'; i++) column = 26 * column + (reference.charCodeAt(i) & 31);
  return { row: Number(reference.slice(i)), column };
}

function textOf(cell: Element, { strings, styles }: Workbook): string {
  const { t: type = 'n', s: style = 0 } = cell.attributes;
  const value = child(cell, 'v')?.text ?? '';
  if (type === 'inlineStr') return stringOf(child(cell, 'is'));
  if (value === '') return '';
  if (type === 's') return strings[Number(value)] ?? '';
  if (type === 'b') return isTrue(value) ? 'TRUE' : 'FALSE';
  if (type === 'd') return value.replace(/T00:00:00[.0Z]*$/, '');
  if (type !== 'n' || !Number.isFinite(Number(value))) return tidy(value);
  return styles[Number(style)]?.show(Number(value)) ?? plainNumber('', Number(value));
}

async function readCells(path: string, book: Workbook): Promise<Block[]> {
  const rows: Row[] = [];
  const merges = new Map<number, Map<number, Partial<Cell>>>();
  const unsolved: number[] = [];
  let index = 0;
  await book.archive.xml(path, {
    row({ attributes, children }) {
      index = Number(attributes.r) || index + 1;
      const cells: Cell[] = [];
      let [column, isHeader] = [0, true];
      for (const cell of children) {
        column = addressOf(cell.attributes.r ?? '').column || column + 1;
        const text = textOf(cell, book);
        if (text) {
          cells.push({ text, column });
          isHeader &&= book.styles[Number(cell.attributes.s ?? 0)]?.isBold ?? false;
        } else if (child(cell, 'f') && !(cell.attributes.t === 'str' && child(cell, 'v'))) unsolved.push(index);
      }
      if (cells.length > 0) rows.push({ index, cells, place: { row: index }, isHeader });
    },
    mergeCell({ attributes: { ref = '' } }) {
      const [from, to = from] = ref.split(':').map(addressOf);
      const spans = merges.get(from.row) ?? new Map();
      merges.set(
        from.row,
        spans.set(from.column, { rows: to.row - from.row + 1, columns: to.column - from.column + 1 }),
      );
    },
  });
  for (const { index, cells } of rows)
    if (merges.has(index)) for (const cell of cells) Object.assign(cell, merges.get(index)?.get(cell.column));
  const blocks = readSheet(gridOf(rows));
  if (unsolved.length > 0) {
    const cause = 'the file holds no value for it; open the file in a spreadsheet program and save it';
    blocks.push(
      unread(unsolved.length > 1 ? `Each of ${unsolved.length} formulas` : 'A formula', cause, { row: unsolved[0] }),
    );
  }
  return blocks;
}

/** The notes, text boxes, charts and pictures that lie over a sheet. */
async function readOverlays(path: string, archive: Archive): Promise<Block[]> {
  const relations = await archive.relations(path);
  const notes = within(await archive.optional(pathsOf(relations, 'comments')[0]), 'comment').map((note): Block => {
    const { ref = '' } = note.attributes;
    return { type: 'paragraph', text: `Comment on ${ref}: ${stringOf(note)}`, row: addressOf(ref).row };
  });
  const [drawing] = pathsOf(relations, 'drawing');
  if (!drawing) return notes;
  const graphics = await graphicsOf(archive, await archive.relations(drawing));
  return notes.concat(readHtml(shapesHtml(await archive.optional(drawing), graphics)));
}

export async function readXlsx(bytes: Uint8Array, { budget }: Reading): Promise<Block[]> {
  const archive = new Archive(bytes, budget, 'an XLSX file');
  const { root, relations } = await archive.main();
  const { children } = archive.expect(child(root, 'sheets'));
  const strings: string[] = [];
  await archive.optional(pathsOf(relations, 'sharedStrings')[0], { si: (item) => strings.push(stringOf(item)) });
  const is1904 = isTrue(child(root, 'workbookPr')?.attributes.date1904);
  const styles = stylesOf(await archive.optional(pathsOf(relations, 'styles')[0]), is1904);
  const sheets: Block[][] = [];
  for (const {
    attributes: { id, name = '', state = 'visible' },
  } of children) {
    const path = relations.get(id)?.path ?? '';
    const read = async () =>
      (await readCells(path, { archive, strings, styles })).concat(await readOverlays(path, archive));
    sheets.push(await readNamedSheet(name, state !== 'visible', read));
  }
  return sheets.flat();
}
