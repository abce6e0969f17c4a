import type { Vectors } from '@brain/text';
import { addScaled, cosine, dot, normalise, scale } from '@brain/text/maths';
import { isContentWord } from './content.ts';

const REFINEMENT_RATE = 0.002;
/** The longest that δ may grow. Without a cap, words that keep the same company fuse. */
const MAX_SHIFT = 0.5;
/** The running mean of contexts forgets over about this many sentences. */
const CONTEXT_MEMORY = 1000;

interface Entry {
  base: Float32Array;
  /** base + δ */
  embedding: Float32Array;
}

export interface MeaningState {
  words: string[];
  sentences: number;
  /** The mean context, then each word's embedding. */
  embeddings: Float32Array;
}

/** Word vectors that shift with use: `embedding(w) = base(w) + δ(w)`. */
export class Meaning {
  readonly vectors: Vectors;
  readonly #entries = new Map<string, Entry>();
  readonly #meanContext: Float32Array;
  #sentences = 0;

  constructor(vectors: Vectors, state?: MeaningState) {
    this.vectors = vectors;
    this.#meanContext = new Float32Array(vectors.dimensions);
    if (!state) return;
    const row = (i: number) => state.embeddings.subarray(i * vectors.dimensions, (i + 1) * vectors.dimensions);
    this.#sentences = state.sentences;
    this.#meanContext.set(row(0));
    for (const [i, word] of state.words.entries()) this.#entry(word).embedding.set(row(i + 1));
  }

  embedding(word: string): Float32Array {
    return this.#entries.get(word.toLowerCase())?.embedding.slice() ?? this.vectors.vector(word);
  }

  /** The unit mean of the content words; all zeros if there are none. */
  embed(words: readonly string[]): Float32Array {
    const sum = new Float32Array(this.vectors.dimensions);
    for (const word of words) if (isContentWord(word)) addScaled(sum, this.embedding(word), 1);
    return normalise(sum);
  }

  similarity(a: string, b: string): number {
    return cosine(this.embedding(a), this.embedding(b));
  }

  /** Moves each content word of one sentence toward the others: `δ += rate · (ĉ − embedding)`. */
  refine(words: readonly string[], gain = 1): void {
    const entries = [...new Set(words.filter(isContentWord).map((word) => this.#entry(word.toLowerCase())))];
    if (entries.length < 2) return;
    const mean = this.#meanContext;
    const sum = new Float32Array(mean.length);
    for (const { embedding } of entries) addScaled(sum, embedding, 1);
    const share = 1 / (entries.length - 1);
    const rate = REFINEMENT_RATE * gain;
    const context = new Float32Array(mean.length);
    for (const { base, embedding } of entries) {
      // Less the mean of all contexts, or every word would drift to that one point.
      for (let i = 0; i < mean.length; i++) context[i] = share * (sum[i] - embedding[i]) - mean[i];
      const toUnit = 1 / (Math.sqrt(dot(context, context)) || 1);
      let shift = 0;
      for (let i = 0; i < mean.length; i++) {
        embedding[i] += rate * (toUnit * context[i] - embedding[i]);
        shift += (embedding[i] - base[i]) ** 2;
      }
      if (shift > MAX_SHIFT ** 2) {
        const kept = MAX_SHIFT / Math.sqrt(shift);
        addScaled(scale(embedding, kept), base, 1 - kept);
      }
    }
    const pull = 1 / Math.min(++this.#sentences, CONTEXT_MEMORY);
    addScaled(scale(mean, 1 - pull), sum, pull / entries.length);
  }

  /** Back to the base vectors. */
  clear(): void {
    this.#entries.clear();
    this.#meanContext.fill(0);
    this.#sentences = 0;
  }

  /** With `embeddings`, the state to save. */
  refined(): Omit<MeaningState, 'embeddings'> {
    return { words: [...this.#entries.keys()], sentences: this.#sentences };
  }

  embeddings(): Float32Array {
    const rows = [this.#meanContext, ...Array.from(this.#entries.values(), (entry) => entry.embedding)];
    const embeddings = new Float32Array(rows.length * this.vectors.dimensions);
    for (const [i, row] of rows.entries()) embeddings.set(row, i * row.length);
    return embeddings;
  }

  #entry(word: string): Entry {
    let entry = this.#entries.get(word);
    if (!entry) {
      const base = this.vectors.vector(word);
      entry = { base, embedding: base.slice() };
      this.#entries.set(word, entry);
    }
    return entry;
  }
}
