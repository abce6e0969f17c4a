/** How much teaching a projection needs, and how much it can take. */
import { checkKeys, checkNumber } from '@brain/compute';
import { type Activity, Drive, type Synapses, statistics } from '@brain/sparse';
import { BOUNDS } from './define.ts';

/** The rate at which `shorter` presentations of Oja's rule on spikes teach as much as `presentations` do at `rate`. */
export function equivalentRate(rate: number, presentations: number, shorter: number): number {
  checkNumber('rate', rate, { min: 0, max: 1 });
  checkNumber('presentations', presentations, { above: 0 });
  return -Math.expm1((presentations / checkNumber('shorter', shorter, { above: 0 })) * Math.log1p(-rate));
}

/** How many cells one pattern shares, on average, with all the others: `patterns · active² / cells`. */
export function collisionLoad({
  patterns,
  active,
  cells,
}: {
  patterns: number;
  active: number;
  cells: number;
}): number {
  checkNumber('patterns', patterns, { min: 0 });
  checkNumber('cells', cells, { above: 0 });
  return (patterns * checkNumber('active', active, { min: 0, max: cells }) ** 2) / cells;
}

/** Outputs more alike than this no longer tell their inputs apart. */
const MAX_COSINE = 0.7;
/** Weights are pinned when their mean size passes this share of the bound, and the largest is under 1.5 times that mean. */
const MAX_FILL = 0.6;
const MIN_CONTRAST = 1.5;
const DEFAULT_PROBES = 256;

export interface Saturation {
  saturated: boolean;
  /** The mean cosine between the outputs for two different probes, of those that gave any output. */
  meanCosine: number;
  /** The mean absolute weight over the bound. */
  fill: number;
  /** The largest absolute weight over the mean. */
  contrast: number;
}

/**
 * Whether a projection has learned so much that it answers everything alike.
 * `probes` are inputs that it should tell apart; by default, up to 256 single sources, evenly spaced.
 */
export function saturation(
  synapses: Synapses,
  options: { bound?: number; probes?: Iterable<Activity> } = {},
): Saturation {
  checkKeys('saturation', options, ['bound', 'probes']);
  const { meanAbs, maxAbs } = statistics(synapses);
  const fill = meanAbs / checkNumber('bound', options.bound ?? BOUNDS.within, { above: 0 });
  const contrast = meanAbs > 0 ? maxAbs / meanAbs : 1;
  const count = Math.min(DEFAULT_PROBES, synapses.sources);
  const probes = options.probes ?? Array.from({ length: count }, (_, i) => Math.floor((i * synapses.sources) / count));
  const meanCosine = meanOutputCosine(synapses, probes);
  return {
    saturated: meanCosine > MAX_COSINE || (fill > MAX_FILL && contrast < MIN_CONTRAST),
    meanCosine,
    fill,
    contrast,
  };
}

/** For n unit vectors, the cosines of all ordered pairs add up to `|sum|² − n`, so no pair need be formed. */
function meanOutputCosine(synapses: Synapses, probes: Iterable<Activity>): number {
  const sum = new Float64Array(synapses.targets);
  const output = new Drive(synapses.targets);
  let n = 0;
  for (const probe of probes) {
    const { touched, values } = synapses.propagate(probe, output.clear());
    const norm = Math.sqrt(touched.reduce((squares, cell) => squares + values[cell] ** 2, 0));
    if (norm === 0) continue;
    for (const cell of touched) sum[cell] += values[cell] / norm;
    n++;
  }
  return n < 2 ? 0 : (sum.reduce((squares, value) => squares + value * value, 0) - n) / (n * (n - 1));
}
