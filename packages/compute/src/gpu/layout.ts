/** Where everything in a plan lies on the device, and what it starts as. */
import {
  heldTargets,
  initialValues,
  inputOf,
  lookUp,
  type PopulationPlan,
  type ProjectionPlan,
  ringSlots,
  type StepPlan,
  type StoredWiring,
  type VariablePlan,
  wordsFor,
} from '../plan.ts';
import { namesRead } from '../tree.ts';
import type { Device } from './device.ts';
import { type Column, type Element, type HostArray, Memory, type Range, sum } from './memory.ts';

export type Columns = ReadonlyMap<string, Column>;

/** What `read`, `write` and `setParam` reach by name. */
export interface Owner {
  /** Each parameter's word of the control block. */
  params: Map<string, number>;
  /** The first of its words among the counters. */
  counters: number;
  /** The variables that are kept. */
  variables: Columns;
}

export interface Cells extends Owner {
  plan: PopulationPlan;
  /** The control word that holds the ring slot of the batch's first step. */
  firstSlot: number;
  /** One column of spike words for each slot. */
  ring: Column[];
  /** Inputs that only bundles feed have none. */
  sums: Columns;
}

/** For each target, its synapses and their rows. */
export interface Transpose {
  offsets: Column;
  synapses: Column;
  rows?: Column;
  /** `offsets`, on the host. */
  starts: Uint32Array;
}

export interface Stored {
  offsets: Column;
  /** `offsets`, on the host. */
  rowStarts: Uint32Array;
  columns: Column;
  /** `w`, unless it is shared and fixed, and the rule's own. */
  synapses: Columns;
  pre: Columns;
  post: Columns;
  transpose?: Transpose;
}

export interface Route extends Owner {
  plan: ProjectionPlan;
  source: Cells;
  target: Cells;
  scale: number;
  /** Column c of the target slice is cell `c + shift` of the population. */
  shift: number;
  /** The population's cells that are in the slice. */
  held: Range;
  delays?: Column;
  stored?: Stored;
}

/** An owner's counters: two of 64 bits, and the steps that were left in the batch at its first NaN. */
export const COUNTERS = { events: 0, spikes: 2, fault: 4, words: 6 };
/** The control word that holds the low 32 bits of the number of the batch's first step. */
export const FIRST_STEP = 0;

export interface Layout {
  plan: StepPlan;
  memory: Memory;
  /** The words that the host sends before each batch. */
  control: Column;
  /** The first of the control words that hold each step's time. */
  times: number;
  counters: Column;
  populations: Map<string, Cells>;
  routes: Route[];
  /** First values. They are made one at a time, and only once the device has found room for them. */
  contents: (() => [column: Column, values: HostArray][])[];
}

export const asElements = ({ type }: Column, values: Float32Array): HostArray =>
  type === 'u8' ? new Uint8Array(values) : values;

function named(variables: readonly { name: string }[], columns: readonly Column[]): Columns {
  return new Map(variables.map(({ name }, i) => [name, columns[i]]));
}

function placeTranspose({ memory, contents }: Layout, wiring: StoredWiring, targets: number, needsRows: boolean) {
  const { offsets: rowStarts, columns } = wiring;
  const rowCount = rowStarts.length - 1;
  const starts = new Uint32Array(targets + 1);
  for (let i = 0; i < columns.length; i++) starts[columns[i] + 1]++;
  for (let target = 0; target < targets; target++) starts[target + 1] += starts[target];
  const rowType = rowCount <= 2 ** 16 ? 'u16' : 'u32';
  const [offsets] = memory.table(targets + 1, ['u32']);
  const [synapses, rows] = memory.table(columns.length, needsRows ? ['u32', rowType] : ['u32']);
  contents.push(() => {
    const next = starts.slice();
    const order = new Uint32Array(columns.length);
    const owners = new (rowType === 'u16' ? Uint16Array : Uint32Array)(needsRows ? columns.length : 0);
    for (let row = 0; row < rowCount; row++) {
      for (let i = rowStarts[row]; i < rowStarts[row + 1]; i++) {
        const entry = next[columns[i]]++;
        order[entry] = i;
        if (needsRows) owners[entry] = row;
      }
    }
    const made: [Column, HostArray][] = [
      [offsets, starts],
      [synapses, order],
    ];
    return needsRows ? [...made, [rows, owners]] : made;
  });
  return { offsets, synapses, rows, starts };
}

function placeStored(layout: Layout, wiring: StoredWiring, targets: number): Stored {
  const { memory, contents } = layout;
  const { rule, weights } = wiring;
  const place = (count: number, variables: readonly VariablePlan[], ...others: Element[]) => {
    const columns = memory.table(count, [...variables.map((): Element => 'f32'), ...others]);
    for (const [i, { initial }] of variables.entries()) {
      if (initial === 0) continue;
      contents.push(() => [[columns[i], typeof initial === 'number' ? initialValues({ initial }, count) : initial]]);
    }
    return [named(variables, columns), ...columns.slice(variables.length)] as const;
  };
  const own = rule || typeof weights !== 'number' ? [{ name: 'w', initial: weights }, ...(rule?.variables ?? [])] : [];
  const [pre, offsets] = place(wiring.offsets.length, rule?.pre.variables ?? [], 'u32');
  const [post] = place(targets, rule?.post.variables ?? []);
  const [synapses, columns] = place(wiring.columns.length, own, wiring.columns.BYTES_PER_ELEMENT === 2 ? 'u16' : 'u32');
  contents.push(() => [
    [offsets, wiring.offsets],
    [columns, wiring.columns],
  ]);
  const needsRows = [...namesRead(rule?.onPost ?? [])].some((name) => pre.has(name));
  const transpose = rule?.onPost.length ? placeTranspose(layout, wiring, targets, needsRows) : undefined;
  return { offsets, rowStarts: wiring.offsets, columns, synapses, pre, post, transpose };
}

function placeCells({ plan, memory, contents }: Layout, population: PopulationPlan, hasBytes: boolean) {
  const kept = population.variables.filter(({ transient }) => !transient);
  const columns = memory.table(
    population.size,
    kept.map(({ small }) => (small && hasBytes ? 'u8' : 'f32')),
  );
  for (const [i, { initial }] of kept.entries()) {
    if (typeof initial !== 'number') contents.push(() => [[columns[i], asElements(columns[i], initial)]]);
  }
  const scattered = plan.projections.filter(
    ({ target, wiring }) => target.population === population.name && wiring.storage !== 'bundled',
  );
  const summed = [...new Set(scattered.map(({ input }) => input))].map((name) => ({ name }));
  const sums = memory.table(population.size, Array(summed.length).fill('u32'), { atomic: true });
  return { variables: named(kept, columns), sums: named(summed, sums) };
}

export const paramsOf = (part: PopulationPlan | ProjectionPlan): Readonly<Record<string, number>> =>
  'params' in part ? part.params : (part.wiring.storage === 'stored' && part.wiring.rule?.params) || {};

export function createLayout(plan: StepPlan, { pageBytes, language }: Device): Layout {
  const memory = new Memory(pageBytes);
  const parts = [...plan.populations, ...plan.projections];
  const times = 1 + plan.populations.length + sum(parts.map((part) => Object.keys(paramsOf(part)).length));
  const [control] = memory.table(times + plan.maxBatch, ['u32']);
  const [counters] = memory.table(COUNTERS.words * parts.length, ['u32'], { atomic: true });
  const layout: Layout = { plan, memory, control, times, counters, populations: new Map(), routes: [], contents: [] };

  let nextWord = 1 + plan.populations.length;
  const owner = (part: PopulationPlan | ProjectionPlan) => ({
    params: new Map(Object.keys(paramsOf(part)).map((name) => [name, nextWord++])),
    counters: COUNTERS.words * parts.indexOf(part),
  });
  // Most kernels read the control words, delays and several rings, so these come first and share a page.
  const delayColumns = plan.projections.map(({ delays }) =>
    delays.length > 1 ? memory.table(delays.length, ['u32'])[0] : undefined,
  );
  const rings = plan.populations.map(({ name, size }) =>
    memory.table(wordsFor(size), Array(ringSlots(plan, name)).fill('u32'), { packed: true }),
  );
  for (const [i, population] of plan.populations.entries()) {
    const cells = { plan: population, firstSlot: 1 + i, ring: rings[i], ...owner(population) };
    layout.populations.set(population.name, { ...cells, ...placeCells(layout, population, language.hasBytes) });
  }
  for (const [i, projection] of plan.projections.entries()) {
    const { shift, from, to } = heldTargets(plan, projection);
    const { wiring, source, target } = projection;
    const delays = delayColumns[i];
    if (delays) layout.contents.push(() => [[delays, Uint32Array.from(projection.delays)]]);
    const stored = wiring.storage === 'stored' ? placeStored(layout, wiring, target.size) : undefined;
    layout.routes.push({
      ...owner(projection),
      plan: projection,
      source: lookUp(layout.populations, source.population),
      target: lookUp(layout.populations, target.population),
      variables: new Map(stored ? [...stored.synapses, ...stored.pre, ...stored.post] : []),
      scale: inputOf(plan, projection).scale,
      shift,
      held: [from, to],
      delays,
      stored,
    });
  }
  return layout;
}
