/** Hybrid search: the cosine of a caller's embeddings, blended with the relevance of the words. */
import { addScaled, dot } from '@brain/text/maths';
import { invalid } from '../errors.ts';
import type { Connection } from '../store/database.ts';
import type { Scope } from '../store/scope.ts';
import { type Allowed, type SketchCache, type Sketches, sketchOf } from '../store/sketches.ts';
import type { Match } from './relevance.ts';

export interface Embedder {
  /** Vectors are kept under this name, so change it when the model changes. */
  name: string;
  embed(texts: string[]): ArrayLike<number>[] | Promise<ArrayLike<number>[]>;
}

/** A query's vector, and the sketches of every live rune's. */
export interface Embedded {
  embedder: string;
  vector: Float32Array;
  sketches: Sketches;
}

const BATCH = 64;
/** The vectors that are compared in full, after their sketches were, hold this many numbers in all. */
const COMPARED_NUMBERS = 200_000;
const MOST_COMPARED = 4000;
/** The sketches' centre is the mean of the first so many vectors. */
const CENTRED_ON = 1000;

/** Unit vectors, one a text. They are checked before any is stored, since a wrong one would spoil every later search. */
async function embed(embedder: Embedder, texts: string[], dimensions?: number): Promise<Float32Array[]> {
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

const floatsOf = (bytes: Uint8Array) => new Float32Array(Uint8Array.prototype.slice.call(bytes).buffer);

/** The next batch of live runes with no vector. */
const lackingVectors = (scope: Scope, embedder: string, after: number) =>
  scope.rows(
    `AND seq > ? AND status = 'live' AND NOT EXISTS (SELECT 1 FROM vectors v WHERE v.rune = seq AND embedder = ?)
     ORDER BY seq LIMIT ${BATCH}`,
    after,
    embedder,
  );

/** The rune may have gone while its vector was being made. */
function saveVector(scope: Scope, id: string, embedder: string, vector: Float32Array): void {
  const sql = `INSERT OR REPLACE INTO vectors SELECT seq, ?, ? FROM runes WHERE scope = ? AND id = ? AND status = 'live'`;
  scope.db.run(sql, embedder, new Uint8Array(vector.buffer), scope.seq, id);
}

function loadSketches(scope: Scope, embedder: string, sketches: Sketches): void {
  const stored = (after: number, most = -1) =>
    scope.db.each<{ seq: number; vector: Uint8Array }>(
      `SELECT seq, vector ${STORED} AND seq > ? ORDER BY seq LIMIT ?`,
      ...[scope.seq, embedder, after, most],
    );
  if (!sketches.centre) {
    const first = Array.from(stored(0, CENTRED_ON), ({ vector }) => floatsOf(vector));
    // One more vector of zeros keeps a lone rune from being the centre itself.
    const gain = 1 / (first.length + 1);
    sketches.centre =
      first[0] && first.reduce((sum, each) => addScaled(sum, each, gain), new Float32Array(first[0].length));
  }
  for (const { seq, vector } of stored(sketches.last)) sketches.add([seq], sketchOf(floatsOf(vector), sketches.centre));
}

/** Embeds a query, and each live rune that has no vector yet. `open` gives the scope within a transaction. */
export async function embedFor(
  query: string | Float32Array,
  embedder: Embedder,
  { db, cache, open }: { db: Connection; cache: SketchCache; open: () => Scope },
): Promise<Embedded> {
  const { name } = embedder;
  const dimensions = db.read(() =>
    db.value<number | undefined>(`SELECT length(vector) / 4 ${STORED} LIMIT 1`, open().seq, name),
  );
  const [vector] = typeof query === 'string' ? await embed(embedder, [query], dimensions) : [query];
  for (let after = 0; ; ) {
    const { batch, sketches } = db.read(() => {
      const scope = open();
      const sketches = cache.of(scope, name);
      const batch = lackingVectors(scope, name, Math.max(after, sketches.last));
      if (batch.length === 0) loadSketches(scope, name, sketches);
      // A centre from a few runes would be a poor one for many.
      if (scope.count() < CENTRED_ON) cache.drop(scope, name);
      return { batch, sketches };
    });
    if (batch.length === 0) return { embedder: name, vector, sketches };
    const texts = batch.map(({ text }) => text);
    const vectors = await embed(embedder, texts, vector.length);
    db.writeUnsynced(() => {
      const scope = open();
      for (const [i, { id }] of batch.entries()) saveVector(scope, id, name, vectors[i]);
    });
    after = batch[batch.length - 1].seq;
  }
}

/** Closes each rune's gap to a relevance of 1, by as much as its cosine stands above that of the scope's usual rune. */
export function blend(
  scope: Scope,
  byText: Map<number, Match>,
  { embedder, vector, sketches }: Embedded,
  allowed: Allowed,
): Map<number, Match> {
  const usual = sketches.centre ? dot(vector, sketches.centre) : 0;
  const nearest = sketches.nearest(
    vector,
    Math.min(MOST_COMPARED, Math.ceil(COMPARED_NUMBERS / vector.length)),
    allowed,
  );
  const matches = new Map(byText);
  for (const stored of scope.db.each<{ seq: number; vector: Uint8Array }>(
    `SELECT seq, vector FROM json_each(?) CROSS JOIN runes ON seq = value CROSS JOIN vectors ON rune = seq
     WHERE scope = ? AND embedder = ?`,
    ...[JSON.stringify([...new Set([...nearest, ...byText.keys()])]), scope.seq, embedder],
  )) {
    const nearness = Math.min(1, (dot(vector, floatsOf(stored.vector)) - usual) / (1 - usual));
    const { relevance = 0, matched = [] } = byText.get(stored.seq) ?? {};
    if (nearness > 0) matches.set(stored.seq, { relevance: relevance + (1 - relevance) * nearness, matched });
  }
  return matches;
}
