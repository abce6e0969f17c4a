import { addScaled, cosine, scale } from '@brain/text/maths';
import { isContentWord } from './content.ts';
import type { Meaning } from './meaning.ts';

const PERSISTENCE = 0.7;

/** What a conversation is about. Give it the user's words alone, or the brain talks itself off the subject. */
export class Topic {
  readonly vector: Float32Array;
  readonly #meaning: Meaning;

  constructor(meaning: Meaning) {
    this.#meaning = meaning;
    this.vector = new Float32Array(meaning.vectors.dimensions);
  }

  /** `c = 0.7·c + 0.3·mean(content words)`. A turn with no content words leaves it alone. */
  follow(words: readonly string[]): void {
    if (!words.some(isContentWord)) return;
    addScaled(scale(this.vector, PERSISTENCE), this.#meaning.embed(words), 1 - PERSISTENCE);
  }

  /** The word or phrase that a pronoun most likely stands for; null if none is related to the topic. */
  closest(candidates: readonly string[]): string | null {
    const scores = candidates.map((phrase) => cosine(this.vector, this.#meaning.embed(phrase.split(/\s+/))));
    const best = Math.max(0, ...scores);
    return best > 0 ? candidates[scores.indexOf(best)] : null;
  }
}
