/** The Matrix Market text format of NIST. A row is a target, a column is a source, and both count from 1. */
import { InputError } from '@brain/compute';
import { MAX_CELLS } from './activity.ts';
import { collect, type StoredSynapses } from './stored.ts';
import type { Synapses } from './synapses.ts';

/** A string in V8 holds 2²⁹ − 24 characters. */
const MAX_TEXT_LENGTH = 500_000_000;
const LINES_PER_CHUNK = 4096;

/** Nine digits always give the same float32 back, and six look better where they do. */
function formatWeight(weight: number): string {
  const short = Number(weight.toPrecision(6));
  return Math.fround(short) === weight ? String(short) : weight.toPrecision(9);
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
  /^\s*%%?MatrixMarket[ \t]+matrix[ \t]+(coordinate|array)[ \t]+(real|double|integer|pattern)[ \t]+(general|symmetric|skew-symmetric)\b/i;

/** The lines of a file that are neither empty nor comments, each as numbers. */
class NumberLines {
  private readonly text: string;
  private readonly pattern = /([^\r\n]*)(?:\r\n?|\n|$)/y;
  private line = 0;

  constructor(text: string) {
    this.text = text;
  }

  /** The next line's fields, or nothing at the end of the file. */
  fields(): string[] | undefined {
    while (this.pattern.lastIndex < this.text.length) {
      const line = this.pattern.exec(this.text)?.[1].trim();
      this.line++;
      if (line && line[0] !== '%') return line.split(/\s+/);
    }
    return undefined;
  }

  numbers(count: number, meaning: string): number[] {
    const fields = this.fields();
    if (fields === undefined) throw this.error(`the file ends where ${meaning} should follow`);
    // Fortran writes 1.5D+02.
    const numbers = fields.map((field) => Number(field) || Number(field.replace(/d/i, 'e')));
    if (numbers.length === count && numbers.every((value) => Number.isFinite(Math.fround(value)))) return numbers;
    throw this.error(`expected ${meaning}, got ${JSON.stringify(fields.join(' ').slice(0, 80))}`);
  }

  whole(meaning: string, value: number, least: number, most: number): number {
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw this.error(`expected ${meaning} from ${least} to ${most}, got ${value}`);
  }

  error(message: string): InputError {
    return new InputError(`Matrix Market, line ${this.line}: ${message}`);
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

  const entries = { rows: [] as number[], columns: [] as number[], weights: [] as number[] };
  const add = (row: number, column: number, weight: number) => {
    entries.rows.push(row);
    entries.columns.push(column);
    entries.weights.push(weight);
  };
  if (isList) {
    for (let left = lines.whole('a number of entries', listed, 0, Number.MAX_SAFE_INTEGER); left > 0; left--) {
      const [row, column, weight = 1] =
        field === 'pattern' ? lines.numbers(2, 'a row and a column') : lines.numbers(3, 'a row, a column and a weight');
      add(lines.whole('a row', row, 1, rows) - 1, lines.whole('a column', column, 1, columns) - 1, weight);
    }
  } else {
    // An array goes column by column. A symmetric one starts each at the diagonal, and a skew one just below it.
    for (let column = 0; column < columns; column++) {
      for (let row = mirror === 0 ? 0 : column + (mirror < 0 ? 1 : 0); row < rows; row++) {
        const [weight] = lines.numbers(1, 'one weight');
        if (weight !== 0) add(row, column, weight);
      }
    }
  }
  if (lines.fields() !== undefined) throw lines.error('there are more entries than the size line declares');

  return collect(columns, rows, (emit) => {
    for (let i = 0; i < entries.weights.length; i++) {
      emit(entries.columns[i], entries.rows[i], entries.weights[i]);
      if (mirror !== 0 && entries.rows[i] !== entries.columns[i])
        emit(entries.rows[i], entries.columns[i], mirror * entries.weights[i]);
    }
  });
}
