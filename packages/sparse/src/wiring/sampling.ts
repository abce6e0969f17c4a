import { hash } from '@brain/compute';

/** A draw in [0, 1) with all 32 bits of the hash, since a population may have more than 2²⁴ cells. */
export const fraction = (key: number, index: number): number => (hash(key, index) >>> 0) * 2 ** -32;

/** Draws cells of one population without repeats. */
export class SubsetSampler {
  private readonly size: number;
  /** A bit a cell stays in the cache where a word a cell would not. */
  private readonly taken: Int32Array;

  constructor(size: number) {
    this.size = size;
    this.taken = new Int32Array(Math.ceil(size / 32));
  }

  /** How many cells there are to choose from without `excluded`, which may lie outside the population. */
  available(excluded: number): number {
    return this.size - (excluded >= 0 && excluded < this.size ? 1 : 0);
  }

  /** Fills `into` from `start` up to `end`. Floyd's method takes one draw a cell, however full the subset. */
  draw(key: number, excluded: number, into: Uint16Array | Uint32Array, start: number, end: number): void {
    const taken = this.taken;
    const available = this.available(excluded);
    for (let slot = start, last = available - (end - start); slot < end; slot++, last++) {
      let cell = (fraction(key, last) * (last + 1)) | 0;
      if (taken[cell >>> 5] & (1 << cell)) cell = last;
      taken[cell >>> 5] |= 1 << cell;
      into[slot] = cell;
    }
    if (end - start > taken.length / 8) taken.fill(0);
    else for (let slot = start; slot < end; slot++) taken[into[slot] >>> 5] = 0;
    if (available === this.size) return;
    // The last cell was left out of the draw, so it can stand in for the excluded one.
    for (let slot = start; slot < end; slot++) if (into[slot] === excluded) into[slot] = available;
  }
}

/** The quantile function of the successes in `trials`, each of probability `p`. */
export function binomialQuantile(trials: number, p: number): (u: number) => number {
  if (p === 0 || p === 1 || trials <= 0) return () => Math.max(0, trials * p);
  // Counts further from the mean than this are rarer than a 32-bit draw can tell.
  const reach = 8 * Math.sqrt(trials * p * (1 - p)) + 16;
  const least = Math.max(0, Math.floor(trials * p - reach));
  const most = Math.min(trials, Math.ceil(trials * p + reach));
  const logMass = [0];
  for (let k = least; k < most; k++)
    logMass.push(logMass[k - least] + Math.log(((trials - k) / (k + 1)) * (p / (1 - p))));
  const peak = logMass.reduce((a, b) => Math.max(a, b));
  let total = 0;
  const cumulative = Float64Array.from(logMass, (log) => {
    total += Math.exp(log - peak);
    return total;
  });
  return (u) => {
    let low = 0;
    let high = most - least;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (cumulative[middle] <= u * total) low = middle + 1;
      else high = middle;
    }
    return least + low;
  };
}
