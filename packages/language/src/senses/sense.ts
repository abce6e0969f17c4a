import { dot } from '../meaning/index.ts';
import { paraphrasesOf, type Relations, relationsOf, superlativeOf, tagsOf } from './english.ts';
import type { Senses } from './senses.ts';
import { type Reading, readingsOf } from './tagger.ts';
import { fold, stemOf } from './tokens.ts';

const MIN_LIKENESS = 0.47;
const PARAPHRASE = 0.7;

/** What the senses know of a word out of context. The costly parts are worked out when first asked for. */
export class Sense {
  readonly lower: string;
  readonly stem: string;
  #rank: number | undefined;
  #vector: Float32Array | null | undefined;
  #relations: Relations | undefined;
  #alike: Map<string, number> | undefined;
  #opposites: Set<string> | undefined;
  #kinds: Set<string> | undefined;
  readonly #readings: Reading[][] = [];

  constructor(
    readonly text: string,
    private readonly senses: Senses,
  ) {
    this.lower = fold(text);
    this.stem = stemOf(text);
  }

  /** Its place among English words, the commonest first; -1 if it is not among them. */
  get rank(): number {
    this.#rank ??= this.senses.vectors.rank(this.lower);
    return this.#rank;
  }

  get vector(): Float32Array | null {
    if (this.#vector === undefined) this.#vector = this.rank < 0 ? null : this.senses.vectors.vector(this.lower);
    return this.#vector;
  }

  /** The stems of like meaning, each with how far it stands for this word. The vectors discount rare senses. */
  get alike(): ReadonlyMap<string, number> {
    if (this.#alike) return this.#alike;
    this.#alike = new Map();
    for (const word of this.relations.alike) {
      const other = this.senses.of(word);
      const likeness = Math.min(0.9, 0.35 + 0.8 * this.similarity(other));
      if (other.stem && other.stem !== this.stem && likeness > (this.#alike.get(other.stem) ?? MIN_LIKENESS)) {
        this.#alike.set(other.stem, likeness);
      }
    }
    const paraphrases = paraphrasesOf(this.lower);
    const superlatives = tagsOf(this.lower)?.includes('JJS')
      ? paraphrases.flatMap((word) => superlativeOf(word) ?? [])
      : [];
    for (const stem of [...paraphrases, ...superlatives].map(stemOf)) {
      if (stem !== this.stem) this.#alike.set(stem, Math.max(PARAPHRASE, this.#alike.get(stem) ?? 0));
    }
    return this.#alike;
  }

  /** "patriarchy" and "patriarchal", which the stemmer leaves apart. */
  sharesRoot({ stem }: Sense): boolean {
    let length = 0;
    while (length < stem.length && stem[length] === this.stem[length]) length++;
    return length >= 5 && length >= Math.min(stem.length, this.stem.length) - 1 && !/\d/.test(stem);
  }

  opposes(other: Sense): boolean {
    this.#opposites ??= new Set(this.relations.opposites.map(stemOf));
    return other.stem !== '' && other.stem !== this.stem && this.#opposites.has(other.stem);
  }

  /** Whether it names a kind or an instance of what the stem names. */
  isA(stem: string): boolean {
    this.#kinds ??= new Set(this.relations.kinds.flatMap((id) => this.senses.kind(id)));
    return stem !== '' && this.#kinds.has(stem);
  }

  /** Whether the dictionary has it as a noun. */
  get classified(): boolean {
    return this.relations.kinds.length > 0;
  }

  private get relations(): Relations {
    this.#relations ??= relationsOf(this.lower);
    return this.#relations;
  }

  readings(opens: boolean): Reading[] {
    this.#readings[+opens] ??= readingsOf(this.text, opens);
    return this.#readings[+opens];
  }

  /** The cosine of the two word vectors; 0 if either has none. */
  similarity(other: Sense): number {
    return this.vector && other.vector ? dot(this.vector, other.vector) : 0;
  }
}
