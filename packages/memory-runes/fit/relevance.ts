// Fits the weight of each signal of relevance on corpora/recall, and writes weights/relevance.json. Run it from the repository's root:
//   npx tsx --conditions=@brain/source packages/memory-runes/fit/relevance.ts
// The candidates for a query compete with each other and with "none of these", and learn by the delta rule.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { reader } from '@brain/text/learning';
import { addScaled, dot, softmax, sumOf } from '@brain/text/maths';
import { rounded, seeded, shuffled } from '../../text/fit/chance.ts';
import { candidatesFor } from '../src/recall/candidates.ts';
import { SIGNALS } from '../src/recall/signals.ts';
import { Connection } from '../src/store/database.ts';
import { create } from '../src/store/inscribe.ts';
import { Scope } from '../src/store/scope.ts';
import { Sketches } from '../src/store/sketches.ts';

const EPOCHS = 30;
const RATE = 0.5;
/** Notes are also asked for in smaller stores, in most of which a query has no answer. */
const SIZES = [25, 200, 1000];
/** How often a query is also put to a store that lacks its note. */
const NONE_SHARE = 0.15;
/** Many queries were written to avoid their note's words. These signals may not learn from that to count against a rune. */
const SUPPORTING = /^(share|words|meanings|cosine)/;

interface Lesson {
  signals: Float32Array[];
  /** Each candidate's share of the right answer. */
  targets: number[];
}

const signalsOf = reader(SIGNALS);
const random = seeded(1);

/** A file has lines of `id text`, where an id such as 3.7 names a thread, and lines of `? query | id id`. */
function lessonsOf(file: string): Lesson[] {
  const text = readFileSync(file, 'utf8');
  const notes = [...text.matchAll(/^((?:(\d+)\.)?\d+) (.+)$/gm)].map(([, id, thread, text]) => ({ id, thread, text }));
  const queries = [...text.matchAll(/^\? (.+) \|(.*)$/gm)].map(([, query, ids]) => ({ query, ids: ids.split(' ') }));
  return (notes[0].thread ? [notes.length] : SIZES).flatMap((size) =>
    Array.from({ length: Math.ceil(notes.length / size) }, (_, i) => notes.slice(i * size, (i + 1) * size)).flatMap(
      (own) => {
        const scope = Scope.open(new Connection(':memory:'), 'fit', 0, true);
        const idOf = new Map(own.map(({ id, ...note }) => [create(scope, note), id]));
        scope.index.publish();
        const field = { limit: 10, allowed: () => true, retired: [], sketches: new Sketches(0) };
        const asked = queries.filter(
          ({ ids }) =>
            own.some(({ id }) => ids.includes(id)) ||
            random() < (NONE_SHARE * size) / notes.length ||
            (ids.length === 1 && size === notes.length),
        );
        return asked.map(({ query, ids }) => {
          const candidates = candidatesFor(scope, query, field);
          const right = candidates.map(({ seq }) => ids.includes(idOf.get(seq) as string));
          return {
            signals: candidates.map(signalsOf),
            targets: right.map((each) => +each / (sumOf(right, Number) || 1)),
          };
        });
      },
    ),
  );
}

function fit(prefix: string): Record<string, number> {
  const files = readdirSync('corpora/recall').filter((name) => name.startsWith(prefix));
  const lessons = files.sort().flatMap((name) => lessonsOf(`corpora/recall/${name}`));
  const names = Object.keys(SIGNALS);
  const [weights, squares] = [new Float64Array(names.length), new Float64Array(names.length).fill(1)];
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { signals, targets } of shuffled(lessons, random)) {
      const shares = softmax([...signals.map((each) => dot(weights, each)), 0]);
      const change = signals.reduce(
        (sum, each, i) => addScaled(sum, each, targets[i] - shares[i]),
        new Float64Array(names.length),
      );
      for (const [i, error] of change.entries()) {
        squares[i] += error ** 2;
        weights[i] += (RATE * error) / Math.sqrt(squares[i]);
        if (SUPPORTING.test(names[i])) weights[i] = Math.max(0, weights[i]);
      }
    }
  }
  return Object.fromEntries(names.map((name, i) => [name, rounded(weights[i], 2)]));
}

const fitted = { note: fit('notes'), turn: fit('talk') };
writeFileSync('packages/memory-runes/weights/relevance.json', `${JSON.stringify(fitted, null, 2)}\n`);
