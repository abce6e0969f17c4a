/**
 * A step plan: a whole network as plain data, which is all that a backend sees.
 *
 * The order of work in step n, on every backend:
 *
 * 1. Each projection in turn:
 *    a. runs its traces' `onStep`;
 *    b. delivers the spikes fired in step n − 1 − delay: `onPre` on each synapse of the row, then the row's `onSpike`;
 *    c. for each target that fired in step n − 1, runs `onPost` on its synapses, then its `onSpike`;
 *    d. runs `onStep` on every synapse.
 *    A delivery adds `quantise(amount, scale)` to an int32 sum of the target, so the order of arrival cannot matter.
 * 2. Each cell adds `float32(sum) / scale` to each input's variable, runs `update`, tests `spike`, and runs `reset` if
 *    it fired. Sums and transient variables then return to 0.
 */
import type { Expr, Statement } from './tree.ts';

export interface VariablePlan {
  readonly name: string;
  /** One value for all, or one each. */
  readonly initial: number | Float32Array;
  /** It holds only whole numbers from 0 to 255, so a backend may keep it in a byte. */
  readonly small?: boolean;
  /** It is 0 between steps, so a backend need not keep it. */
  readonly transient?: boolean;
}

export interface InputPlan {
  readonly variable: string;
  /** Fixed-point units in 1: a power of two, small enough that the worst case cannot overflow. */
  readonly scale: number;
}

export interface PopulationPlan {
  readonly name: string;
  readonly size: number;
  /**
   * The number of its first cell, a multiple of 32; above 0 only in a shard of a larger population. It counts in
   * `index`, in `rand` and in the target slices of projections, and never in buffers.
   */
  readonly firstCell: number;
  readonly variables: readonly VariablePlan[];
  readonly params: Readonly<Record<string, number>>;
  readonly inputs: readonly InputPlan[];
  /** Runs once on each cell when the engine is made, as if in step 0. */
  readonly init: readonly Statement[];
  readonly update: readonly Statement[];
  /**
   * Sees the locals of `update`. Null marks a population that the engine does not step: the caller writes its spikes
   * for every step, and they are not counted.
   */
  readonly spike: Expr | null;
  /** Has locals of its own. */
  readonly reset: readonly Statement[];
  /** Variables to test for NaN after each `update`. */
  readonly watch: readonly string[];
}

export interface SlicePlan {
  readonly population: string;
  readonly start: number;
  readonly size: number;
}

/** The variables of each row (`pre`) or of each cell of the target slice (`post`). */
export interface TracePlan {
  readonly variables: readonly VariablePlan[];
  readonly onStep: readonly Statement[];
  readonly onSpike: readonly Statement[];
}

/** Statements of `onPre` and `onPost` also read both sides' traces, and the target's variables as `post.name`. */
export interface RulePlan {
  readonly params: Readonly<Record<string, number>>;
  /** Each synapse's variables beside its weight, `w`. */
  readonly variables: readonly VariablePlan[];
  readonly pre: TracePlan;
  readonly post: TracePlan;
  /** Leaves the amount to deliver in the local `output`. */
  readonly onPre: readonly Statement[];
  readonly onPost: readonly Statement[];
  readonly onStep: readonly Statement[];
}

/** Source s has one row for each of the projection's delays: row `s × delays.length + d`. */
export interface StoredWiring {
  readonly storage: 'stored';
  /** Where each row starts, and where the last ends. */
  readonly offsets: Uint32Array;
  /** Targets, counted from the slice's start, in any order within a row. */
  readonly columns: Uint16Array | Uint32Array;
  readonly weights: number | Float32Array;
  readonly rule?: RulePlan;
}

/** Synapse k of source s is drawn at each spike: see `proceduralTarget`. It has one delay. */
export interface ProceduralWiring {
  readonly storage: 'procedural';
  readonly key: number;
  readonly fanOut: number;
  readonly weight: number;
}

/**
 * Each word of 32 targets listens to `fanIn` rotated words of 32 sources: see `bundledSource`. It has one delay.
 * Both slices start at a multiple of 32, and end at one or at the end of their population.
 */
export interface BundledWiring {
  readonly storage: 'bundled';
  readonly key: number;
  /** At most 255. */
  readonly fanIn: number;
  readonly weight: number;
}

export interface ProjectionPlan {
  /** Unique among projections and populations. */
  readonly name: string;
  readonly source: SlicePlan;
  /** In a shard, procedural and bundled synapses onto cells that the population lacks are dropped. */
  readonly target: SlicePlan;
  /** The variable of one of the target's inputs. */
  readonly input: string;
  /** Distinct delays in steps, ascending. */
  readonly delays: readonly number[];
  readonly wiring: StoredWiring | ProceduralWiring | BundledWiring;
}

export interface StepPlan {
  /** Milliseconds a step. */
  readonly dt: number;
  /** The most steps in one call of `Engine.run`. */
  readonly maxBatch: number;
  readonly populations: readonly PopulationPlan[];
  readonly projections: readonly ProjectionPlan[];
}

/** Spikes travel as bits: cell c is bit `c % 32` of word `c / 32`, and the bits past the last cell are 0. */
export const wordsFor = (cells: number): number => Math.ceil(cells / 32);

/** How many past steps of a population's spikes can still have an effect. */
export function historyDepth(plan: StepPlan, population: string): number {
  const outgoing = plan.projections.filter(({ source }) => source.population === population);
  return 1 + Math.max(0, ...outgoing.flatMap(({ delays }) => delays.slice(-1)));
}

/** How many steps of spikes an engine keeps. Step n lies in slot `n mod ringSlots`. */
export function ringSlots(plan: StepPlan, population: string): number {
  return historyDepth(plan, population) + plan.maxBatch;
}

export const slotOf = (step: number, slots: number): number => ((step % slots) + slots) % slots;

export function populationOf(plan: StepPlan, name: string): PopulationPlan {
  const population = plan.populations.find((candidate) => candidate.name === name);
  if (!population) throw new Error(`the plan has no population "${name}"`);
  return population;
}

export function inputOf(plan: StepPlan, projection: ProjectionPlan): InputPlan {
  const input = populationOf(plan, projection.target.population).inputs.find((i) => i.variable === projection.input);
  if (!input) throw new Error(`the target of "${projection.name}" has no input "${projection.input}"`);
  return input;
}

export const ruleOf = ({ wiring }: ProjectionPlan): RulePlan | undefined =>
  wiring.storage === 'stored' ? wiring.rule : undefined;

/** A float32 amount in fixed point, truncated toward 0 as a cast does on every device. */
export const quantise = (amount: number, scale: number): number => (Math.fround(amount) * scale) | 0;

export function synapseCount({ wiring, source, target }: ProjectionPlan): number {
  if (wiring.storage === 'stored') return wiring.columns.length;
  return wiring.storage === 'procedural' ? source.size * wiring.fanOut : target.size * wiring.fanIn;
}

/** The cost of a step in cell updates, guessing that one synapse in 200 carries a spike. */
export const workOf = (cells: number, synapses: number): number => cells + synapses / 200;

/** A variable's first values, one for each of `count` owners. */
export function initialValues({ initial }: Pick<VariablePlan, 'initial'>, count: number): Float32Array {
  return typeof initial === 'number' ? new Float32Array(count).fill(initial) : initial.slice();
}

/** The cells of a target slice that its population holds, as places in the population's buffers. */
export function heldTargets(plan: StepPlan, { target }: ProjectionPlan): { shift: number; from: number; to: number } {
  const { firstCell, size } = populationOf(plan, target.population);
  const shift = target.start - firstCell;
  const from = Math.min(size, Math.max(0, shift));
  return { shift, from, to: Math.max(from, Math.min(size, shift + target.size)) };
}

/** An entry that the plan guarantees. */
export function lookUp<Value>(map: ReadonlyMap<string, Value>, name: string): Value {
  const value = map.get(name);
  if (value === undefined) throw new Error(`the plan has no "${name}"`);
  return value;
}
