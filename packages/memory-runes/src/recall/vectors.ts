/** Hybrid search: the cosine of a caller's embeddings, blended with the relevance of the words. */
import { dot } from '@brain/text/maths';
import { invalid } from '../errors.ts';
import type { Scope } from '../store/scope.ts';
import type { Allowed, Match } from './relevance.ts';

export interface Embedder {
  /** Vectors are kept under this name, so change it when the model changes. */
  name: string;
  embed(texts: string[]): ArrayLike<number>[] | Promise<ArrayLike<number>[]>;
}

const VECTOR_SHARE = 0.5;
const NEAREST = 100;
const BATCH = 64;

/** Unit vectors, one a text. They are checked before any is stored, since a wrong one would spoil every later search. */
export async function embed(embedder: Embedder, texts: string[], dimensions?: number): Promise<Float32Array[]> {
  const vectors = Array.from((await embedder.embed(texts)) ?? [], (vector) => new Float32Array(vector));
  const unfit = () => invalid(`embedder ${embedder.name}: expected a vector of finite numbers for each text`);
  if (vectors.length !== texts.length) throw unfit();
  for (const vector of vectors) {
    const norm = Math.sqrt(dot(vector, vector));
    if (vector.length === 0 || !Number.isFinite(norm)) throw unfit();
    if (dimensions !== undefined && vector.length !== dimensions) {
      const counts = `expected ${dimensions} dimensions, got ${vector.length}`;
      throw invalid(`embedder ${embedder.name}: ${counts}; a new model needs a new name`);
    }
    for (let i = 0; norm > 0 && i < vector.length; i++) vector[i] /= norm;
  }
  return vectors;
}

const STORED = 'FROM runes CROSS JOIN vectors ON rune = seq WHERE scope = ? AND embedder = ?';

export const storedDimensions = (scope: Scope, embedder: string) =>
  scope.db.value<number | undefined>(`SELECT length(vector) / 4 ${STORED} LIMIT 1`, scope.seq, embedder);

/** The next batch of live runes with no vector. */
export const lackingVectors = (scope: Scope, embedder: string, after: number) =>
  scope.rows(
    `AND seq > ? AND status = 'live' AND NOT EXISTS (SELECT 1 FROM vectors v WHERE v.rune = seq AND embedder = ?)
     ORDER BY seq LIMIT ${BATCH}`,
    after,
    embedder,
  );

/** The rune may have gone while its vector was being made. */
export function saveVector(scope: Scope, id: string, embedder: string, vector: Float32Array): void {
  const sql = `INSERT OR REPLACE INTO vectors SELECT seq, ?, ? FROM runes WHERE scope = ? AND id = ? AND status = 'live'`;
  scope.db.run(sql, embedder, new Uint8Array(vector.buffer), scope.seq, id);
}

export function blend(
  scope: Scope,
  byWords: Map<number, Match>,
  query: { embedder: string; vector: Float32Array },
  allowed: Allowed,
): Map<number, Match> {
  const stored = new Float32Array(query.vector.length);
  const bytes = new Uint8Array(stored.buffer);
  const cosines: [number, number][] = [];
  for (const { seq, vector } of scope.db.each<{ seq: number; vector: Uint8Array }>(
    `SELECT seq, vector ${STORED}`,
    ...[scope.seq, query.embedder],
  )) {
    if (!allowed(seq)) continue;
    bytes.set(vector);
    cosines.push([seq, Math.max(0, dot(query.vector, stored))]);
  }
  cosines.sort(([, a], [, b]) => b - a);
  const matches = new Map(
    [...byWords].map(([seq, match]) => [seq, { ...match, relevance: (1 - VECTOR_SHARE) * match.relevance }]),
  );
  cosines.forEach(([seq, cosine], place) => {
    const match = matches.get(seq) ?? (place < NEAREST ? { relevance: 0, matched: [] } : undefined);
    if (!match || cosine === 0) return;
    match.relevance += (VECTOR_SHARE * cosine) / cosines[0][1];
    matches.set(seq, match);
  });
  return matches;
}
