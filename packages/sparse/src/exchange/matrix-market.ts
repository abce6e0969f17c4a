/** The Matrix Market text format of NIST. A row is a target, a column is a source, and both count from 1. */
import { InputError } from '@brain/compute';
import { fitsFloat32, MAX_CELLS } from '../activity.ts';
import { collect, type StoredSynapses } from '../storage/stored.ts';
import type { Synapses } from '../storage/synapses.ts';

/** A string in V8 holds 2²⁹ − 24 characters. */
const MAX_TEXT_LENGTH = 500_000_000;
const LINES_PER_CHUNK = 4096;

/** Nine digits always give the same float32 back, and six look better where they do. */
function formatWeight(weight: number): string {
  if (Number.isInteger(weight)) return String(weight);
  // Rounding by arithmetic takes a third of the time of `toPrecision`.
  const scale = 10 ** (5 - Math.floor(Math.log10(Math.abs(weight))));
  const short = Math.round(weight * scale) / scale;
  return String(Math.fround(short) === weight ? short : Math.round(weight * scale * 1000) / (scale * 1000));
}

export function toMatrixMarket(synapses: Synapses): string {
  let text = `%%MatrixMarket matrix coordinate real general\n${synapses.targets} ${synapses.sources} ${synapses.count}\n`;
  const lines: string[] = [];
  synapses.each((weight, source, target) => {
    if (lines.push(`${target + 1} ${source + 1} ${formatWeight(weight)}\n`) < LINES_PER_CHUNK) return;
    text += lines.splice(0).join('');
    if (text.length > MAX_TEXT_LENGTH) {
      throw new InputError(
        `Matrix Market: ${synapses.count} synapses pass the ${MAX_TEXT_LENGTH} characters of one string; use saveSynapses`,
      );
    }
  });
  return text + lines.join('');
}

const BANNER =
  /^\s*%%?MatrixMarket\s+matrix\s+(coordinate|array)\s+(real|double|(?:unsigned-)?integer|pattern)\s+(general|symmetric|skew-symmetric)\b/i;

const [LINE_FEED, RETURN, SPACE, PERCENT, NO_BREAK_SPACE] = [10, 13, 32, 37, 160];
const isGap = (code: number) => code <= SPACE || code === NO_BREAK_SPACE;
const endsLine = (code: number) => code === LINE_FEED || code === RETURN;

/** The lines of a file that are neither empty nor comments, each as numbers. */
class NumberLines {
  private readonly text: string;
  private readonly values = new Float64Array(3);
  /** Where the line in hand starts, and how far it has been read. */
  private start: number;
  private at: number;

  constructor(text: string) {
    this.text = text;
    this.start = this.at = text.indexOf('%');
  }

  /** Moves to the next line of numbers, and says whether there is one. */
  next(): boolean {
    const { text } = this;
    for (let inComment = false; this.at < text.length; this.at++) {
      const code = text.charCodeAt(this.at);
      if (code === PERCENT || endsLine(code)) inComment = code === PERCENT;
      else if (!inComment && !isGap(code)) break;
    }
    this.start = this.at;
    return this.at < text.length;
  }

  /** The next line's `count` numbers, in an array that is reused. */
  numbers(count: number, meaning: string): Float64Array {
    if (!this.next()) throw this.error(`the file ends where ${meaning} should follow`);
    const { text, values } = this;
    let [at, found, fit] = [this.at, 0, true];
    for (; at < text.length && !endsLine(text.charCodeAt(at)); ) {
      const from = at++;
      if (isGap(text.charCodeAt(from))) continue;
      while (at < text.length && !isGap(text.charCodeAt(at))) at++;
      const field = text.slice(from, at);
      // Fortran writes 1.5D+02.
      const value = Number(field) || Number(field.replace(/d/i, 'e'));
      fit &&= fitsFloat32(value);
      values[found++] = value;
    }
    this.at = at;
    if (fit && found === count) return values;
    throw this.error(`expected ${meaning}, got ${JSON.stringify(text.slice(this.start, at).trim().slice(0, 80))}`);
  }

  whole(meaning: string, value: number, least: number, most: number): number {
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw this.error(`expected ${meaning} from ${least} to ${most}, got ${value}`);
  }

  error(message: string): InputError {
    let line = 1;
    for (const _ of this.text.slice(0, this.start).matchAll(/\r\n?|\n/g)) line++;
    return new InputError(`Matrix Market, line ${line}: ${message}`);
  }
}

/** Reads coordinate and array files of real, integer or pattern entries, general, symmetric or skew-symmetric. */
export function fromMatrixMarket(text: string): StoredSynapses {
  if (typeof text !== 'string')
    throw new InputError("Matrix Market: expected the file's text; read it with the encoding 'utf8'");
  const [, layout, field, symmetry] = BANNER.exec(text)?.map((word) => word.toLowerCase()) ?? [];
  if (layout === undefined) {
    const found = JSON.stringify(
      text
        .trimStart()
        .slice(0, 80)
        .split(/[\r\n]/)[0],
    );
    throw new InputError(
      `Matrix Market, line 1: expected "%%MatrixMarket matrix coordinate|array real|integer|pattern general|symmetric|skew-symmetric", got ${found}`,
    );
  }
  const lines = new NumberLines(text);
  const isList = layout === 'coordinate';
  const [rows, columns, listed] = isList
    ? lines.numbers(3, 'the numbers of rows, columns and entries')
    : lines.numbers(2, 'the numbers of rows and columns');
  lines.whole('a number of rows', rows, 0, MAX_CELLS);
  lines.whole('a number of columns', columns, 0, MAX_CELLS);
  const mirror = { general: 0, symmetric: 1 }[symmetry] ?? -1;
  if (mirror !== 0 && rows !== columns)
    throw lines.error(`a ${symmetry} matrix must be square, got ${rows} × ${columns}`);

  const declared = isList ? lines.whole('a number of entries', listed, 0, Number.MAX_SAFE_INTEGER) : rows * columns;
  // An entry takes two characters at least, so a false size line cannot claim more memory than its file.
  const room = Math.min(declared, text.length >>> 1);
  const entries = { rows: new Uint32Array(room), columns: new Uint32Array(room), weights: new Float32Array(room) };
  let count = 0;
  const add = (row: number, column: number, weight: number) => {
    entries.rows[count] = row;
    entries.columns[count] = column;
    entries.weights[count++] = weight;
  };
  if (isList) {
    const isPattern = field === 'pattern';
    while (count < declared) {
      const entry = isPattern
        ? lines.numbers(2, 'a row and a column')
        : lines.numbers(3, 'a row, a column and a weight');
      const row = lines.whole('a row', entry[0], 1, rows);
      add(row - 1, lines.whole('a column', entry[1], 1, columns) - 1, isPattern ? 1 : entry[2]);
    }
  } else {
    // An array goes column by column. A symmetric one starts each at the diagonal, and a skew one just below it.
    for (let column = 0; column < columns; column++) {
      for (let row = mirror === 0 ? 0 : column + (mirror < 0 ? 1 : 0); row < rows; row++) {
        const weight = lines.numbers(1, 'one weight')[0];
        if (weight !== 0) add(row, column, weight);
      }
    }
  }
  if (lines.next()) throw lines.error('there are more entries than the size line declares');

  return collect(columns, rows, (emit) => {
    for (let i = 0; i < count; i++) {
      emit(entries.columns[i], entries.rows[i], entries.weights[i]);
      if (mirror !== 0 && entries.rows[i] !== entries.columns[i])
        emit(entries.rows[i], entries.columns[i], mirror * entries.weights[i]);
    }
  });
}
