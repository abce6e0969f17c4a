import { raised, tidy } from '../lines.ts';

/** Glyphs that PDF.js found side by side. */
export interface Run {
  str: string;
  transform: number[];
  width: number;
  fontName: string;
}

export interface Span {
  text: string;
  left: number;
  right: number;
}

export interface Line {
  text: string;
  y: number;
  size: number;
  /** The font of the whole line, or '' if it has several. */
  font: string;
  /** Stretches of text with more than a space between them. */
  spans: Span[];
  /** Text that the page puts after this line but that does not follow from it, such as footnotes. */
  asides?: Line[];
}

/** Gaps, in units of the font's size: one that parts words, one that may part a table's cells, and one that surely does. */
const WORD_GAP = 0.15;
const SPAN_GAP = 0.7;
export const CELL_GAP = 1.2;

/** TeX draws an accent as a glyph of its own, and then steps back to draw the letter. */
const ACCENTS = '`´ˆ˜¯˘˙¨˚˝ˇ¸';
const COMBINING = '\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327';
/** TeX's bitmap fonts name no characters, so these come as their places in its T1 and TS1 encodings. */
const TEX_CODES: Record<string, string> = {
  '\x10': '“',
  '\x11': '”',
  '\x15': '–',
  '\x16': '—',
  '\x1b': 'ff',
  '\x1c': 'fi',
  '\x1d': 'fl',
  '\x1e': 'ffi',
  '\x1f': 'ffl',
  '\x88': '•',
};

export const leftOf = (line: Line) => line.spans[0].left;
export const rightOf = (line: Line) => line.spans[line.spans.length - 1].right;

export function commonest<Value>(weighted: [value: Value, weight: number][]): Value | undefined {
  const totals = new Map<Value, number>();
  for (const [value, weight] of weighted) totals.set(value, (totals.get(value) ?? 0) + weight);
  return [...totals].sort((a, b) => b[1] - a[1])[0]?.[0];
}

interface Placed extends Span {
  y: number;
  size: number;
  font: string;
  spaced: boolean;
}

function append(span: Span, { text, left, right, size, spaced }: Placed): void {
  const accent = left < span.right - 0.1 * size ? ACCENTS.indexOf(span.text.slice(-1)) : -1;
  if (accent < 0) span.text += (spaced || left - span.right > WORD_GAP * size ? ' ' : '') + text;
  else span.text = span.text.slice(0, -1) + (text[0].replace('ı', 'i') + COMBINING[accent]).normalize() + text.slice(1);
  span.right = right;
}

function lineOf(runs: Placed[]): Line {
  // A bullet, a raised mark or a large initial does not set the size of the line.
  const { y, size, font } = runs.reduce((a, b) => (b.right - b.left > a.right - a.left ? b : a));
  const spans: Span[] = [];
  for (const run of runs) {
    if (run.size < 0.9 * size && run.y > y + 0.15 * size) run.text = raised(run.text);
    const last = spans.at(-1);
    if (last && run.left - last.right <= SPAN_GAP * size) append(last, run);
    else spans.push({ text: run.text, left: run.left, right: run.right });
  }
  const text = tidy(spans.map((span) => span.text).join(' '));
  return { text, y, size, font: runs.every((run) => run.font === font) ? font : '', spans };
}

/** Runs on one baseline, in the file's order, make a line. Places are measured along and across `degrees`. */
function linesAt(runs: Run[], degrees: number): Line[] {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  const lines: Placed[][] = [];
  let spaced = false;
  for (const { str, transform, width, fontName: font } of runs) {
    const text = str.replace(/\p{Cc}/gu, (code) => TEX_CODES[code] ?? '\ufffd');
    if (text.trim() === '') {
      spaced ||= text !== '';
      continue;
    }
    const [, , c, d, e, f] = transform;
    const [left, y, size] = [e * cos + f * sin, f * cos - e * sin, Math.abs(d * cos - c * sin)];
    const run = { text, left, right: left + width, y, size, font, spaced };
    const last = lines.at(-1)?.at(-1);
    // Only a raised or lowered run, which is smaller, may stray far from the baseline.
    const stray = last && Math.abs(last.size - size) > 0.1 * size ? 0.6 * Math.max(size, last.size) : 0.35 * size;
    if (last && Math.abs(last.y - y) <= stray && left > last.left - size) lines[lines.length - 1].push(run);
    else lines.push([run]);
    spaced = false;
  }
  return lines.map(lineOf);
}

/** A page's lines, whichever way up it is. Text that stands across the rest is an aside, and a slanting watermark is dropped. */
export function linesOf(runs: Run[]): Line[] {
  const angles = runs.map(({ transform: [a, b] }) => Math.round((Math.atan2(b, a) * 180) / Math.PI + 360) % 360);
  const main = commonest(runs.map((run, i) => [angles[i], run.str.length])) ?? 0;
  // The lines of a recognised scan are each a little askew.
  const turnedBy = (turn: number) => runs.filter((_, i) => (angles[i] - main - turn + 730) % 360 <= 20);
  const [lines, ...across] = [0, 90, 180, 270].map((turn) => linesAt(turnedBy(turn), main + turn));
  if (lines.length > 0) lines[lines.length - 1].asides = across.flat();
  return lines;
}
