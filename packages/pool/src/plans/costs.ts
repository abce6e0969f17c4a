/** What cells and synapses cost a donor. Bytes are an upper bound for every backend; work is a guess. */
import {
  heldTargets,
  type PopulationPlan,
  type ProjectionPlan,
  ringSlots,
  ruleOf,
  type StepPlan,
  synapseCount,
} from '@brain/compute';

/** Work is counted in updates of the cell with which donors measure their speed. */
const WORK = { bundle: 1.5, event: 1, plasticEvent: 3, trace: 0.1 };
/** The guess at a cell's rate, and at the largest share of cells that fire in a step. */
const SPIKES_A_MS = 0.05;
const MAX_ACTIVITY = 0.1;

/** A population's buffers are padded, and its kernels have constants. */
const OWNER_BYTES = 2 ** 14;
/** For the two engines that a share may become. */
export const ENGINE_BYTES = 2 ** 18;
/** A population is weighed in at most this many blocks, between which it can be cut. */
const MAX_BLOCKS = 2 ** 14;

/** The costs of one population, with the synapses that reach it. */
export interface Costs {
  population: PopulationPlan;
  /** Cells in each block, a multiple of 32. */
  blockSize: number;
  work: Float64Array;
  bytes: Float64Array;
  /** Bytes that a donor needs to hold any of it: the sources' rows, traces and spikes. */
  entryBytes: number;
}

function synapseCosts(projection: ProjectionPlan, activity: number) {
  const { wiring } = projection;
  if (wiring.storage === 'bundled') return { work: WORK.bundle / 32, bytes: 0 };
  const rule = ruleOf(projection);
  if (!rule) return { work: WORK.event * activity, bytes: wiring.storage === 'stored' ? 8 : 0 };
  const work = WORK.plasticEvent * (activity * (rule.onPost.length ? 2 : 1) + (rule.onStep.length ? 1 : 0));
  return { work, bytes: 8 + 4 * rule.variables.length + (rule.onPost.length ? 8 : 0) };
}

/** Synapses onto each block of the target population. */
function synapsesByBlock(plan: StepPlan, projection: ProjectionPlan, { blockSize, work }: Costs): Float64Array {
  const { source, target, wiring } = projection;
  const { shift, from, to } = heldTargets(plan, projection);
  const counts = new Float64Array(work.length);
  if (wiring.storage === 'stored') {
    const { columns } = wiring;
    const byWord = new Uint32Array((to >>> 5) + 1);
    for (let i = 0; i < columns.length; i++) byWord[(columns[i] + shift) >>> 5]++;
    for (let word = from >>> 5; 32 * word < to; word++) counts[Math.floor((32 * word) / blockSize)] += byWord[word];
    return counts;
  }
  const fanIn = wiring.storage === 'bundled' ? wiring.fanIn : (source.size * wiring.fanOut) / target.size;
  return counts.map((_, i) => fanIn * Math.max(0, Math.min(to, (i + 1) * blockSize) - Math.max(from, i * blockSize)));
}

function weigh(plan: StepPlan, population: PopulationPlan, ringBytes: number): Costs {
  const { name, size, variables, inputs } = population;
  const incoming = plan.projections.filter(({ target }) => target.population === name);
  const blockSize = 32 * Math.ceil(size / 32 / MAX_BLOCKS);
  const cells = new Float64Array(Math.ceil(size / blockSize)).map((_, i) => Math.min(blockSize, size - i * blockSize));
  const rules = incoming.flatMap((projection) => ruleOf(projection) ?? []);
  const traces = rules.reduce((sum, { post }) => sum + post.variables.length, 0);
  const kept = variables.filter(({ transient }) => !transient).length;
  const cellBytes = 4 * (kept + traces + rules.length) + 5 * inputs.length + ringBytes;
  const costs: Costs = {
    population,
    blockSize,
    work: cells.map((count) => count * ((population.spike ? 1 : WORK.trace) + WORK.trace * traces)),
    bytes: cells.map((count) => count * cellBytes),
    entryBytes: OWNER_BYTES,
  };
  for (const projection of incoming) {
    const each = synapseCosts(projection, Math.min(MAX_ACTIVITY, SPIKES_A_MS * plan.dt));
    for (const [block, synapses] of synapsesByBlock(plan, projection, costs).entries()) {
      costs.work[block] += synapses * each.work;
      costs.bytes[block] += synapses * each.bytes;
    }
    const { source, delays, wiring } = projection;
    const rowBytes = wiring.storage === 'stored' ? 4 + 4 * (ruleOf(projection)?.pre.variables.length ?? 0) : 0;
    costs.entryBytes += OWNER_BYTES + source.size * (delays.length * rowBytes + ringBytes);
  }
  // Room to list the cells that fired.
  costs.entryBytes += 4 * Math.max(0, ...incoming.flatMap(({ source, target }) => [source.size, target.size]));
  return costs;
}

export function costsOf(plan: StepPlan): Costs[] {
  const ringBytes = Math.max(...plan.populations.map(({ name }) => ringSlots(plan, name))) / 8;
  return plan.populations.map((population) => weigh(plan, population, ringBytes));
}

export const total = (values: Float64Array | readonly number[]): number =>
  (values as readonly number[]).reduce((sum, value) => sum + value, 0);

/** What one machine needs for all of it. */
export const bytesOf = (costs: readonly Costs[]): number =>
  ENGINE_BYTES + total(costs.map(({ bytes, entryBytes }) => entryBytes + total(bytes)));

/**
 * What a plan's cells and spikes need at the least. A few bytes on the wire can ask for any number of those, so a donor
 * looks at this before it compiles.
 */
export function leastBytesOf(plan: StepPlan): number {
  const sizes = plan.populations.map(({ name, size, variables, inputs }) => {
    const widths = variables.map(({ small, transient }) => (transient ? 0 : small ? 1 : 4));
    return size * (total(widths) + 4 * inputs.length + ringSlots(plan, name) / 8);
  });
  return (
    total(sizes) + 4 * Math.max(0, ...plan.projections.flatMap(({ source, target }) => [source.size, target.size]))
  );
}

/** What a checkpoint holds of cells and plastic synapses. */
export function stateBytesOf({ populations, projections }: StepPlan): number {
  const cells = populations.map(({ size, variables }) => size * variables.filter(({ transient }) => !transient).length);
  const synapses = projections.map((projection) => {
    const rule = ruleOf(projection);
    return rule ? synapseCount(projection) * (1 + rule.variables.length) : 0;
  });
  return 4 * (total(cells) + total(synapses));
}
