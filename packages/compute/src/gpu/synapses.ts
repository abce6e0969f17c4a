/**
 * The tasks that deliver spikes and run learning rules.
 *
 * A trace's `onStep` comes first in a step, but it gets no kernel of its own. Whatever reads the trace before it has
 * been stored runs `onStep` on a copy.
 */
import { lookUp, type ProceduralWiring, quantise, type RulePlan, type StoredWiring, type TracePlan } from '../plan.ts';
import { name, namesRead, namesWritten, type Statement } from '../tree.ts';
import { denseTask } from './cells.ts';
import { isWithin, lines, u32 } from './device.ts';
import type { Columns, Route, Stored } from './layout.ts';
import type { Column, Range } from './memory.ts';
import { namesUsed, Scope } from './scope.ts';
import { rowsOf, type Walk, walkTask } from './walk.ts';
import type { Index, Task, Writer } from './writer.ts';

/** How a task's walk is cut into tiles and teams. */
export type Shape = Pick<Walk, 'meanLength' | 'typicalLength' | 'share'>;

export const sourceSlice = ({ plan: { source } }: Route): Range => [source.start, source.start + source.size];

const targetVariables = ({ target }: Route): Columns =>
  new Map([...target.variables].map(([variable, column]) => [`post.${variable}`, column]));

export const readsTarget = (route: Route, statements: readonly Statement[]): boolean =>
  [...namesRead(statements)].some((read) => targetVariables(route).has(read));

/** Loads a side's traces as they are after this step's `onStep`, if `statements` read any. */
function peek(scope: Scope, trace: TracePlan, columns: Columns, index: Index, statements: readonly Statement[]) {
  const read = namesRead(statements);
  if (![...columns.keys()].some((variable) => read.has(variable))) return '';
  return lines(scope.load(columns, index, new Set(columns.keys())), scope.inner().run(trace.onStep));
}

function advanceTraces(writer: Writer, route: Route, trace: TracePlan, columns: Columns, index: Index): string {
  const scope = new Scope(writer, route);
  const statements = [...trace.onStep, ...trace.onSpike];
  if (statements.length === 0) return '';
  return lines(
    scope.load(columns, index, namesUsed(statements)),
    scope.inner().run(trace.onStep),
    `if (arrived) {\n${scope.inner().run(trace.onSpike)}\n}`,
    scope.store(columns, index, namesWritten(statements)),
  );
}

function runOnSynapse(scope: Scope, { synapses }: Stored, index: Index, statements: readonly Statement[]): string {
  return lines(
    scope.load(synapses, index, namesUsed(statements)),
    scope.run(statements),
    scope.store(synapses, index, namesWritten(statements)),
  );
}

function bounds(writer: Writer, offsets: Column, [from, to]: Range): string {
  return `let begin = ${writer.load(offsets, { code: 'row', within: [from, to] })};
    let end = ${writer.load(offsets, { code: 'row + 1u', within: [from + 1, to + 1] })};`;
}

/** What is done from the sources' side. */
export interface Delivery {
  /** The target's cells that the spikes reach. */
  targets?: Range;
  /** Whether every row's traces are then advanced. */
  traces: boolean;
}

/** Code that starts a `row`, finds an `entry`'s column, and works out the fixed-point amount that it delivers. */
interface Synapses {
  row: string;
  column: string;
  prepare?: string;
  amount: string;
}

function storedSynapses(
  writer: Writer,
  route: Route,
  wiring: StoredWiring,
  stored: Stored,
  rows: Range,
  targets: Range,
): Synapses {
  const { rule, weights, offsets } = wiring;
  const fixed = (amount: string) => `u32(i32(${amount} * ${writer.language.number(route.scale)}))`;
  const synapse: Index = { code: 'entry', within: [offsets[rows[0]], offsets[rows[1]]] };
  const row = bounds(writer, stored.offsets, rows);
  const column = writer.load(stored.columns, synapse, true);
  if (!rule) {
    if (typeof weights === 'number') return { row, column, amount: u32(quantise(weights, route.scale)) };
    return { row, column, amount: fixed(writer.load(lookUp(stored.synapses, 'w'), synapse, true)) };
  }
  const scope = new Scope(writer, route);
  const columns: Range = [targets[0] - route.shift, targets[1] - route.shift];
  return {
    row: lines(row, peek(scope, rule.pre, stored.pre, { code: 'row', within: rows }, rule.onPre)),
    column,
    prepare: lines(
      peek(scope, rule.post, stored.post, { code: 'column', within: columns }, rule.onPre),
      scope.load(targetVariables(route), { code: 'receiver', within: targets }, namesRead(rule.onPre)),
      runOnSynapse(scope, stored, synapse, rule.onPre),
    ),
    amount: fixed(scope.print(name('output'))),
  };
}

function proceduralSynapses({ plan, scale }: Route, { key, fanOut, weight }: ProceduralWiring): Synapses {
  return {
    row: `let begin = 0u;\nlet end = ${u32(fanOut)};\nlet key = hash(${u32(key)}, row);`,
    column: `hash(key, entry) % ${u32(plan.target.size)}`,
    amount: u32(quantise(weight, scale)),
  };
}

function deliver(
  writer: Writer,
  route: Route,
  { row, column, prepare, amount }: Synapses,
  targets: Range,
): Walk['visit'] {
  const total = writer.place(lookUp(route.target.sums, route.plan.input), { code: 'receiver', within: targets });
  const find = `let column = ${column};\nlet receiver = column + ${u32(route.shift)};`;
  const add = lines(prepare, `${writer.language.atomicAdd(total, amount)};`);
  const count = (events: string) => writer.tally(route, 'events', events);
  return targets[1] - targets[0] === route.plan.target.size
    ? { row: lines(row, `if (member == 0u) { ${count('end - begin')} }`), entry: lines(find, add) }
    : { row, entry: lines(find, `if (${isWithin('receiver', targets)}) {`, add, count('1u'), '}') };
}

export function deliveryTask(
  writer: Writer,
  route: Route,
  { targets, traces }: Delivery,
  shape: Shape,
  words: Range,
): Task {
  const { stored, plan } = route;
  const { wiring, delays } = plan;
  const slice = sourceSlice(route);
  const rows = rowsOf(slice, words, delays.length);
  const walk: Walk = { ...shape, cells: route.source, slice, words, delays, delayColumn: route.delays };
  if (wiring.storage === 'procedural' && targets) {
    walk.visit = deliver(writer, route, proceduralSynapses(route, wiring), targets);
  } else if (wiring.storage === 'stored' && stored) {
    walk.visit =
      targets && deliver(writer, route, storedSynapses(writer, route, wiring, stored, rows, targets), targets);
    if (wiring.rule && traces)
      walk.after = advanceTraces(writer, route, wiring.rule.pre, stored.pre, { code: 'row', within: rows });
  }
  return walkTask(writer, walk);
}

/** What is done from the targets' side of a rule. */
export interface Feedback {
  rule: RulePlan;
  stored: Stored;
  /** The synapses that run `onPost` if their target fired in the last step. */
  synapses?: Range;
  /** Whether every target's traces are then advanced. */
  traces: boolean;
}

export function feedbackTask(writer: Writer, route: Route, feedback: Feedback, shape: Shape, words: Range): Task {
  const { rule, stored, synapses, traces } = feedback;
  const { transpose } = stored;
  const columns = rowsOf(route.held, words, 1);
  const column: Index = { code: 'row', within: columns };
  let visit: Walk['visit'];
  if (transpose && synapses) {
    const scope = new Scope(writer, route);
    const read = namesRead(rule.onPost);
    const entry: Index = { code: 'entry', within: [transpose.starts[columns[0]], transpose.starts[columns[1]]] };
    const receiver: Index = { code: `row + ${u32(route.shift)}`, within: [32 * words[0], 32 * words[1]] };
    const { rowStarts } = stored;
    const senders: Range = [
      rowStarts.findIndex((start) => start > synapses[0]) - 1,
      rowStarts.findLastIndex((start) => start < synapses[1]) + 1,
    ];
    visit = {
      row: lines(
        bounds(writer, transpose.offsets, columns),
        peek(scope, rule.post, stored.post, column, rule.onPost),
        scope.load(targetVariables(route), receiver, read),
      ),
      entry: lines(
        `let synapse = ${writer.load(transpose.synapses, entry, true)};`,
        transpose.rows && `let sender = ${writer.load(transpose.rows, entry, true)};`,
        `if (${isWithin('synapse', synapses)}) {`,
        scope.load(stored.pre, { code: 'sender', within: senders }, read),
        runOnSynapse(scope, stored, { code: 'synapse', within: synapses }, rule.onPost),
        '}',
      ),
    };
  }
  const after = traces ? advanceTraces(writer, route, rule.post, stored.post, column) : '';
  return walkTask(writer, { ...shape, cells: route.target, slice: route.held, words, delays: [0], visit, after });
}

export function everySynapseTask(writer: Writer, route: Route, rule: RulePlan, stored: Stored, synapses: Range): Task {
  const body = runOnSynapse(new Scope(writer, route), stored, { code: 'synapse', within: synapses }, rule.onStep);
  return denseTask(writer, 'synapse', synapses, body);
}
