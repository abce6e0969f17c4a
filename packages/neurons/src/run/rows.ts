import { InputError } from '@brain/compute';

/** Where a recorder streams its rows instead of keeping them. */
export interface Sink {
  open(columns: readonly string[]): void;
  /** Whole rows, one after another. The array is reused after the call. */
  write(rows: Float64Array): void;
  close(): void;
}

/** Rows are handed to a sink when this many values wait, and at the end of each advance. */
const FLUSH_VALUES = 1 << 16;

/** Rows of numbers, kept in memory or passed on to a sink. */
export class Rows {
  readonly width: number;
  readonly #sink: Sink | undefined;
  #values = new Float64Array(1024);
  #length = 0;

  constructor(width: number, sink: Sink | undefined) {
    this.width = width;
    this.#sink = sink;
  }

  push(value: number): void {
    if (this.#length === this.#values.length) {
      const larger = new Float64Array(2 * this.#length);
      larger.set(this.#values);
      this.#values = larger;
    }
    this.#values[this.#length++] = value;
    if (this.#sink && this.#length >= FLUSH_VALUES && this.#length % this.width === 0) this.flush();
  }

  flush(): void {
    if (!this.#sink || this.#length === 0) return;
    this.#sink.write(this.#values.subarray(0, this.#length));
    this.#length = 0;
  }

  clear(): void {
    this.#length = 0;
  }

  column(index: number): Float64Array {
    if (this.#sink) throw new InputError('this recorder keeps no rows; leave out "to" and "keep" to read them here');
    const values = this.#values;
    const column = new Float64Array(this.#length / this.width);
    for (let row = 0; row < column.length; row++) column[row] = values[row * this.width + index];
    return column;
  }
}
