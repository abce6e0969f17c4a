/** Sums, for each class, the weights of the cells that fired. Fitting and the stored weights both do this. */
export interface Scorer {
  score(cells: Int32Array, into: Float32Array): Float32Array;
}

const BUCKET_BITS = 16;
const bucketOf = (cell: number) => cell >>> (32 - BUCKET_BITS);

/**
 * The weights of an averaged perceptron (Collins 2002), as `fit/` stores them: the number of cells, their hashes in
 * unsigned order, the length of each one's row, and the rows, as pairs of a class and a signed weight, a byte each.
 */
export class Perceptron implements Scorer {
  readonly #cells: Int32Array;
  readonly #pairs: Int8Array;
  readonly #rowStarts: Uint32Array;
  readonly #bucketStarts = new Uint32Array(2 ** BUCKET_BITS + 1);

  constructor(base64: string) {
    const characters = atob(base64);
    const bytes = new Uint8Array(characters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
    const [count] = new Uint32Array(bytes.buffer, 0, 1);
    this.#cells = new Int32Array(bytes.buffer, 4, count);
    this.#pairs = new Int8Array(bytes.buffer, 4 + 5 * count);
    this.#rowStarts = new Uint32Array(count + 1);
    for (let i = 0; i < count; i++) {
      this.#rowStarts[i + 1] = this.#rowStarts[i] + 2 * bytes[4 + 4 * count + i];
      this.#bucketStarts[bucketOf(this.#cells[i]) + 1]++;
    }
    for (let i = 1; i < this.#bucketStarts.length; i++) this.#bucketStarts[i] += this.#bucketStarts[i - 1];
  }

  score(cells: Int32Array, into: Float32Array): Float32Array {
    const known = this.#cells;
    const pairs = this.#pairs;
    const rows = this.#rowStarts;
    const buckets = this.#bucketStarts;
    into.fill(0);
    for (let i = 0; i < cells.length; i++) {
      const cell = cells[i];
      const end = buckets[bucketOf(cell) + 1];
      let row = buckets[bucketOf(cell)];
      while (row < end && known[row] !== cell) row++;
      if (row === end) continue;
      for (let at = rows[row]; at < rows[row + 1]; at += 2) into[pairs[at]] += pairs[at + 1];
    }
    return into;
  }
}
