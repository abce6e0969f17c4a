import { checkNumber, deriveKey, InputError, normal, uniform } from '@brain/compute';
import { checkCount } from './activity.ts';
import { StoredSynapses } from './stored.ts';
import { MAX_SYNAPSES } from './synapses.ts';
import { type Layout, type Pattern, patternOf, type Wiring } from './wiring.ts';

/**
 * One weight that all share, a distribution, a function of the two cells, or an array.
 * An array follows the order of `pairs`; for any other wiring it goes source by source.
 */
export type Weight =
  | number
  | { uniform: readonly [low: number, high: number] }
  | { normal: readonly [mean: number, sd: number] }
  | ArrayLike<number>
  | ((source: number, target: number) => number);

export type WireOptions = Wiring & {
  /** The number of cells on each side. */
  sources: number;
  targets: number;
  /** Default 0. */
  seed?: number;
  /** Default 1. */
  weight?: Weight;
  /**
   * Leaves out self-connections: source s never reaches target `s + selfOffset`. It is 0 when both sides are the same
   * cells, and the start of the source slice less that of the target slice when they are slices of one population.
   */
  selfOffset?: number;
};

function checkedPattern(options: WireOptions): Pattern {
  const { sources, targets } = options;
  checkCount('sources', sources);
  checkCount('targets', targets);
  const selfOffset =
    options.selfOffset === undefined ? Number.NaN : checkNumber('selfOffset', options.selfOffset, { integer: true });
  return patternOf(options, { sources, targets, selfOffset }, ['sources', 'targets', 'seed', 'weight', 'selfOffset']);
}

/** Checks the wiring, and says how many synapses it makes (on average, if by chance) without making them. */
export function countSynapses(options: WireOptions): number {
  return checkedPattern(options).count;
}

/** Joins two populations. The same options give the same synapses, and the weights do not affect the wiring. */
export function wire(options: WireOptions): StoredSynapses {
  const { sources, targets, weight = 1 } = options;
  const seed = checkNumber('seed', options.seed ?? 0, { integer: true });
  const pattern = checkedPattern(options);
  // A wiring by chance may make more than its mean; this margin is 65 standard deviations.
  if (pattern.count > 0.999 * MAX_SYNAPSES) {
    throw new InputError(
      `wiring: expected fewer than ${Math.floor(0.999 * MAX_SYNAPSES)} stored synapses, got ${pattern.count}; split the projection`,
    );
  }
  const listed = typeof weight === 'object' && weight !== null && 'length' in weight ? weight : undefined;
  const layout = pattern.build(deriveKey(seed, 'wiring'), listed);
  const weights = layout.weights ?? makeWeights(weight, layout, deriveKey(seed, 'weight'));
  return new StoredSynapses({ sources, targets, ...layout, weights });
}

function makeWeights(weight: Weight, { offsets, columns }: Layout, key: number): Float32Array | number {
  if (typeof weight === 'number') return weight;
  const weights = new Float32Array(columns.length);
  if (typeof weight === 'function') {
    for (let source = 0, slot = 0; slot < columns.length; source++) {
      for (; slot < offsets[source + 1]; slot++) weights[slot] = weight(source, columns[slot]);
    }
  } else if (typeof weight !== 'object' || weight === null) {
    throw new InputError(`weight: expected ${WEIGHT_FORMS}, got ${JSON.stringify(weight)}`);
  } else if ('length' in weight) {
    if (weight.length !== weights.length) {
      throw new InputError(`weight: expected one for each of the ${weights.length} synapses, got ${weight.length}`);
    }
    weights.set(weight);
  } else if ('uniform' in weight) {
    const low = checkNumber('weight.uniform[0]', weight.uniform?.[0]);
    fillUniform(weights, key, low, checkNumber('weight.uniform[1]', weight.uniform[1], { min: low }) - low);
  } else if ('normal' in weight) {
    const mean = checkNumber('weight.normal[0]', weight.normal?.[0]);
    fillNormal(weights, key, mean, checkNumber('weight.normal[1]', weight.normal[1], { min: 0 }));
  } else {
    throw new InputError(`weight: expected ${WEIGHT_FORMS}, got ${JSON.stringify(weight)}`);
  }
  return weights;
}

const WEIGHT_FORMS = 'a number, an array, a function, { uniform: [low, high] } or { normal: [mean, sd] }';

function fillUniform(weights: Float32Array, key: number, low: number, width: number): void {
  for (let slot = 0; slot < weights.length; slot++) weights[slot] = low + width * uniform(key, slot);
}

function fillNormal(weights: Float32Array, key: number, mean: number, sd: number): void {
  for (let slot = 0; slot < weights.length; slot++) weights[slot] = mean + sd * normal(key, slot);
}
