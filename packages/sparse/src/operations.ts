import { checkKeys, checkNumber } from '@brain/compute';
import { checkCount } from './activity.ts';
import { GrowingSynapses } from './storage/growing.ts';
import { collect, StoredSynapses } from './storage/stored.ts';
import type { Synapses } from './storage/synapses.ts';

/** The same synapses from targets back to sources, with their weights but no extra state. Each row ascends. */
export function transpose(synapses: Synapses): StoredSynapses {
  return collect(synapses.targets, synapses.sources, (emit) =>
    synapses.each((weight, source, target) => emit(target, source, weight)),
  );
}

/** Changes every weight in place. A shared weight stays shared. */
function changeWeights(synapses: Synapses, change: (weight: number) => number): void {
  const weights = synapses.weights;
  if (typeof weights === 'number') {
    synapses.weights = Math.fround(change(weights));
    return;
  }
  synapses.each((weight, _source, _target, slot) => {
    weights[slot] = change(weight);
  });
}

/** Keeps every weight between `low` and `high`, in place. Either may be infinite. */
export function clampWeights(synapses: Synapses, low: number, high: number): void {
  if (low !== Number.NEGATIVE_INFINITY) checkNumber('low', low);
  if (high !== Number.POSITIVE_INFINITY) checkNumber('high', high, { min: low });
  changeWeights(synapses, (weight) => Math.min(high, Math.max(low, weight)));
}

/**
 * Multiplies every weight, in place, and returns the factor used. Given a `bound`, it stops where the largest weight
 * reaches the bound or falls to a quarter of it, so that repeated scaling down cannot erase what was learned.
 */
export function rescale(synapses: Synapses, factor: number, options: { bound?: number } = {}): number {
  checkKeys('rescale', options, ['bound']);
  const { bound } = options;
  let used = checkNumber('factor', factor, { min: 0 });
  const { maxAbs } = statistics(synapses);
  if (bound !== undefined) {
    const toBound = checkNumber('bound', bound, { above: 0 }) / maxAbs;
    used = Math.min(Math.max(used, Math.min(1, toBound / 4)), Math.max(1, toBound));
  }
  checkNumber('the largest rescaled weight', Math.fround(used * maxAbs));
  changeWeights(synapses, (weight) => weight * used);
  return used;
}

/** Scales each target's inputs to the given L2 norm, in place. A target whose inputs are all zero is left alone. */
export function normalise(synapses: Synapses, norm = 1): void {
  checkNumber('norm', Math.fround(norm), { above: 0 });
  const squares = new Float64Array(synapses.targets);
  synapses.each((weight, _source, target) => {
    squares[target] += weight * weight;
  });
  const factors = squares.map((sum) => (sum > 0 ? norm / Math.sqrt(sum) : 1));
  const weights = synapses.ownWeights();
  synapses.each((weight, _source, target, slot) => {
    weights[slot] = weight * factors[target];
  });
}

/** A copy, with its extra state, in which each target keeps its k inputs of largest absolute weight. A tie goes to the lower source. */
export function keepStrongest(synapses: Synapses, k: number): StoredSynapses {
  checkCount('k', k);
  const inputs = transpose(synapses);
  const sizes = inputs.ownWeights().map(Math.abs);
  const bars = new Float32Array(synapses.targets);
  const tiesLeft = new Uint32Array(synapses.targets).fill(k);
  for (let target = 0; target < synapses.targets; target++) {
    if (inputs.fanOut(target) <= k) continue;
    const sorted = sizes.subarray(inputs.starts[target], inputs.ends[target]).sort();
    bars[target] = k > 0 ? sorted[sorted.length - k] : Number.POSITIVE_INFINITY;
    tiesLeft[target] = k > 0 ? sorted.lastIndexOf(bars[target]) + 1 - (sorted.length - k) : 0;
  }
  const copy = GrowingSynapses.from(synapses);
  copy.prune((weight, _source, target) => {
    if (Math.abs(weight) !== bars[target]) return Math.abs(weight) < bars[target];
    if (tiesLeft[target] === 0) return true;
    tiesLeft[target]--;
    return false;
  });
  return StoredSynapses.from(copy);
}

/** Of the weights, unless named otherwise. All are 0 where there is no synapse. */
export interface Statistics {
  count: number;
  /** Synapses over possible pairs. */
  density: number;
  min: number;
  max: number;
  mean: number;
  /** The standard deviation of the population. */
  sd: number;
  meanAbs: number;
  maxAbs: number;
  maxFanIn: number;
  maxFanOut: number;
}

export function statistics(synapses: Synapses): Statistics {
  const { count, sources, targets, starts, ends, columns } = synapses;
  const fanIns = new Uint32Array(targets);
  let [min, max] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  let [sum, sumAbs, squares, maxFanIn, maxFanOut] = [0, 0, 0, 0, 0];
  // Sums are taken about the first weight, so a small spread about a large mean does not cancel.
  let origin = Number.NaN;
  for (let source = 0; source < sources; source++) {
    maxFanOut = Math.max(maxFanOut, ends[source] - starts[source]);
    for (let slot = starts[source]; slot < ends[source]; slot++) {
      const weight = synapses.weightAt(slot);
      if (Number.isNaN(origin)) origin = weight;
      if (weight < min) min = weight;
      if (weight > max) max = weight;
      sum += weight - origin;
      squares += (weight - origin) ** 2;
      sumAbs += Math.abs(weight);
      maxFanIn = Math.max(maxFanIn, ++fanIns[columns[slot]]);
    }
  }
  if (count === 0)
    return { count, density: 0, min: 0, max: 0, mean: 0, sd: 0, meanAbs: 0, maxAbs: 0, maxFanIn, maxFanOut };
  return {
    count,
    density: count / (sources * targets),
    min,
    max,
    mean: origin + sum / count,
    sd: Math.sqrt(Math.max(0, squares / count - (sum / count) ** 2)),
    meanAbs: sumAbs / count,
    maxAbs: Math.max(Math.abs(min), Math.abs(max)),
    maxFanIn,
    maxFanOut,
  };
}

/** FNV-1a-64 of the weights' little-endian float32 bytes, row by row, as 16 hexadecimal digits. */
export function digest(synapses: Synapses): string {
  // The hash is kept in two halves, since BigInt would allocate for every byte. The prime is 2⁴⁰ + 0x1b3.
  let high = 0xcbf29ce4 | 0;
  let low = 0x84222325 | 0;
  const { sources, starts, ends } = synapses;
  const float = new Float32Array(1);
  const bits = new Int32Array(float.buffer);
  for (let source = 0; source < sources; source++) {
    for (let slot = starts[source]; slot < ends[source]; slot++) {
      float[0] = synapses.weightAt(slot);
      for (let shift = 0; shift < 32; shift += 8) {
        low ^= (bits[0] >>> shift) & 0xff;
        const carry = (Math.imul(low >>> 16, 0x1b3) + (Math.imul(low & 0xffff, 0x1b3) >>> 16)) >>> 16;
        high = (Math.imul(high, 0x1b3) + (low << 8) + carry) | 0;
        low = Math.imul(low, 0x1b3);
      }
    }
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}
