import { dot, type Vectors } from '../meaning/index.ts';
import { paraphrasesOf, type Relations, relationsOf } from './english.ts';
import { type Reading, readingsOf, type Tag, Tagger } from './tagger.ts';
import { fold, formsOf, stemOf } from './tokens.ts';

const MIN_LIKENESS = 0.47;
const PARAPHRASE = 0.7;

/** What the senses know of a word out of context. The costly parts are worked out when first asked for. */
export class Sense {
  readonly lower: string;
  readonly stem: string;
  #vector: Float32Array | null | undefined;
  #relations: Relations | undefined;
  #alike: Map<string, number> | undefined;
  #opposites: Set<string> | undefined;
  #kinds: Set<string> | undefined;
  readonly #readings: Reading[][] = [];

  constructor(
    readonly text: string,
    private readonly vectors: Vectors,
  ) {
    this.lower = fold(text);
    this.stem = stemOf(text);
  }

  /** Its place among English words, the commonest first; -1 if it is not among them. */
  get rank(): number {
    return this.vectors.rank(this.lower);
  }

  get vector(): Float32Array | null {
    if (this.#vector === undefined) this.#vector = this.rank < 0 ? null : this.vectors.vector(this.lower);
    return this.#vector;
  }

  /** The stems of like meaning, each with how far it stands for this word. The vectors discount rare senses. */
  get alike(): ReadonlyMap<string, number> {
    if (this.#alike) return this.#alike;
    this.#alike = new Map();
    for (const word of this.relations.alike) {
      const other = new Sense(word, this.vectors);
      const likeness = Math.min(0.9, 0.35 + 0.8 * this.similarity(other));
      if (other.stem && other.stem !== this.stem && likeness > (this.#alike.get(other.stem) ?? MIN_LIKENESS)) {
        this.#alike.set(other.stem, likeness);
      }
    }
    for (const stem of paraphrasesOf(this.lower).map(stemOf)) {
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
    this.#kinds ??= new Set(this.relations.kinds.map(stemOf));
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

/** A token in its sentence. */
export interface Word {
  /** As written, with the space before it. */
  form: string;
  text: string;
  lower: string;
  stem: string;
  tag: Tag;
  sense: Sense;
}

const CACHED_SENSES = 50_000;

/** Turns text into tagged words. */
export class Senses {
  private readonly known = new Map<string, Sense>();
  private readonly tagger = new Tagger();

  constructor(readonly vectors: Vectors) {}

  of(token: string): Sense {
    let sense = this.known.get(token);
    if (!sense) {
      if (this.known.size >= CACHED_SENSES) this.known.clear();
      sense = new Sense(token, this.vectors);
      this.known.set(token, sense);
    }
    return sense;
  }

  parse(text: string): Word[] {
    return this.tag(formsOf(` ${text.trim()}`));
  }

  tag(forms: readonly string[]): Word[] {
    const senses = forms.map((form) => this.of(form.trimStart()));
    const opens = (i: number) => i === 0 || /^["“‘.?!]$/.test(senses[i - 1].text);
    const readings = senses.map((sense, i): Reading[] => {
      const options = sense.readings(opens(i));
      // "Lady Gaga" and "New York" begin with words that are names only by their company.
      const leadsName = opens(i) && /^\p{Lu}/u.test(sense.text) && /^ \p{Lu}\p{Ll}/u.test(forms[i + 1] ?? '');
      return leadsName && /^(NN|JJ|VB$|VBP)/.test(options[0][0]) ? [['NNP', 0]] : options;
    });
    const tags = this.tagger.tag(
      senses.map((sense) => sense.lower),
      readings,
    );
    return senses.map((sense, i) => {
      const { text, lower, stem } = sense;
      return { form: forms[i], text, lower, stem, tag: tags[i], sense };
    });
  }
}

export const written = (words: readonly Word[]): string =>
  words
    .map((word) => word.form)
    .join('')
    .trim();

export const isNoun = ({ tag }: Word): boolean => tag.startsWith('NN');
export const isVerb = ({ tag }: Word): boolean => tag.startsWith('VB');
export const isAuxiliary = ({ tag }: Word): boolean => tag === 'BE' || tag === 'DO' || tag === 'MD' || tag === 'HAVE';
export const isPreposition = ({ tag }: Word): boolean => tag === 'IN' || tag === 'TO' || tag === 'RP';
/** Whether no space stands between it and the word before. */
export const isJoined = (word: Word | undefined): boolean => word !== undefined && word.form === word.text;
