/**
 * Adds sums to the variables that outlive a step. Most cells hear nothing in most steps, so stored synapses log the
 * sums that they touch, and only those are visited. If the log fills, or the synapses keep none, all are.
 */
import { lookUp, ruleOf } from '../plan.ts';
import { type Kernel, type Layout, type PopulationLayout, roundUp } from './layout.ts';
import { ZERO } from './vector-printer.ts';
import { func, invoke, less, load, op, repeat, set, store, sub } from './wat.ts';

/** Visiting a logged sum costs about as much as sweeping this many. */
const CELLS_AN_ENTRY = 8;

/** A log starts with the address of its next entry, and the address past which it counts as full. */
export const LOG_NEXT = 0;
export const LOG_LIMIT = 4;
const LOG_ENTRIES = 8;

export interface InputKernel extends Kernel {
  /** Each thread's log, by population id and variable. Absent where nothing is logged. */
  logs: Map<string, number[]>;
}

export const logKey = ({ id }: PopulationLayout, variable: string): string => `${id} ${variable}`;

const params = ['$i', '$to', '$distance', '$unit f32'];
const variable = sub('$at', '$distance');

const FUNCTIONS = [
  func(
    '$receiveAll',
    { params, i32: ['$at'], v128: ['$units'] },
    set('$units', op('f32x4.splat', '$unit')),
    repeat(
      '$at',
      '$i',
      '$to',
      16,
      op(
        'v128.store',
        variable,
        op(
          'f32x4.add',
          op('v128.load', variable),
          op('f32x4.mul', op('f32x4.convert_i32x4_s', op('v128.load', '$at')), '$units'),
        ),
      ),
      op('v128.store', '$at', ZERO),
    ),
  ),
  func(
    '$receiveLogged',
    { params, i32: ['$at'] },
    repeat(
      '$i',
      '$i',
      '$to',
      4,
      set('$at', load('$i')),
      op(
        'f32.store',
        variable,
        op('f32.add', op('f32.load', variable), op('f32.mul', op('f32.convert_i32_s', load('$at')), '$unit')),
      ),
      store('$at', 0),
    ),
  ),
];

/** The longest row that reaches the input, or nothing if some of its synapses keep no log. */
function longestRow({ plan }: Layout, population: string, input: string): number | undefined {
  let longest = 0;
  for (const projection of plan.projections) {
    if (projection.target.population !== population || projection.input !== input) continue;
    if (projection.wiring.storage !== 'stored' || ruleOf(projection)) return undefined;
    const { offsets } = projection.wiring;
    for (let row = 1; row < offsets.length; row++) longest = Math.max(longest, offsets[row] - offsets[row - 1]);
  }
  return longest;
}

export function inputKernel(layout: Layout): InputKernel {
  const { heap } = layout;
  const logs = new Map<string, number[]>();
  const calls = layout.threads.map((): string[] => []);
  for (const cells of layout.populations.values()) {
    const lasting = cells.plan.inputs.filter(
      (input) => !cells.plan.variables.some((v) => v.name === input.variable && v.transient),
    );
    for (const { variable: name, scale } of lasting) {
      const sums = lookUp(cells.sums, name);
      const rest = [sums - lookUp(cells.variables, name), `(f32.const ${1 / scale})`];
      const overrun = longestRow(layout, cells.plan.name, name);
      const addresses = calls.map((code, thread) => {
        const [from, to] = [cells.bounds[thread], cells.bounds[thread + 1]];
        const all = invoke('$receiveAll', sums + 4 * from, sums + 4 * to, ...rest);
        if (overrun === undefined) return code.push(all);
        const bytes = 4 * (roundUp(to - from, CELLS_AN_ENTRY) / CELLS_AN_ENTRY);
        const log = heap.reserve(LOG_ENTRIES + bytes + 4 * overrun);
        const first = log + LOG_ENTRIES;
        heap.later((buffer) => new Uint32Array(buffer, log, 2).set([first, first + bytes]));
        const logged = invoke('$receiveLogged', first, load(log + LOG_NEXT), ...rest);
        code.push(
          `(if ${less(load(log + LOG_NEXT), first + bytes)} (then ${logged}) (else ${all}))`,
          store(log + LOG_NEXT, first),
        );
        return log;
      });
      if (overrun !== undefined) logs.set(logKey(cells, name), addresses);
    }
  }
  return { logs, functions: FUNCTIONS, step: (thread) => calls[thread].join('\n') };
}
