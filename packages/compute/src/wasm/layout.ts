import { type PopulationPlan, ringSlots, type StepPlan } from '../plan.ts';
import type { Heap } from './heap.ts';
import { add, mul, type Operand, op } from './wat.ts';

/** A thread's share of a population is a multiple of this, so no two threads write one 64-bit word of spikes. */
export const CELLS_A_WORD = 64;
/** In a large population it is a multiple of this, so no two threads write one cache line of spikes. */
const CELLS_A_LINE = 512;

export const roundUp = (value: number, unit: number): number => Math.ceil(value / unit) * unit;

/** Where a population lies in memory, and which cells each thread owns. */
export interface PopulationLayout {
  plan: PopulationPlan;
  id: number;
  /** Cells in each buffer: the size, rounded up. */
  capacity: number;
  variables: Map<string, number>;
  /** The variables that are kept in bytes. */
  small: Set<string>;
  params: Map<string, number>;
  sums: Map<string, number>;
  ring: { address: number; slots: number; slotBytes: number };
  /** Thread t owns the cells from `bounds[t]` to `bounds[t + 1]`. */
  bounds: number[];
}

/** What every kernel writer needs. A thread delivers only to the cells that it owns, so nothing is locked. */
export interface Layout {
  plan: StepPlan;
  heap: Heap;
  populations: Map<string, PopulationLayout>;
  threads: {
    /** Room for a list of cells or rows, twice as long as any slice. */
    scratch: number;
    /** An int64 count of events, then one of spikes for each population. */
    counts: number;
    /** The step of the first NaN, counted from 1 within the batch, then the population's id. */
    fault: number;
  }[];
}

/** Functions for the module, which do nothing when all their arguments are 0, and the calls that each thread makes to them. */
export interface Kernel {
  functions: string[];
  step(thread: number): string;
  /** Flushes values that have decayed nearly to 0. */
  sweep?(thread: number): string;
}

export function placeParams(heap: Heap, params: Readonly<Record<string, number>>): Map<string, number> {
  return new Map(Object.entries(params).map(([name, value]) => [name, heap.values(Float32Array, 1, value)]));
}

function placePopulation(whole: StepPlan, heap: Heap, threads: number, id: number): PopulationLayout {
  const plan = whole.populations[id];
  const kept = plan.variables.filter(({ transient }) => !transient);
  const isInput = (name: string) => plan.inputs.some(({ variable }) => variable === name);
  const small = new Set(
    kept.filter((v) => v.small && !isInput(v.name) && !plan.watch.includes(v.name)).map((v) => v.name),
  );
  const capacity = roundUp(plan.size, CELLS_A_WORD);
  const unit = plan.size >= 3 * CELLS_A_LINE * threads ? CELLS_A_LINE : CELLS_A_WORD;
  const slots = ringSlots(whole, plan.name);
  const slotBytes = roundUp(capacity, unit) / 8;
  const bound = (thread: number) => Math.min(capacity, Math.round((plan.size * thread) / threads / unit) * unit);
  return {
    plan,
    id,
    capacity,
    variables: new Map(
      kept.map(({ name, initial }) => [
        name,
        heap.values(small.has(name) ? Uint8Array : Float32Array, capacity, initial),
      ]),
    ),
    small,
    params: placeParams(heap, plan.params),
    sums: new Map(plan.inputs.map(({ variable }) => [variable, heap.reserve(capacity * 4)])),
    ring: { address: heap.reserve(slots * slotBytes), slots, slotBytes },
    bounds: [...Array.from({ length: threads }, (_, thread) => bound(thread)), capacity],
  };
}

export function createLayout(plan: StepPlan, heap: Heap, threads: number): Layout {
  const listed = plan.projections.flatMap(({ source, target }) => [source.size, target.size]);
  return {
    plan,
    heap,
    populations: new Map(plan.populations.map(({ name }, id) => [name, placePopulation(plan, heap, threads, id)])),
    threads: Array.from({ length: threads }, () => ({
      scratch: heap.reserve(8 * Math.max(0, ...listed)),
      counts: heap.reserve(8 * (1 + plan.populations.length)),
      fault: heap.reserve(8),
    })),
  };
}

/** Code for the address of a population's spikes of `lag` steps ago. */
export function spikesAt({ id, ring }: PopulationLayout, lag: Operand): string {
  const slot = op('i32.rem_u', op('i32.sub', add(`(global.get $slot${id})`, ring.slots), lag), ring.slots);
  return add(ring.address, mul(slot, ring.slotBytes));
}
