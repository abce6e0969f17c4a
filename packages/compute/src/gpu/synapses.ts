/**
 * The tasks that deliver spikes and run learning rules.
 *
 * A trace's `onStep` comes first in a step, but it gets no kernel of its own. Whatever reads the trace before it has
 * been stored runs `onStep` on a copy.
 */
import { lookUp, quantise, type RulePlan, type TracePlan } from '../plan.ts';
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

/** Delivers the spikes in some of the source's words to some of the target's cells. */
export function deliveryTask(writer: Writer, route: Route, shape: Shape, words: Range, targets: Range): Task {
  const { language } = writer;
  const { plan, stored, scale, shift } = route;
  const { wiring, delays } = plan;
  const slice = sourceSlice(route);
  const receiver: Index = { code: 'receiver', within: targets };
  const takesAll = targets[1] - targets[0] === plan.target.size;
  const fixed = (amount: string) => `u32(i32(${amount} * ${language.number(scale)}))`;

  const deliver = (row: string, column: string, before: string, amount: string, after = '') => {
    const add = `${language.atomicAdd(writer.place(lookUp(route.target.sums, plan.input), receiver), amount)};`;
    const visit = {
      row: lines(row, takesAll && `if (member == 0u) { ${writer.tally(route, 'events', 'end - begin')} }`),
      entry: lines(
        `let column = ${column};\nlet receiver = column + ${u32(shift)};`,
        before,
        takesAll ? add : `if (${isWithin('receiver', targets)}) {\n${add}\n${writer.tally(route, 'events', '1u')}\n}`,
      ),
    };
    return walkTask(writer, {
      ...shape,
      cells: route.source,
      slice,
      words,
      delays,
      delayColumn: route.delays,
      visit,
      after,
    });
  };

  if (wiring.storage === 'procedural') {
    const row = `let begin = 0u;\nlet end = ${u32(wiring.fanOut)};\nlet key = hash(${u32(wiring.key)}, row);`;
    return deliver(row, `hash(key, entry) % ${u32(plan.target.size)}`, '', u32(quantise(wiring.weight, scale)));
  }
  if (wiring.storage !== 'stored' || !stored)
    throw new Error(`the synapses of "${plan.name}" are gathered, not delivered`);
  const { rule, weights, offsets } = wiring;
  const rows = rowsOf(slice, words, delays.length);
  const synapse: Index = { code: 'entry', within: [offsets[rows[0]], offsets[rows[1]]] };
  const column = writer.load(stored.columns, synapse, true);
  if (!rule) {
    const amount =
      typeof weights === 'number'
        ? u32(quantise(weights, scale))
        : fixed(writer.load(lookUp(stored.synapses, 'w'), synapse, true));
    return deliver(bounds(writer, stored.offsets, rows), column, '', amount);
  }
  const scope = new Scope(writer, route);
  const row: Index = { code: 'row', within: rows };
  const perRow = lines(bounds(writer, stored.offsets, rows), peek(scope, rule.pre, stored.pre, row, rule.onPre));
  const perSynapse = lines(
    peek(scope, rule.post, stored.post, { code: 'column' }, rule.onPre),
    scope.load(targetVariables(route), receiver, namesRead(rule.onPre)),
    runOnSynapse(scope, stored, synapse, rule.onPre),
  );
  const traces = advanceTraces(writer, route, rule.pre, stored.pre, row);
  return deliver(perRow, column, perSynapse, fixed(scope.print(name('output'))), traces);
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
        scope.load(stored.pre, { code: 'sender' }, read),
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
