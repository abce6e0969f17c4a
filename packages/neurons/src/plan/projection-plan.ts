/** Turns projections into their part of a step plan, and scales each input so that its sum cannot overflow. */
import {
  deriveKey,
  type Expr,
  InputError,
  type ProjectionPlan,
  type RulePlan,
  type Statement,
  type SynapseModel,
  type TraceModel,
  type TracePlan,
  tree,
} from '@brain/compute';
import { delaySteps } from '../network/delays.ts';
import type { Cells, Description, Projection } from '../network/description.ts';
import { type Resolved, valueAt } from '../values.ts';
import type { SynapseTable } from './synapse-table.ts';

const { assign, call, mapStatements, name, namesWritten, number, substitute } = tree;

/** The parameter that switches changes of weight on and off. */
export const LEARNING = 'learning';

export interface ProjectionState {
  /** Absent where the synapses are drawn from a seed. */
  table?: SynapseTable;
  /** The one weight of synapses that are drawn from a seed. */
  weight?: number;
  params: Record<string, number>;
  /** The values of the rule's traces, where they have been saved. */
  traces: Record<string, Resolved>;
}

const clamp = (value: Expr, low: number, high: number) => call('min', call('max', value, low), high);
const limitOf = ({ bounds }: SynapseModel) => Math.max(Math.abs(bounds[0]), Math.abs(bounds[1]));

function rulePlan(rule: SynapseModel, state: ProjectionState, table: SynapseTable, dt: number): RulePlan {
  const bind = (statements: readonly Statement[]) =>
    mapStatements(statements, (expr) => substitute(expr, new Map([['dt', number(dt)]])));
  const bounded = (statements: readonly Statement[]) => {
    if (!namesWritten(statements).has('w')) return bind(statements);
    const kept = call('select', name(LEARNING), clamp(name('w'), ...rule.bounds), name('w.frozen'));
    return [assign('w.frozen', name('w')), ...bind(statements), assign('w', kept)];
  };
  const traces = ({ initial, onStep, onSpike }: TraceModel): TracePlan => ({
    variables: Object.entries(initial).map(([trace, value]) => ({
      name: trace,
      initial: state.traces[trace] ?? value,
    })),
    onStep: bind(onStep),
    onSpike: bind(onSpike),
  });
  const limited = assign('output', clamp(name('output'), -limitOf(rule), limitOf(rule)));
  return {
    params: state.params,
    variables: Object.keys(rule.state).map((variable) => ({ name: variable, initial: table.variables[variable] })),
    pre: traces(rule.pre),
    post: traces(rule.post),
    onPre: [
      assign('output', name('w')),
      ...bounded(rule.onPre),
      ...(namesWritten(rule.onPre).has('output') ? [limited] : []),
    ],
    onPost: bounded(rule.onPost),
    onStep: bounded(rule.onStep),
  };
}

export function projectionPlan(
  { dt, seed }: Description,
  projection: Projection,
  state: ProjectionState,
  input: string,
): ProjectionPlan {
  const { options } = projection;
  const slice = ({ name: population, start, size }: Cells) => ({ population, start, size });
  const ends = { name: projection.name, source: slice(projection.source), target: slice(projection.target), input };
  const { table, weight = 0 } = state;
  if (table) {
    const { delays, offsets, columns, variables } = table;
    const rule = options.learn && rulePlan(options.learn, state, table, dt);
    return { ...ends, delays, wiring: { storage: 'stored', offsets, columns, weights: variables.w, rule } };
  }
  const key = deriveKey(seed, 'synapses', projection.name);
  const { fanIn = 0, fanOut = 0, delay = 0 } = options as { fanIn?: number; fanOut?: number; delay?: number };
  return {
    ...ends,
    delays: [delaySteps(`${projection.name}.delay`, delay, dt)],
    wiring:
      options.storage === 'bundled'
        ? { storage: 'bundled', key, fanIn, weight }
        : { storage: 'procedural', key, fanOut, weight },
  };
}

interface Load {
  /** The most that one target can receive in a step. */
  worst: number;
  /** The mean size of a weight. */
  typical: number;
}

function storedLoad({ columns, variables }: SynapseTable, targets: number, rule?: SynapseModel): Load {
  const { w } = variables;
  const totals = new Float32Array(targets);
  let sum = 0;
  if (typeof w === 'number' || rule) for (let i = 0; i < columns.length; i++) totals[columns[i]]++;
  else for (let i = 0; i < columns.length; i++) totals[columns[i]] += Math.abs(w[i]);
  const stride = Math.ceil(columns.length / 1000);
  for (let i = 0; i < columns.length; i += stride) sum += Math.abs(valueAt(w, i));
  let worst = 0;
  for (let target = 0; target < targets; target++) worst = Math.max(worst, totals[target]);
  if (rule) return { worst: worst * limitOf(rule), typical: limitOf(rule) / 100 };
  return { worst: typeof w === 'number' ? worst * Math.abs(w) : worst, typical: (sum * stride) / columns.length || 0 };
}

function loadOf(projection: Projection, { table, weight = 0 }: ProjectionState): Load {
  if (table) return storedLoad(table, projection.target.size, projection.options.learn);
  const fanIn = projection.expectedSynapses / projection.target.size;
  // By Chernoff's bound, fewer than one cell in 10²⁰ draws more procedural synapses than this.
  const most = projection.options.storage === 'bundled' ? fanIn : 2 * fanIn + 64;
  return { worst: most * Math.abs(weight), typical: Math.abs(weight) };
}

/** Half of int32's range; the other half covers rounding in the estimate of the worst case. */
const SUM_LIMIT = 2 ** 30;
/** A typical weight must be this many fixed-point units, or it would be off by over 1%. */
const MIN_UNITS = 100;

/** The scale for projections that share an input. It depends on nothing that learning changes. */
export function inputScale(sharing: readonly (readonly [Projection, ProjectionState])[]): number {
  const loads = sharing.map(([projection, state]) => loadOf(projection, state));
  const worst = loads.reduce((sum, load) => sum + load.worst, 0);
  const scale = 2 ** Math.min(100, Math.floor(Math.log2(SUM_LIMIT / worst)));
  loads.forEach(({ typical }, i) => {
    if (typical === 0 || typical * scale >= MIN_UNITS) return;
    const [{ name: label, input, target }] = sharing[i];
    throw new InputError(
      `${label}: weights of about ${typical.toPrecision(2)} would be lost beside the ${worst.toPrecision(2)} that a cell of ` +
        `"${target.name}" can receive on "${input}" in a step; give the model another input for them, or narrow the rules' bounds`,
    );
  });
  return scale;
}
