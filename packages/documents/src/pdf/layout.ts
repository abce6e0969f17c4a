import type { Block } from '../blocks.ts';
import { BULLET, endsSentence, numberOf, startsInLowerCase, unwrap } from '../lines.ts';
import { commonest } from '../tables/kinds.ts';
import { couldBeHeading } from '../titles.ts';
import { dehyphenate, type IsWord, joined, wordsIn } from './hyphens.ts';
import { CELL_GAP, type Line, leftOf, rightOf, withCells } from './lines.ts';
import { HEADING_SIZE, withoutFootnotes, withoutFurniture } from './margins.ts';
import { readTableAt } from './rows.ts';
import { tableAt } from './tables.ts';

export interface Page {
  lines: Line[];
  /** What lies over the page, and what of it could not be read. */
  notes: Block[];
  gaps: Block[];
  /** Why its text cannot be taken from the file. */
  needsOcr?: string | false;
}

/** As a multiple of the usual distance between lines. */
const PARAGRAPH_GAP = 1.25;
/** In units of the font's size: double spacing, and the narrowest column of prose. */
const WIDEST_LEADING = 2.5;
const NARROWEST = 12;

const LETTERED = /^\(?(?:[a-z]|[ivx]{2,4})[.)] /;

/** What is usual in a document. */
interface Style {
  size: number;
  font: string;
  /** The distance between lines, in units of their size. */
  leading: number;
  /** Every size in use, the largest first. */
  sizes: number[];
  isWord: IsWord;
}

const rounded = (length: number) => Math.round(2 * length) / 2;
const widthOf = (line: Line | undefined) => (line ? rightOf(line) - leftOf(line) : 0);

function styleOf(lines: Line[], size: number): Style {
  const gaps = lines.slice(1).map((line, i) => rounded(lines[i].y - line.y));
  const leading = commonest(gaps.filter((gap) => gap > 0.8 * size).map((gap) => [gap, gap ** -2])) ?? size;
  return {
    size,
    font: commonest(lines.map(({ font, text }) => [font, font ? text.length : 0])) ?? '',
    leading: Math.min(leading / size, WIDEST_LEADING),
    sizes: [...new Set(lines.map((line) => rounded(line.size)))].sort((a, b) => b - a),
    isWord: wordsIn(lines.flatMap(withCells).map(({ text }) => text)),
  };
}

/** Whether `lines[i]` goes on with the paragraph of the line before. */
function continues(lines: Line[], i: number, style: Style): boolean {
  const [before, line] = [lines[i - 1], lines[i]];
  if (line.table || Math.abs(line.size - before.size) > 0.1 * style.size) return false;
  if (LETTERED.test(line.text) && /([.:;]|; and|; or)$/.test(before.text)) return false;
  if (startsInLowerCase(line.text) && !endsSentence(before.text)) return true;
  const drop = before.y - line.y;
  const wasFull = widthOf(before) > 0.7 * Math.max(widthOf(line), widthOf(lines[i - 2]), NARROWEST * line.size);
  const isJustified = Math.abs(rightOf(before) - rightOf(line)) < 1 && !endsSentence(before.text);
  const hasCells = line.spans.some(({ left }, at) => left - line.spans[at - 1]?.right > CELL_GAP * line.size);
  // A sentence may break just before a number and its full stop.
  const isNumber = /^\d/.test(line.text) && wasFull && /\p{Ll}$/u.test(before.text) && before.font === line.font;
  if (BULLET.test(line.text) && !(isNumber && isUnlisted(lines, i))) return false;
  if ((hasCells && !(isJustified && before.spans.length !== line.spans.length)) || tableAt(lines, i)) return false;
  // Going up means a new column or a new page.
  if (drop <= 0) return wasFull && !endsSentence(before.text);
  if (standsOut(before, style) && line.font !== before.font && !wasFull) return false;
  return drop <= PARAGRAPH_GAP * style.leading * line.size;
}

/** Whether no line nearby has the number before or after the one that opens `lines[i]`. */
function isUnlisted(lines: Line[], i: number): boolean {
  const opening = ({ text }: Line) => (BULLET.test(text) ? Number.parseInt(text, 10) : Number.NaN);
  return !lines.slice(Math.max(0, i - 20), i + 20).some((line) => Math.abs(opening(line) - opening(lines[i])) === 1);
}

/** A line that is wholly in another font, such as bold, and reads as a heading. */
const standsOut = (line: Line, { font, size }: Style) =>
  line.font !== '' && line.font !== font && line.size > 0.95 * size && couldBeHeading(line.text);

function readParagraph(lines: Line[], next: Line | undefined, style: Style): Block[] {
  const [first] = lines;
  const { page } = first;
  const texts = dehyphenate(
    lines.map(({ text }) => text),
    style.isWord,
  );
  const size = rounded(first.size);
  const isLarge = size >= HEADING_SIZE * style.size && texts.length <= 3 && !joined(texts).endsWith('.');
  if (isLarge || (lines.length === 1 && standsOut(first, style) && next && next.font !== first.font)) {
    return [{ type: 'heading', level: Math.min(6, style.sizes.indexOf(size) + 1), text: joined(texts), page }];
  }
  const [marker = ''] = BULLET.exec(texts[0]) ?? LETTERED.exec(texts[0]) ?? [];
  const type = marker ? 'item' : 'paragraph';
  texts[0] = texts[0].slice(marker.length);
  const hangs = type === 'item' && lines.slice(1).every((line) => leftOf(line) > leftOf(first) + 1);
  return (hangs ? [{ text: joined(texts), at: 0 }] : unwrap(texts)).map(({ text, at }) => ({
    type,
    text,
    ...(at === 0 && numberOf(marker)),
    page: lines[at].page,
  }));
}

function* blocksOf(lines: Line[], style: Style): Generator<Block> {
  // A browser draws bullets as shapes, so what is indented under a colon is a list too.
  let listsPast = Number.POSITIVE_INFINITY;
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const table = readTableAt(lines, start, style.isWord);
    if (table) {
      yield* table.blocks;
      end = table.end;
    } else {
      for (end = start + 1; end < lines.length && continues(lines, end, style); ) end++;
      const paragraph = lines.slice(start, end);
      const isListed = paragraph.every((line) => leftOf(line) > listsPast);
      for (const block of readParagraph(paragraph, lines[end], style)) {
        yield isListed && block.type === 'paragraph' ? { ...block, type: 'item' } : block;
      }
      const last = lines[end - 1];
      if (!isListed) listsPast = last.text.endsWith(':') ? leftOf(last) + last.size : Number.POSITIVE_INFINITY;
    }
    yield* blocksOf(
      lines.slice(start, end).flatMap(({ asides }) => asides ?? []),
      style,
    );
  }
}

/** The size of most of the text, or a usual one where there is none. */
export const bodySizeOf = (pages: Page[]) =>
  commonest(
    pages.flatMap(({ lines }) => lines.flatMap(withCells)).map(({ size, text }) => [rounded(size), text.length]),
  ) ?? 10;

/** A page has no paragraphs, headings or tables, so they are found from sizes and gaps. */
export function readLayout(pages: Page[]): Block[] {
  for (const [i, { lines }] of pages.entries()) {
    for (const line of lines.flatMap((line) => [line, ...(line.asides ?? [])])) line.page = i + 1;
  }
  const size = bodySizeOf(pages);
  const lines = withoutFurniture(
    pages.map(({ lines }) => lines),
    size,
  ).flatMap((page) => withoutFootnotes(page, size));
  const blocks: Block[] = [];
  let done = 0;
  const finishPages = (count: number) => {
    for (; done < count; done++) for (const block of pages[done].notes.concat(pages[done].gaps)) blocks.push(block);
  };
  for (const block of blocksOf(lines, styleOf(lines, size))) {
    finishPages((block.page ?? 1) - 1);
    blocks.push(block);
  }
  finishPages(pages.length);
  return blocks;
}
