import { checkNumber, type Engine, hash, InputError, wordsFor } from '@brain/compute';
import type { Cells } from '../network/description.ts';
import { toMs } from '../time.ts';
import { Rows, type Sink } from './rows.ts';

/** What a run drives. Users read a recorder through its subclass. */
export abstract class Recorder {
  readonly source: Cells;
  protected readonly dt: number;
  protected readonly rows: Rows;
  readonly #sink: Sink | undefined;

  constructor(source: Cells, dt: number, width: number, sink: Sink | undefined) {
    if (sink !== undefined && typeof sink?.write !== 'function')
      throw new InputError(
        `to: expected toFile(path) from @brain/neurons/node, or a Sink; got ${JSON.stringify(sink)}`,
      );
    this.source = source;
    this.dt = dt;
    this.rows = new Rows(width, sink);
    this.#sink = sink;
  }

  /** The time of each row in ms. */
  times(): Float64Array {
    return this.rows.column(0);
  }

  /** Forgets what has been recorded so far. */
  clear(): void {
    this.rows.clear();
  }

  /** @internal Steps that may run from `step` before this recorder must look at the state. */
  patience(_step: number): number {
    return Infinity;
  }

  /** @internal */
  async before(_engine: Engine, _step: number): Promise<void> {}

  /** @internal */
  async after(_engine: Engine, _step: number, _steps: number): Promise<void> {}

  /** @internal */
  flush(): void {
    this.rows.flush();
  }

  /** @internal */
  close(): void {
    this.flush();
    this.#sink?.close();
  }
}

function bitCount(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Spike bits of some steps. In each, the words from `first` up to `end` hold a slice's cells and no others. */
async function spikeWords(engine: Engine, { name, population, start, size }: Cells, step: number, steps: number) {
  const bits = await engine.readSpikes(name, step, steps);
  const words = new Int32Array(bits.buffer, bits.byteOffset, bits.length);
  const stride = wordsFor(population.size);
  const [first, end] = [start >>> 5, wordsFor(start + size)];
  for (let at = 0; size < population.size && at < words.length; at += stride) {
    words[at + first] &= -1 << start;
    words[at + end - 1] &= -1 >>> (31 - ((start + size - 1) & 31));
  }
  return { words, stride, first, end };
}

export interface SpikeOptions {
  /** False keeps only the count and the digest. */
  keep?: boolean;
  to?: Sink;
}

const DISCARD: Sink = { open() {}, write() {}, close() {} };

/** Spikes, in the order of time and then of cell. A spike's time is the start of the step in which it was fired. */
export class SpikeRecorder extends Recorder {
  readonly #lists: boolean;
  #count = 0;
  #steps = 0;
  readonly #digest = new Int32Array(2);

  constructor(source: Cells, dt: number, { keep = true, to }: SpikeOptions) {
    super(source, dt, 2, to ?? (keep ? undefined : DISCARD));
    this.#lists = keep || to !== undefined;
    to?.open(['time', 'cell']);
  }

  get count(): number {
    return this.#count;
  }

  /** The cell of each spike, counted from the first of the slice. */
  cells(): Uint32Array {
    return new Uint32Array(this.rows.column(1));
  }

  /** How many times each cell fired. */
  counts(): Uint32Array {
    const counts = new Uint32Array(this.source.size);
    for (const cell of this.cells()) counts[cell]++;
    return counts;
  }

  /** Each cell's spike times. */
  trains(): number[][] {
    const trains = Array.from({ length: this.source.size }, (): number[] => []);
    const [times, cells] = [this.times(), this.cells()];
    for (let i = 0; i < times.length; i++) trains[cells[i]].push(times[i]);
    return trains;
  }

  /** Spikes a cell a second, over the time recorded; NaN before any. */
  meanRate(): number {
    return (1000 * this.#count) / (this.source.size * this.#steps * this.dt);
  }

  /** 64 bits that differ if any spike's cell or step does. */
  digest(): string {
    return Array.from(this.#digest, (half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
  }

  override clear(): void {
    super.clear();
    this.#count = 0;
    this.#steps = 0;
    this.#digest.fill(0);
  }

  /** @internal */
  override async after(engine: Engine, step: number, steps: number): Promise<void> {
    const { words, stride, first, end } = await spikeWords(engine, this.source, step, steps);
    for (let i = 0; i < steps; i++) {
      this.#absorb(words, i * stride + first, i * stride + end, step + i);
      if (this.#lists) this.#list(words, i * stride + first, i * stride + end, toMs(step + i, this.dt));
    }
    this.#steps += steps;
  }

  #absorb(words: Int32Array, from: number, to: number, step: number): void {
    const key = hash(0x5bd1e995, step);
    let count = 0;
    let low = this.#digest[0];
    let high = this.#digest[1];
    for (let at = from; at < to; at++) {
      const word = words[at];
      if (word === 0) continue;
      const mixed = hash(hash(key, at - from), word);
      count += bitCount(word);
      low = (low + mixed) | 0;
      high = (high + Math.imul(mixed ^ key, word | 1)) | 0;
    }
    this.#count += count;
    this.#digest[0] = low;
    this.#digest[1] = high;
  }

  #list(words: Int32Array, from: number, to: number, time: number): void {
    const skipped = this.source.start & 31;
    for (let at = from; at < to; at++) {
      for (let word = words[at]; word !== 0; word &= word - 1) {
        this.rows.push(time);
        this.rows.push(32 * (at - from) + 31 - Math.clz32(word & -word) - skipped);
      }
    }
  }
}

export interface IntervalOptions {
  /** Milliseconds between rows. */
  every?: number;
  to?: Sink;
}

/** A population's mean firing rate in Hz. A row's time is the start of its bin. */
export class RateRecorder extends Recorder {
  readonly #every: number;
  #bin = { start: 0, steps: 0, spikes: 0 };

  constructor(source: Cells, dt: number, every: number, to: Sink | undefined) {
    super(source, dt, 2, to);
    this.#every = every;
    to?.open(['time', 'rate']);
  }

  rates(): Float64Array {
    return this.rows.column(1);
  }

  /** @internal */
  override async after(engine: Engine, from: number, steps: number): Promise<void> {
    const { words, stride, first, end } = await spikeWords(engine, this.source, from, steps);
    for (let i = 0; i < steps; i++) {
      const step = from + i;
      // A bin starts afresh after a full one, and after a jump in time such as a restored checkpoint.
      if (step !== this.#bin.start + this.#bin.steps || step % this.#every === 0)
        this.#bin = { start: step, steps: 0, spikes: 0 };
      const bin = this.#bin;
      for (let k = first; k < end; k++) bin.spikes += bitCount(words[i * stride + k]);
      bin.steps++;
      if ((step + 1) % this.#every !== 0) continue;
      this.rows.push(toMs(bin.start, this.dt));
      this.rows.push((1000 * bin.spikes) / (this.source.size * bin.steps * this.dt));
    }
  }
}

export interface StateOptions extends IntervalOptions {
  /** The cells to sample, counted from the first of the slice. By default, all. */
  cells?: ArrayLike<number>;
}

/** Each is a column of every row. */
const MAX_SAMPLED_CELLS = 2 ** 24;

/** Samples of one variable, each taken just before the step that starts at its time. */
export class StateRecorder extends Recorder {
  readonly #variable: string;
  readonly #every: number;
  readonly #cells: readonly number[];
  #columns: Map<number, number> | undefined;
  readonly #span: readonly [first: number, count: number];

  constructor(source: Cells, dt: number, variable: string, every: number, { cells, to }: StateOptions) {
    checkNumber('recordState: the number of cells', cells ? cells.length : source.size, {
      min: 1,
      max: MAX_SAMPLED_CELLS,
    });
    const chosen = Array.from(cells ?? Array(source.size).keys());
    for (const cell of chosen) checkNumber('recordState.cells', cell, { integer: true, min: 0, max: source.size - 1 });
    super(source, dt, 1 + chosen.length, to);
    this.#variable = variable;
    this.#every = every;
    this.#cells = chosen;
    const first = chosen.reduce((a, b) => Math.min(a, b));
    this.#span = [first, chosen.reduce((a, b) => Math.max(a, b)) - first + 1];
    to?.open(['time', ...chosen.map((cell) => `${variable}[${cell}]`)]);
  }

  /** One cell's samples. */
  values(cell = this.#cells[0]): Float64Array {
    this.#columns ??= new Map(this.#cells.map((each, column) => [each, column]));
    const column = this.#columns.get(cell);
    if (column === undefined) throw new InputError(`cell ${cell} was not recorded; list it in "cells"`);
    return this.rows.column(1 + column);
  }

  /** @internal */
  override patience(step: number): number {
    return this.#every - (step % this.#every);
  }

  /** @internal */
  override async before(engine: Engine, step: number): Promise<void> {
    if (step % this.#every !== 0) return;
    const [first, count] = this.#span;
    const values = await engine.read(this.source.name, this.#variable, this.source.start + first, count);
    this.rows.push(toMs(step, this.dt));
    for (const cell of this.#cells) this.rows.push(values[cell - first]);
  }
}
