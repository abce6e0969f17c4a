import { builtInVectors } from '@brain/text';
import type { Block } from '../blocks.ts';
import { BULLET, endsSentence, startsInLowerCase, tidy, unwrap } from '../lines.ts';
import { readTable } from '../table.ts';
import { couldBeHeading } from '../titles.ts';
import { CELL_GAP, commonest, type Line, leftOf, rightOf } from './lines.ts';
import { HEADING_SIZE, withoutFootnotes, withoutFurniture } from './margins.ts';
import { tableAt } from './tables.ts';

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
  isWord: (word: string) => boolean;
}

const rounded = (length: number) => Math.round(2 * length) / 2;
const widthOf = (line: Line | undefined) => (line ? rightOf(line) - leftOf(line) : 0);

function styleOf(lines: Line[], size: number): Style {
  const gaps = lines.slice(1).map((line, i) => rounded(lines[i].y - line.y));
  const leading = commonest(gaps.filter((gap) => gap > 0.8 * size).map((gap) => [gap, gap ** -2])) ?? size;
  // The pieces of a broken word stand first and last on their lines, and are no evidence of being words.
  const used = new Set<string>();
  for (const { text } of lines) {
    const words = text.toLowerCase().match(/\p{L}+(?:-\p{L}+)?/gu) ?? [];
    for (const word of words.slice(1, -1)) used.add(word);
  }
  const vectors = builtInVectors();
  return {
    size,
    font: commonest(lines.map(({ font, text }) => [font, font ? text.length : 0])) ?? '',
    leading: Math.min(leading / size, WIDEST_LEADING),
    sizes: [...new Set(lines.map((line) => rounded(line.size)))].sort((a, b) => b - a),
    isWord: (word) => used.has(word.toLowerCase()) || (!word.includes('-') && vectors.has(word)),
  };
}

/** Rejoins words that were broken at a line's end. The hyphen stays in "state-run", and goes from "psy-chology". */
function dehyphenate(texts: string[], isWord: (word: string) => boolean): string[] {
  const whole = [...texts];
  for (let i = 1; i < whole.length; i++) {
    const head = /(\p{L}+)[-‐]$/u.exec(whole[i - 1].slice(-40))?.[1];
    const [rest, tail] = /^(\p{Ll}+)\S*/u.exec(whole[i]) ?? [];
    if (!head || !rest) continue;
    const compound = isWord(`${head}-${tail}`) || (!isWord(head + tail) && isWord(head) && isWord(tail));
    whole[i - 1] = whole[i - 1].slice(0, -1) + (compound ? '-' : '') + rest;
    whole[i] = whole[i].slice(rest.length);
  }
  return whole.filter(Boolean);
}

/** Whether `lines[i]` goes on with the paragraph of the line before. */
function continues(lines: Line[], i: number, style: Style): boolean {
  const [before, line] = [lines[i - 1], lines[i]];
  if (Math.abs(line.size - before.size) > 0.1 * style.size) return false;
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
  const numberOf = ({ text }: Line) => (BULLET.test(text) ? Number.parseInt(text, 10) : Number.NaN);
  return !lines.slice(Math.max(0, i - 20), i + 20).some((line) => Math.abs(numberOf(line) - numberOf(lines[i])) === 1);
}

/** A line that is wholly in another font, such as bold, and reads as a heading. */
const standsOut = (line: Line, { font, size }: Style) =>
  line.font !== '' && line.font !== font && line.size > 0.95 * size && couldBeHeading(line.text);

function readParagraph(lines: Line[], next: Line | undefined, style: Style): Block[] {
  const [first] = lines;
  const texts = dehyphenate(
    lines.map(({ text }) => text),
    style.isWord,
  );
  const size = rounded(first.size);
  const isLarge = size >= HEADING_SIZE * style.size && texts.length <= 3 && !texts[texts.length - 1].endsWith('.');
  if (isLarge || (lines.length === 1 && standsOut(first, style) && next && next.font !== first.font)) {
    return [{ type: 'heading', level: Math.min(6, style.sizes.indexOf(size) + 1), text: texts.join(' ') }];
  }
  const [marker = ''] = BULLET.exec(texts[0]) ?? LETTERED.exec(texts[0]) ?? [];
  const type = marker ? 'item' : 'paragraph';
  texts[0] = texts[0].slice(marker.length);
  const hangs = type === 'item' && lines.slice(1).every((line) => leftOf(line) > leftOf(first) + 1);
  return (hangs ? [joined(texts)] : unwrap(texts)).map((text) => ({ type, text }));
}

const joined = (texts: string[]) =>
  tidy(texts.map((text) => (/\S[-–—]$/.test(text.slice(-2)) ? text : `${text} `)).join(''));

function* blocksOf(lines: Line[], style: Style): Generator<Block> {
  // A browser draws bullets as shapes, so what is indented under a colon is a list too.
  let listsPast = Number.POSITIVE_INFINITY;
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const table = tableAt(lines, start);
    if (table) {
      const [header, ...rows] = table.grid.map((row) => row.map((texts) => joined(dehyphenate(texts, style.isWord))));
      yield* readTable(rows, header);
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

/** A PDF has no paragraphs, headings or tables, so they are found from sizes and gaps. */
export function readLayout(pages: Line[][]): Block[] {
  const size = commonest(pages.flat().map((line) => [rounded(line.size), line.text.length])) ?? 0;
  const lines = withoutFurniture(pages, size).flatMap((page) => withoutFootnotes(page, size));
  return [...blocksOf(lines, styleOf(lines, size))];
}
