import { InputError } from '@brain/compute';
import { fold, wordsOf } from '@brain/text/words';
import { z } from 'zod';
import { parse } from '../checks.ts';
import type { MemoryState } from './types.ts';

const VERSION = 2;

const [number, text, flag] = [z.number(), z.string(), z.boolean()];
const texts = z.array(text);
// A schema for each of a million numbers would take most of the time of loading.
const vector = z
  .custom<number[]>((value) => Array.isArray(value) && value.every(Number.isFinite), 'expected a list of numbers')
  .transform((values) => values.slice());
const trace = { text, vector, embedded: flag, words: texts, sources: texts, keep: flag };
const numbers = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, number])) as Record<Name, typeof number>;

const stateSchema = z.object({
  version: number,
  working: z.array(z.object({ ...trace, ...numbers('strength', 'activations') })),
  episodes: z.array(
    z.object({
      ...trace,
      ...numbers(
        'valence',
        'arousal',
        'salience',
        'strength',
        'novelty',
        'at',
        'met',
        'count',
        'replays',
        'abstracted',
      ),
    }),
  ),
  schemas: z.array(
    z.object({
      name: text,
      vector,
      wordCounts: z.array(z.tuple([text, number])),
      texts,
      sources: texts,
      ...numbers('valence', 'strength', 'at', 'recalls'),
      core: flag,
    }),
  ),
  self: z.array(z.object({ text, vector })),
});

export const emptyState = (): MemoryState => ({ version: VERSION, working: [], episodes: [], schemas: [], self: [] });

/** A checked copy. */
export function copyState(saved: MemoryState): MemoryState {
  if (typeof saved?.version === 'number' && saved.version > VERSION)
    throw new InputError(`saved.version: this release reads ${VERSION}, got ${saved.version}`);
  const state = parse(stateSchema, saved, 'saved');
  return state.version === 1 ? withPlainWords(state) : state;
}

/** Version 1 kept the accents on its words. */
function withPlainWords(state: MemoryState): MemoryState {
  for (const trace of [...state.working, ...state.episodes]) trace.words = trace.words.flatMap(wordsOf);
  for (const schema of state.schemas) schema.wordCounts = schema.wordCounts.map(([word, count]) => [fold(word), count]);
  return { ...state, version: VERSION };
}
