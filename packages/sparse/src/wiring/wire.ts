import { checkKeys, checkNumber, deriveKey, hostMemory, InputError, MemoryError } from '@brain/compute';
import { checkCount, checkFinite, fitsFloat32 } from '../activity.ts';
import { StoredSynapses } from '../storage/stored.ts';
import { MAX_SYNAPSES } from '../storage/synapses.ts';
import { type Distribution, samplerOf } from './distribution.ts';
import type { Layout } from './layout.ts';
import { type Pattern, patternOf, WIRING_KINDS, type Wiring } from './wiring.ts';

/**
 * One weight that all share, a distribution, a function of the two cells, or an array.
 * An array follows the order of `pairs`; for any other wiring it goes source by source.
 */
export type Weight = number | Distribution | ArrayLike<number> | ((source: number, target: number) => number);

export type WireOptions = Wiring & {
  /** The number of cells on each side. */
  sources: number;
  targets: number;
  /** Default 0. */
  seed?: number;
  /** Default 1, or those of `synapses`. */
  weight?: Weight;
  /**
   * Leaves out self-connections: source s never reaches target `s + selfOffset`. It is 0 when both sides are the same
   * cells, and the start of the source slice less that of the target slice when they are slices of one population.
   */
  selfOffset?: number;
};

/** Bytes. Asking the system for its memory takes longer than a small wiring does. */
const SURE_TO_FIT = 2 ** 26;

function checkedPattern(options: WireOptions): Pattern {
  checkKeys('wire', options, ['sources', 'targets', 'seed', 'weight', 'selfOffset', ...WIRING_KINDS]);
  const { sources, targets } = options;
  checkCount('sources', sources);
  checkCount('targets', targets);
  const selfOffset =
    options.selfOffset === undefined ? Number.NaN : checkNumber('selfOffset', options.selfOffset, { integer: true });
  return patternOf(options, { sources, targets, selfOffset });
}

/** Checks the wiring, and says how many synapses it makes (on average, if by chance) without making them. */
export function countSynapses(options: WireOptions): number {
  return checkedPattern(options).count;
}

/** Joins two populations. The same options give the same synapses, and the weights do not affect the wiring. */
export function wire(options: WireOptions): StoredSynapses {
  const { sources, targets, weight = 'synapses' in options && options.synapses ? undefined : 1 } = options;
  const seed = checkNumber('seed', options.seed ?? 0, { integer: true });
  const pattern = checkedPattern(options);
  // A wiring by chance may make more than its mean; this margin is 65 standard deviations.
  if (pattern.count > 0.999 * MAX_SYNAPSES) {
    throw new InputError(
      `wiring: expected fewer than ${Math.floor(0.999 * MAX_SYNAPSES)} stored synapses, got ${pattern.count}; split the projection`,
    );
  }
  const bytes = 4 * sources + pattern.count * ((targets <= 2 ** 16 ? 2 : 4) + (typeof weight === 'number' ? 0 : 4));
  if (bytes > SURE_TO_FIT && bytes > hostMemory()) throw new MemoryError('this machine', bytes, hostMemory());
  const listed = typeof weight === 'object' && weight !== null && 'length' in weight ? weight : undefined;
  for (let i = 0; listed && i < listed.length; i++) if (!fitsFloat32(listed[i])) checkFinite(`weight[${i}]`, listed[i]);
  const layout = pattern.build(deriveKey(seed, 'wiring'), listed);
  const own = weight === undefined || listed ? layout.weights : undefined;
  const weights = own ?? makeWeights(weight as Weight, layout, deriveKey(seed, 'weight'));
  const { offsets, columns } = layout;
  return new StoredSynapses({ sources, targets, offsets, columns, weights }, { valid: true });
}

function makeWeights(weight: Weight, layout: Layout, key: number): Float32Array | number {
  if (typeof weight === 'number') {
    checkFinite('weight', weight);
    return weight;
  }
  const weights = new Float32Array(layout.columns.length);
  if (typeof weight === 'function') {
    for (let source = 0; source < layout.offsets.length - 1; source++) fillRow(weights, layout, source, weight);
  } else if (typeof weight !== 'object' || weight === null || !('length' in weight)) {
    samplerOf('weight', weight)(weights, key);
  } else if (weight.length === weights.length) {
    weights.set(weight);
  } else {
    throw new InputError(`weight: expected one for each of the ${weights.length} synapses, got ${weight.length}`);
  }
  return weights;
}

function fillRow(
  weights: Float32Array,
  { offsets, columns }: Layout,
  source: number,
  weightOf: (source: number, target: number) => number,
): void {
  for (let slot = offsets[source], end = offsets[source + 1]; slot < end; slot++) {
    const weight = weightOf(source, columns[slot]);
    if (!fitsFloat32(weight)) checkFinite(`weight(${source}, ${columns[slot]})`, weight);
    weights[slot] = weight;
  }
}
