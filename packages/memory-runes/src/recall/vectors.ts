/** Hybrid search: the cosine of a caller's embeddings, blended with the relevance of the words. */
import { RunesError } from '../errors.ts';
import type { Scope } from '../store/scope.ts';
import type { Allowed, Match } from './relevance.ts';

export interface Embedder {
  /** Vectors are kept under this name, so change it when the model changes. */
  name: string;
  embed(texts: string[]): ArrayLike<number>[] | Promise<ArrayLike<number>[]>;
}

const VECTOR_SHARE = 0.5;
const NEAREST = 100;

/** Unit vectors, one a text. */
export async function embed(embedder: Embedder, texts: string[]): Promise<Float32Array[]> {
  const vectors = Array.from(await embedder.embed(texts), (vector) => Float32Array.from(vector));
  if (vectors.length !== texts.length || vectors.some((vector) => !vector.length || !vector.every(Number.isFinite))) {
    throw new RunesError(
      'invalid-input',
      `embedder ${embedder.name}: expected a vector of finite numbers for each text`,
    );
  }
  return vectors.map((vector) => {
    const norm = Math.sqrt(dot(vector, vector)) || 1;
    return vector.map((value) => value / norm);
  });
}

function dot(a: Float32Array, b: Float32Array): number {
  if (a.length !== b.length) {
    throw new RunesError(
      'invalid-input',
      `embedder: expected ${b.length} dimensions, got ${a.length}; a new model needs a new name`,
    );
  }
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export const lackingVectors = (scope: Scope, embedder: string) =>
  scope.rows(
    `AND status = 'live' AND NOT EXISTS (SELECT 1 FROM vectors v WHERE v.rune = seq AND embedder = ?)`,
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
  const cosines: [number, number][] = [];
  for (const { seq, vector } of scope.db.each<{ seq: number; vector: Uint8Array }>(
    'SELECT seq, vector FROM runes JOIN vectors ON rune = seq WHERE scope = ? AND embedder = ?',
    ...[scope.seq, query.embedder],
  )) {
    if (!allowed(seq)) continue;
    cosines.push([seq, Math.max(0, dot(query.vector, new Float32Array(new Uint8Array(vector).buffer)))]);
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
