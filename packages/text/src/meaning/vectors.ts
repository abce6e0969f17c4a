import * as glove from '../../generated/glove.cjs';
import { TextError } from '../errors.ts';
import { hashText, hex, mix, normalise } from '../maths.ts';
import { remembered } from '../remember.ts';
import { lookUp } from '../tables.ts';

/** A table of word vectors. Look-ups ignore letter case. */
export interface Vectors {
  /** Changes when the table does. */
  readonly id: string;
  readonly dimensions: number;
  readonly size: number;
  has(word: string): boolean;
  /** The word's place in the table, which lists the commonest first; -1 if it is absent. */
  rank(word: string): number;
  /** A new array of unit length. A word that the table lacks gets its subword vector. */
  vector(word: string): Float32Array;
}

const SLOTS_PER_PIECE = 4;

/** The normalised sum of signed hashes of a word's 3- to 5-letter pieces, its two ends counting as letters. */
export function subwordVector(word: string, dimensions: number): Float32Array {
  const vector = new Float32Array(dimensions);
  const marked = `<${word.toLowerCase()}>`;
  for (let length = 3; length <= 5; length++) {
    for (let start = 0; start + length <= marked.length; start++) {
      const piece = hashText(marked.slice(start, start + length));
      for (let slot = 0; slot < SLOTS_PER_PIECE; slot++) {
        const hash = mix(piece, slot);
        vector[(hash >>> 1) % dimensions] += hash & 1 ? 1 : -1;
      }
    }
  }
  return normalise(vector);
}

function table(
  { id, dimensions, size }: Pick<Vectors, 'id' | 'dimensions' | 'size'>,
  find: (lowerCase: string) => number | undefined,
  row: (rank: number) => Float32Array,
): Vectors {
  const rank = (word: string) => find(word.toLowerCase()) ?? -1;
  return {
    id,
    dimensions,
    size,
    rank,
    has: (word) => rank(word) >= 0,
    vector(word) {
      const found = rank(word);
      return found < 0 ? subwordVector(word, dimensions) : normalise(row(found));
    },
  };
}

const builtInRank = /* @__PURE__ */ remembered((word) => Number.parseInt(lookUp(glove.index(), word)?.[0] ?? '-1', 36));

/** A vector from base64 of four bits a dimension, up to its scale. */
export function nibblesOf(code: string, dimensions: number): Float32Array {
  const [bytes, vector] = [atob(code), new Float32Array(dimensions)];
  for (let i = 0; i < vector.length; i++) vector[i] = ((bytes.charCodeAt(i >> 1) >> (4 * (i & 1))) & 15) - 7.5;
  return vector;
}

function decodeRow(rank: number): Float32Array {
  const width = 4 * Math.ceil(glove.dimensions / 6);
  return nibblesOf(glove.codes().slice(rank * width, (rank + 1) * width), glove.dimensions);
}

/** The commonest words of GloVe, centred, at four bits a dimension. Nothing is decoded until it is asked for. */
export function builtInVectors(): Vectors {
  return table({ id: glove.id, dimensions: glove.dimensions, size: glove.size }, builtInRank, decodeRow);
}

/** Reads the text format of GloVe, word2vec and fastText: on each line a word, then its numbers. */
export function parseVectors(text: string): Vectors {
  const ranks = new Map<string, number>();
  const rows: Float32Array[] = [];
  let dimensions = 0;
  let hash = 1;
  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const line = raw.trim();
    if (line === '') continue;
    const fields = line.split(/[ \t]+/);
    if (dimensions === 0) {
      const isHeader = /^\d+\s+\d+$/.test(line);
      dimensions = isHeader ? Number(fields[1]) : fields.length - 1;
      if (isHeader) continue;
    }
    const row = Float32Array.from(fields.slice(-dimensions), Number);
    // A few entries of the larger GloVe files have spaces inside the word.
    const word = fields.slice(0, -dimensions);
    if (word.length === 0 || !row.every(Number.isFinite) || word.slice(1).some((part) => !Number.isNaN(+part))) {
      throw new TextError(
        `word vectors, line ${index + 1}: expected a word and ${dimensions || 'its'} numbers, got ${JSON.stringify(line.slice(0, 40))}`,
      );
    }
    const key = word.join(' ').toLowerCase();
    // Of a word's spellings, the first listed is the commonest.
    if (!ranks.has(key)) ranks.set(key, rows.length);
    rows.push(row);
    hash = new Int32Array(row.buffer).reduce(mix, hashText(key, hash));
  }
  if (rows.length === 0) throw new TextError('word vectors: the file holds no vectors');
  return table(
    { id: `file-${hex(hash)}`, dimensions, size: ranks.size },
    (word) => ranks.get(word),
    (rank) => rows[rank].slice(),
  );
}

export interface MeaningClass {
  /** One of a few broad families, each of several classes. */
  family: number;
  member: number;
}

/** The cluster of the built-in table's word at `rank`. */
export function meaningClass(rank: number): MeaningClass {
  const group = Math.floor(rank / 3);
  const member = atob(glove.classes().slice(4 * group, 4 * group + 4)).charCodeAt(rank % 3);
  return { family: Math.floor(member / glove.classesPerFamily), member };
}
