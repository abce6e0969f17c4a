import { basesOf, senseOf, tagsOf, type Sense as WordSense } from '@brain/text';
import { type Reading, readingsOf } from './tagger.ts';
import { stemOf } from './tokens.ts';

const PARAPHRASE = 0.7;

/** Any particular way of making a thing answers a question about its making, but painting is not writing. */
const MAKING =
  'create creator make maker originate introduce develop start produce propose devise invent inventor'.split(' ');
const WAYS_OF_MAKING = 'write compose paint found build design coin publish pioneer formulate establish'.split(' ');

/** A word's sense, with what the rules of answering need besides. */
export class Sense {
  readonly lower: string;
  readonly stem: string;
  readonly #sense: WordSense;
  #alike: Map<string, number> | undefined;
  readonly #readings: Reading[][] = [];

  constructor(readonly text: string) {
    this.#sense = senseOf(text);
    this.lower = this.#sense.lower;
    this.stem = stemOf(text);
  }

  get rank(): number {
    return this.#sense.rank;
  }

  get vector(): Float32Array | null {
    return this.#sense.vector;
  }

  get alike(): ReadonlyMap<string, number> {
    if (this.#alike) return this.#alike;
    this.#alike = new Map(this.#sense.alike);
    const among = (group: string[]) => [this.lower, ...basesOf(this.lower)].some((form) => group.includes(form));
    const makers = [...MAKING.filter((other) => other !== 'make'), ...WAYS_OF_MAKING];
    const made = among(MAKING) ? makers : among(WAYS_OF_MAKING) ? ['create', 'introduce'] : [];
    const superlatives = (tagsOf(this.lower)?.includes('JJS') ? [...this.#alike.keys()] : [])
      .flatMap((word) => [`${word}st`, `${word}est`, `${word}${word.at(-1)}est`])
      .filter((form) => tagsOf(form)?.includes('JJS'));
    for (const stem of [...made, ...superlatives].map(stemOf)) {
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
    return other.stem !== '' && this.#sense.opposes(other.#sense);
  }

  isA(stem: string): boolean {
    return stem !== '' && this.#sense.kinds.has(stem);
  }

  /** Whether the dictionary has it as a noun. */
  get classified(): boolean {
    return this.#sense.kinds.size > 0;
  }

  readings(opens: boolean): Reading[] {
    this.#readings[+opens] ??= readingsOf(this.text, opens);
    return this.#readings[+opens];
  }

  similarity(other: Sense): number {
    return this.#sense.similarity(other.#sense);
  }
}
