/** Changes to a running engine, as data that can be checked, logged, cut by shard and sent. */
import { type Engine, ringSlots, type StepPlan, type VariablePlan, wordsFor } from '@brain/compute';
import { insist } from '../errors.ts';
import type { Query } from '../wire/messages.ts';

export type Edit =
  | { kind: 'param'; owner: string; param: string; value: number }
  | { kind: 'values'; owner: string; variable: string; start: number; values: Float32Array }
  | { kind: 'spikes'; owner: string; step: number; bits: Uint32Array };

export function applyEdit(engine: Engine, edit: Edit): void {
  if (edit.kind === 'param') engine.setParam(edit.owner, edit.param, edit.value);
  else if (edit.kind === 'values') engine.write(edit.owner, edit.variable, edit.start, edit.values);
  else engine.writeSpikes(edit.owner, edit.step, edit.bits);
}

/** A variable that outlives a step: whose it is, and how many of those there are. */
export interface Field {
  variable: VariablePlan;
  of: 'cell' | 'synapse' | 'row' | 'target';
  length: number;
}

interface Owner {
  params: Readonly<Record<string, number>>;
  fields: Map<string, Field>;
  /** Only a population has these. */
  ring?: { cells: number; steps: number };
}

const isCount = (value: number) => Number.isInteger(value) && value >= 0;

const fieldsOf = (variables: readonly VariablePlan[], of: Field['of'], length: number) =>
  variables.filter(({ transient }) => !transient).map((variable) => [variable.name, { variable, of, length }] as const);

/** What can be read and changed in an engine of one plan. Each method throws a `ProtocolError` for anything else. */
export class Catalogue {
  readonly #owners = new Map<string, Owner>();

  constructor(plan: StepPlan) {
    for (const { name, size, params, variables } of plan.populations) {
      const ring = { cells: size, steps: ringSlots(plan, name) };
      this.#owners.set(name, { params, fields: new Map(fieldsOf(variables, 'cell', size)), ring });
    }
    for (const { name, target, wiring } of plan.projections) {
      if (wiring.storage !== 'stored' || !wiring.rule) continue;
      const { params, variables, pre, post } = wiring.rule;
      const fields = new Map([
        ...fieldsOf([{ name: 'w', initial: wiring.weights }, ...variables], 'synapse', wiring.columns.length),
        ...fieldsOf(pre.variables, 'row', wiring.offsets.length - 1),
        ...fieldsOf(post.variables, 'target', target.size),
      ]);
      this.#owners.set(name, { params, fields });
    }
  }

  field(owner: string, variable: string, start = 0, count = 0): Field {
    const field = this.#owners.get(owner)?.fields.get(variable);
    insist(field, `"${owner}" has no variable "${variable}"`);
    insist(
      isCount(start) && isCount(count) && start + count <= field.length,
      `"${owner}" has only ${field.length} values of "${variable}"`,
    );
    return field;
  }

  /** The size of a population, whose ring must hold `steps` steps. */
  cells(owner: string, steps = 0): number {
    const ring = this.#owners.get(owner)?.ring;
    insist(ring, `there is no population "${owner}"`);
    insist(isCount(steps) && steps <= ring.steps, `"${owner}" keeps up to ${ring.steps} whole steps of spikes`);
    return ring.cells;
  }

  checkEdit(edit: Edit): void {
    const { owner } = edit;
    if (edit.kind === 'spikes') {
      this.cells(owner, edit.bits.length / wordsFor(this.cells(owner)));
    } else if (edit.kind === 'values') {
      const { of } = this.field(owner, edit.variable, edit.start, edit.values.length);
      insist(of === 'cell', `"${owner}" is no population`);
      insist(edit.values.every(Number.isFinite), `a value of "${edit.variable}" is not finite`);
    } else {
      const params = this.#owners.get(owner)?.params ?? {};
      insist(Object.hasOwn(params, edit.param), `"${owner}" has no parameter "${edit.param}"`);
      insist(Number.isFinite(edit.value), `the value of "${edit.param}" is not finite`);
    }
  }

  checkQuery(query: Query): void {
    if (query.kind === 'values') this.field(query.owner, query.variable, query.start, query.count);
    else this.cells(query.owner, query.steps);
  }
}
