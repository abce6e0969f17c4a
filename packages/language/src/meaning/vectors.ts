import * as glove from '../../generated/glove.cjs';
import { LanguageError } from '../errors.ts';
import { hashText, hex, mix } from './hash.ts';
import { normalise } from './vector.ts';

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

/** Bisects the text of the index as it lies, which spares a cold start the 20 ms of building a map. */
function searchIndex(word: string): number | undefined {
  const index = glove.index();
  let low = 0;
  let high = index.length;
  while (low < high) {
    const start = index.lastIndexOf('\n', ((low + high) >>> 1) - 1) + 1;
    const tab = index.indexOf('\t', start);
    const end = index.indexOf('\n', tab);
    const entry = index.slice(start, tab);
    if (entry === word) return Number.parseInt(index.slice(tab + 1, end), 36);
    if (entry < word) low = end + 1;
    else high = start;
  }
  return undefined;
}

function decodeRow(rank: number): Float32Array {
  const width = 4 * Math.ceil(glove.dimensions / 6);
  const bytes = atob(glove.codes().slice(rank * width, (rank + 1) * width));
  const vector = new Float32Array(glove.dimensions);
  for (let i = 0; i < vector.length; i++) vector[i] = ((bytes.charCodeAt(i >> 1) >> (4 * (i & 1))) & 15) - 7.5;
  return vector;
}

/** The commonest words of GloVe, centred, at four bits a dimension. Nothing is decoded until it is asked for. */
export function builtInVectors(): Vectors {
  const found = new Map<string, number>();
  const find = (word: string) => {
    const rank = found.get(word) ?? searchIndex(word);
    if (rank !== undefined) found.set(word, rank);
    return rank;
  };
  return table({ id: glove.id, dimensions: glove.dimensions, size: glove.size }, find, decodeRow);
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
      throw new LanguageError(
        `word vectors, line ${index + 1}: expected a word and ${dimensions || 'its'} numbers, got ${JSON.stringify(line.slice(0, 40))}`,
      );
    }
    const key = word.join(' ').toLowerCase();
    // Of a word's spellings, the first listed is the commonest.
    if (!ranks.has(key)) ranks.set(key, rows.length);
    rows.push(row);
    hash = new Int32Array(row.buffer).reduce(mix, hashText(key, hash));
  }
  if (rows.length === 0) throw new LanguageError('word vectors: the file holds no vectors');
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
