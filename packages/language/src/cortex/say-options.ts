import { LanguageError } from '../errors.ts';

export interface SayOptions {
  /** The same seed gives the same sentence. Without one, each call differs. */
  seed?: number;
  /** 0 to 1. The length aimed at is `3 + 7·arousal` words. Default 0.7. */
  arousal?: number;
  /** Default 0.9. */
  temperature?: number;
  /** Default 8. */
  topK?: number;
  /** Default 0.95. */
  topP?: number;
  /** Always take the strongest word. */
  greedy?: boolean;
  /** A hard cap, such as a grade's. Nothing composed is longer than 60 words. */
  maxWords?: number;
  /** Of this many sentences the most coherent is kept. Default 12. */
  tries?: number;
  /** What the conversation is about, as a vector of meaning. */
  topic?: ArrayLike<number>;
  /** A remembered theme, as a vector of meaning. */
  schema?: ArrayLike<number>;
  /** The state of the rest of the brain, of any length. */
  state?: ArrayLike<number>;
  /** Words that the mood brings closer to the tongue. */
  favoured?: readonly string[];
  /** Default `statement`. */
  intent?: 'statement' | 'question';
}

const MAX_WORDS = 60;

export function checkRange(name: string, value: number, min: number, max: number, whole = false): number {
  if (typeof value === 'number' && value >= min && value <= max && (!whole || value === Math.floor(value)))
    return value;
  const range = max === Number.POSITIVE_INFINITY ? `of ${min} or more` : `from ${min} to ${max}`;
  throw new LanguageError(`${name}: expected a ${whole ? 'whole ' : ''}number ${range}, got ${value}`);
}

export function checkName<T extends string>(name: string, value: T, known: readonly T[]): T {
  if (known.includes(value)) return value;
  throw new LanguageError(`${name}: expected one of ${known.join(', ')}; got ${JSON.stringify(value)}`);
}

function checkVector(name: string, values: ArrayLike<number> | undefined, length = values?.length ?? 0): Float32Array {
  const vector = values ? Float32Array.from(values) : new Float32Array(length);
  if (vector.length !== length) throw new LanguageError(`${name}: expected ${length} numbers, got ${vector.length}`);
  if (!vector.every(Number.isFinite)) throw new LanguageError(`${name}: expected finite numbers`);
  return vector;
}

export type Settings = ReturnType<typeof settle>;

/** Checks the options and fills in their defaults. */
export function settle(options: SayOptions, dimensions: number) {
  const endless = Number.POSITIVE_INFINITY;
  const maxWords = Math.min(MAX_WORDS, checkRange('maxWords', options.maxWords ?? endless, 1, endless, true));
  return {
    maxWords,
    aim: Math.min(maxWords, 3 + 7 * checkRange('arousal', options.arousal ?? 0.7, 0, 1)),
    temperature: options.greedy ? 0 : checkRange('temperature', options.temperature ?? 0.9, 0, 100),
    topK: checkRange('topK', options.topK ?? 8, 1, endless, true),
    topP: checkRange('topP', options.topP ?? 0.95, 0, 1),
    tries: checkRange('tries', options.tries ?? 12, 1, 1000, true),
    topic: checkVector('topic', options.topic, dimensions),
    schema: checkVector('schema', options.schema, dimensions),
    state: checkVector('state', options.state),
    favoured: options.favoured ?? [],
    intent: checkName('intent', options.intent ?? 'statement', ['statement', 'question']),
  };
}
