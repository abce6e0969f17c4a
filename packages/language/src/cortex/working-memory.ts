import { GrowingSynapses } from '@brain/sparse';
import { mix } from '@brain/text/maths';
import { END, type WordCells } from './word-cells.ts';

/** The time constant of facilitation, in words. */
export const TRACE_WORDS = 600;
/** Facilitated synapses lead from three cells at a time: one always on, one for the last word, one for the last two. */
export const TRACES = 3;
const FREE_CELLS = 2 ** 16;
/** A trace under this has faded. */
const FAINT = 0.01;
const WORDS_BETWEEN_PRUNINGS = 4096;

/** The free region: all that is short-term in the cortex. It changes with every word heard or said, and is never saved. */
export class WorkingMemory {
  /** The last four words of the sentence, and the last content word before those, latest first. */
  readonly recent = [END, END, END, END];
  subject = END;
  /** How far the sentence has come: its content words, and whether it has shown a verb. */
  contentWords = 0;
  hasVerb = false;
  now = 1;
  /** By unit: when it last fired, and the time before; 0 for never. */
  fired: Int32Array = new Int32Array(0);
  firedBefore: Int32Array = new Int32Array(0);
  readonly #cells: WordCells;
  readonly #synapses = new GrowingSynapses({ sources: FREE_CELLS });
  readonly #totals = new Float32Array(FREE_CELLS);
  readonly #active = [0, 1, 2];
  /** Instead of every weight decaying at each word, each new increment is larger by the same factor. */
  #increment = 1;

  constructor(cells: WordCells) {
    this.#cells = cells;
    this.#activate();
  }

  /** Makes room for units recruited since the last call. */
  reserve(): void {
    const units = this.#cells.members.length;
    if (units <= this.fired.length) return;
    const longer = (times: Int32Array) => {
      const copy = new Int32Array(2 * units);
      copy.set(times);
      return copy;
    };
    this.fired = longer(this.fired);
    this.firedBefore = longer(this.firedBefore);
  }

  /** How much has lately followed the active cell of one trace; 0 once that has faded. */
  strength(trace: number): number {
    const strength = this.#totals[this.#active[trace]] / this.#increment;
    return strength > FAINT ? strength : 0;
  }

  /** One word's share of that. */
  share(trace: number, word: number): number {
    const cell = this.#active[trace];
    return this.#synapses.get(cell, word) / (this.#totals[cell] || 1);
  }

  /** Every word with a share. */
  followers(trace: number): Iterable<number> {
    return this.#synapses.row(this.#active[trace]).cells;
  }

  hear(word: number): void {
    const { words } = this.#cells;
    const { recent } = this;
    this.reserve();
    for (const unit of words[word].path) {
      this.firedBefore[unit] = this.fired[unit];
      this.fired[unit] = this.now;
    }
    for (const cell of this.#active) {
      this.#synapses.add(cell, word, this.#increment);
      this.#totals[cell] += this.#increment;
    }
    this.#increment *= Math.exp(1 / TRACE_WORDS);
    if (++this.now % WORDS_BETWEEN_PRUNINGS === 0) this.#prune();
    if (words[recent[0]].content) this.subject = recent[0];
    for (let i = recent.length - 1; i > 0; i--) recent[i] = word === END ? END : recent[i - 1];
    recent[0] = word;
    this.contentWords = word === END ? 0 : this.contentWords + Number(words[word].content);
    this.hasVerb = word !== END && (this.hasVerb || words[word].verbal);
    this.#activate();
  }

  #activate(): void {
    const last = mix(1, this.recent[0]);
    this.#active[1] = 1 + ((last >>> 1) % (FREE_CELLS - 1));
    this.#active[2] = 1 + ((mix(last, this.recent[1]) >>> 1) % (FREE_CELLS - 1));
  }

  #prune(): void {
    const synapses = this.#synapses;
    synapses.prune(0.1 * FAINT * this.#increment);
    this.#totals.fill(0);
    synapses.each((weight, cell, _word, slot) => {
      synapses.weights[slot] = weight / this.#increment;
      this.#totals[cell] += synapses.weights[slot];
    });
    this.#increment = 1;
  }
}
