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

/** Peter Acklam's rational approximation of the normal quantile, whose relative error is under 1.2e-9. */
export function normalQuantile(p: number): number {
  const q = p - 0.5;
  if (Math.abs(q) <= 0.47575) {
    const r = q * q;
    const top =
      ((((-39.69683028665376 * r + 220.9460984245205) * r - 275.9285104469687) * r + 138.357751867269) * r -
        30.66479806614716) *
        r +
      2.506628277459239;
    const bottom =
      ((((-54.47609879822406 * r + 161.5858368580409) * r - 155.6989798598866) * r + 66.80131188771972) * r -
        13.28068155288572) *
        r +
      1;
    return (q * top) / bottom;
  }
  const r = Math.sqrt(-2 * Math.log(Math.min(p, 1 - p)));
  const top =
    ((((0.007784894002430293 * r + 0.3223964580411365) * r + 2.400758277161838) * r + 2.549732539343734) * r -
      4.374664141464968) *
      r -
    2.938163982698783;
  const bottom =
    (((0.007784695709041462 * r + 0.3224671290700398) * r + 2.445134137142996) * r + 3.754408661907416) * r + 1;
  return (Math.sign(q) * top) / bottom;
}

/** A standard normal draw. Most need no logarithm or cosine, which matters for hundreds of millions of weights. */
export function normal(key: number, index: number): number {
  return normalQuantile(((hash(key, index) >>> 0) + 0.5) / 2 ** 32);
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
