/**
 * Counter-based random numbers. A draw is a pure function of a key and an index, so it does not depend on the order
 * of work, the number of threads or the backend, and there is no generator state to save.
 */

/** The multipliers of Chris Wellons's `lowbias32` integer hash. */
export const HASH_MULTIPLIERS = [0x7feb352d, 0x846ca68b] as const;

/**
 * 32 well-mixed bits as a signed integer. `key` should itself be mixed: take it from {@link deriveKey}.
 * The key enters twice, so the draws of two keys are not shifted copies of each other.
 */
export function hash(key: number, index: number): number {
  let x = (index + key) | 0;
  x = Math.imul(x ^ (x >>> 16), 0x7feb352d) ^ key;
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return x ^ (x >>> 16);
}

/** The key of an independent stream, named by a seed and any further integers or strings. */
export function deriveKey(seed: number, ...path: readonly (number | string)[]): number {
  let key = hash(hash(0x9e3779b9, seed), Math.floor(seed / 2 ** 32));
  for (const part of path) {
    if (typeof part === 'string') for (let i = 0; i < part.length; i++) key = hash(key, part.charCodeAt(i));
    key = hash(key, typeof part === 'string' ? -1 : part);
  }
  return key;
}

/** Uniform in [0, 1), with 24 bits, so exact in float32. */
export function uniform(key: number, index: number): number {
  return (hash(key, index) >>> 8) / 2 ** 24;
}

/** A standard normal draw (Box and Muller). */
export function normal(key: number, index: number): number {
  return Math.sqrt(-2 * Math.log(1 - uniform(key, index))) * Math.cos(2 * Math.PI * uniform(hash(key, -1), index));
}

/** A whole number below `count`. */
export function below(key: number, index: number, count: number): number {
  return (hash(key, index) >>> 0) % count;
}

/** A generator for host code that draws one number after another. */
export function randomStream(key: number): () => number {
  let index = 0;
  return () => uniform(key, index++);
}
