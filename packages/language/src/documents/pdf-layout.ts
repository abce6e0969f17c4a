import { builtInVectors } from '../meaning/index.ts';
import type { Block } from '../types.ts';
import { BULLET, endsSentence, startsInLowerCase, tidy, unwrap } from './lines.ts';
import { readTable } from './table.ts';

export interface Line {
  y: number;
  size: number;
  /** Stretches of text with wide gaps between them. */
  cells: { text: string; left: number; right: number }[];
}

/** Multiples of the body text's size, and of its usual distance between lines. */
const HEADING_SIZE = 1.15;
const PARAGRAPH_GAP = 1.25;

const textOf = (line: Line) => tidy(line.cells.map((cell) => cell.text).join(' '));
const rounded = (length: number) => Math.round(2 * length) / 2;

function commonest(weighted: [value: number, weight: number][]): number | undefined {
  const totals = new Map<number, number>();
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** Drops page numbers and running titles, which would land in the middle of a sentence that crosses a page. */
function withoutFurniture(pages: Line[][], bodySize: number): Line[] {
  const key = (line: Line) => `${Math.round(line.y)} ${textOf(line).replace(/\d+/g, '#')}`;
  const inMargin = (line: Line, page: Line[]) =>
    line.size < 0.9 * bodySize || page.every((other) => other === line || Math.abs(line.y - other.y) > 1.8 * bodySize);
  const edges = pages.flatMap((page) => {
    const down = page.toSorted((a, b) => b.y - a.y);
    const ends = new Set([...down.slice(0, 2), ...down.slice(-2)]);
    return [...ends].filter((line) => line.size < HEADING_SIZE * bodySize && inMargin(line, page));
  });
  const repeats = new Map<string, number>();
  for (const line of edges) repeats.set(key(line), (repeats.get(key(line)) ?? 0) + 1);
  const isFurniture = (line: Line) =>
    /^(page )?\d+( ?(of|\/) ?\d+)?$/i.test(textOf(line)) ||
    ((repeats.get(key(line)) ?? 0) >= Math.min(3, Math.max(2, pages.length)) && !endsSentence(textOf(line)));
  const furniture = new Set(edges.filter(isFurniture));
  return pages.flat().filter((line) => !furniture.has(line));
}

/** The table whose header is `lines[start]`, as the rows below it whose cells each lie under one column. */
function tableAt(lines: Line[], start: number): { grid: string[][]; end: number } | null {
  const columns = lines[start].cells;
  if (columns.length < 2 || BULLET.test(textOf(lines[start]))) return null;
  const columnOf = ({ left, right }: Line['cells'][number]) => {
    const over = columns.filter((column) => column.left < right && left < column.right);
    const distance = (column: Line['cells'][number]) => Math.abs(column.left + column.right - left - right);
    return over.length > 1 ? -1 : columns.indexOf(over[0] ?? columns.toSorted((a, b) => distance(a) - distance(b))[0]);
  };
  const grid = [columns.map((cell) => cell.text)];
  let end = start + 1;
  for (; end < lines.length; end++) {
    const places = lines[end].cells.map(columnOf);
    if (places.length < 2 || places.some((place, i) => place <= (places[i - 1] ?? -1))) break;
    grid.push(columns.map((_, column) => lines[end].cells[places.indexOf(column)]?.text ?? ''));
  }
  return grid.length > 1 ? { grid, end } : null;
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

/** A PDF has no paragraphs, headings or tables, so they are found from sizes and gaps. */
export function readLayout(pages: Line[][]): Block[] {
  const bodySize = commonest(pages.flat().map((line) => [rounded(line.size), textOf(line).length])) ?? 0;
  const lines = withoutFurniture(pages, bodySize);
  const gaps = lines.slice(1).map((line, i) => rounded(lines[i].y - line.y));
  const leading = commonest(gaps.filter((gap) => gap > 0.8 * bodySize).map((gap) => [gap, gap ** -2])) ?? bodySize;
  const headingSizes = [...new Set(lines.map((line) => rounded(line.size)))].sort((a, b) => b - a);
  // The pieces of a broken word stand first and last on their lines, and are no evidence of being words.
  const used = new Set(
    lines.flatMap(
      (line) =>
        textOf(line)
          .toLowerCase()
          .match(/\p{L}+(?:-\p{L}+)?/gu)
          ?.slice(1, -1) ?? [],
    ),
  );
  const vectors = builtInVectors();
  const isWord = (word: string) => used.has(word.toLowerCase()) || (!word.includes('-') && vectors.has(word));

  const continues = (i: number): boolean => {
    const [before, after] = [textOf(lines[i - 1]), textOf(lines[i])];
    if (Math.abs(lines[i].size - lines[i - 1].size) > 0.1 * bodySize) return false;
    if (startsInLowerCase(after) && !endsSentence(before)) return true;
    if (BULLET.test(after) || lines[i].cells.length > 1) return false;
    // Going up means a new column or a new page.
    if (gaps[i - 1] <= 0) return !endsSentence(before);
    return gaps[i - 1] <= (PARAGRAPH_GAP * leading * lines[i].size) / bodySize;
  };

  const blocks: Block[] = [];
  for (let start = 0, end = 0; start < lines.length; start = end) {
    const table = tableAt(lines, start);
    if (table) {
      for (const row of readTable(table.grid.slice(1), table.grid[0])) blocks.push(row);
      end = table.end;
      continue;
    }
    for (end = start + 1; end < lines.length && continues(end); ) end++;
    const texts = dehyphenate(lines.slice(start, end).map(textOf), isWord);
    const size = rounded(lines[start].size);
    if (size >= HEADING_SIZE * bodySize && texts.length <= 3 && !texts[texts.length - 1].endsWith('.')) {
      blocks.push({ type: 'heading', level: Math.min(6, headingSizes.indexOf(size) + 1), text: texts.join(' ') });
      continue;
    }
    const type = BULLET.test(texts[0]) ? 'item' : 'paragraph';
    texts[0] = texts[0].replace(BULLET, '');
    for (const text of unwrap(texts)) blocks.push({ type, text });
  }
  return blocks;
}
