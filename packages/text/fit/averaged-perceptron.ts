import type { Scorer } from '../src/syntax/perceptron.ts';

/** Learns by the error-driven rule, and keeps each weight's mean over time (Collins 2002). */
export class AveragedPerceptron implements Scorer {
  /** For each cell, triples of a class, its weight, and the sum of each change times the moment of it. */
  readonly #rows = new Map<number, number[]>();
  #moment = 1;

  score(cells: Int32Array, into: Float32Array): Float32Array {
    into.fill(0);
    for (const cell of cells) {
      const row = this.#rows.get(cell);
      if (row) for (let at = 0; at < row.length; at += 3) into[row[at]] += row[at + 1];
    }
    return into;
  }

  /** Strengthens the right class and weakens the one that was chosen, if they differ. */
  teach(cells: Int32Array, right: number, chosen: number): void {
    this.#moment++;
    if (right === chosen) return;
    for (const cell of cells) {
      const row = this.#rows.get(cell) ?? [];
      this.#rows.set(cell, row);
      this.#change(row, right, 1);
      this.#change(row, chosen, -1);
    }
  }

  /** The mean weights that reach `least`, in the form that `Perceptron` reads. */
  stored(least: number): Buffer {
    const mean = (row: number[], at: number) => row[at + 1] - row[at + 2] / this.#moment;
    const rows = [...this.#rows]
      .sort(([a], [b]) => (a >>> 0) - (b >>> 0))
      .map(([cell, row]) => ({
        cell,
        pairs: row.flatMap((kind, at) =>
          at % 3 === 0 && Math.abs(mean(row, at)) >= least
            ? [kind, Math.max(-127, Math.min(127, Math.round(STEPS_A_UNIT * mean(row, at))))]
            : [],
        ),
      }))
      .filter(({ pairs }) => pairs.length > 0);
    return Buffer.concat([
      new Uint8Array(Int32Array.from([rows.length].concat(rows.map(({ cell }) => cell))).buffer),
      Uint8Array.from(rows, ({ pairs }) => pairs.length / 2),
      Uint8Array.from(rows.flatMap(({ pairs }) => pairs)),
    ]);
  }

  #change(row: number[], kind: number, change: number): void {
    let at = 0;
    while (at < row.length && row[at] !== kind) at += 3;
    if (at === row.length) row.push(kind, 0, 0);
    row[at + 1] += change;
    row[at + 2] += change * this.#moment;
  }
}

/** A weight is stored as a byte, in these steps. */
const STEPS_A_UNIT = 3;
