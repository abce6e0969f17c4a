/** Turns a population's equations into the statements of a step plan. */
import {
  checkNumber,
  compileExpression,
  deriveKey,
  type Expr,
  gaussian,
  type PopulationPlan,
  type Statement,
  tree,
  type VariablePlan,
} from '@brain/compute';
import { carryOf } from '../models/carry.ts';
import { type Derivation, derive, type Span } from '../models/derived.ts';
import { integrate, type System } from '../models/integrators.ts';
import { type Equations, next } from '../models/model.ts';
import type { Description, Population } from '../network/description.ts';
import { stepsAtLeast } from '../time.ts';
import { largest, type Resolved } from '../values.ts';
import { poissonStatements } from './poisson-input.ts';

const { assign, call, mapLeaves, mapStatements, name, namesIn, namesRead, namesWritten, number, when } = tree;

/** Steps until the cell is free again. It counts down at the start of each step. */
const HELD_STEPS = 'held.steps';
const HELD_AFTER_SPIKE = 'held.afterSpike';
const IS_FREE = call('le', name(HELD_STEPS), 0);

/** What a population holds, on the host. A variable that is left out starts as its model says. */
export interface PopulationState {
  params: Record<string, Resolved>;
  variables: Record<string, Resolved>;
}

export interface Lowered {
  plan: Omit<PopulationPlan, 'inputs'>;
  derivations: Derivation[];
  /** The variable that receives each input. */
  receivers: Map<string, string>;
  /** The variables that a checkpoint must hold. */
  kept: string[];
  /** Whether the plan would have to change now that `changed` has a new value in some cells. */
  isOutgrown(params: Record<string, Resolved>, changed: string, cells: Span): boolean;
}

function refractoryDerivation(field: string, period: Expr, dt: number): Derivation {
  const ms = compileExpression(period);
  return {
    reads: [...namesIn(period)],
    writes: [HELD_AFTER_SPIKE],
    compute: (valueFor) => [Math.max(0, stepsAtLeast(checkNumber(field, ms(valueFor)), dt))],
  };
}

function longestHold(derivation: Derivation | undefined, params: Record<string, Resolved>, cells: Span): number {
  return largest((derivation && derive(derivation, params, cells).get(HELD_AFTER_SPIKE)) ?? 0);
}

/** Enough variables that a NaN in any reaches one of them: those that no other's derivative reads. */
function watched({ state, derivatives }: Equations): string[] {
  const covered = new Set<string>();
  return [...state.keys()].filter((variable) => {
    if (covered.has(variable)) return false;
    for (const read of namesIn(derivatives.get(variable) ?? number(0))) covered.add(read);
    return true;
  });
}

/** Integration, with held variables standing still as far as the others can tell. */
function integration(equations: Equations, system: System, hold: readonly string[]) {
  const free = integrate(equations.method, system, 'free');
  const others = new Map([...system.derivatives].filter(([variable]) => !hold.includes(variable)));
  const seesHeld = hold.some((variable) => namesIn(...others.values()).has(variable));
  if (!seesHeld || equations.method === 'euler' || equations.method === 'exponentialEuler') return free;
  const held = integrate(equations.method, { ...system, derivatives: others }, 'held');
  return {
    statements: [when(IS_FREE, free.statements, held.statements)],
    derivations: [...free.derivations, ...held.derivations],
  };
}

/** Where a held variable moves as `x + change`, masking the change is cheaper than choosing between old and new. */
function holdStill(statements: readonly Statement[], held: readonly string[]) {
  const stilled = new Set<string>();
  const masked = statements.map((statement) => {
    const x = held.find((variable) => statement.kind === 'assign' && statement.name === next(variable));
    if (!x || statement.kind !== 'assign' || statement.value.op !== 'add') return statement;
    const [old, change] = statement.value.args;
    stilled.add(x);
    return assign(next(x), call('add', old, call('select', IS_FREE, change, 0)));
  });
  return { statements: masked, stilled };
}

export function lowerPopulation(description: Description, population: Population, state: PopulationState): Lowered {
  const { dt, seed } = description;
  const { size, model } = population;
  const { equations } = model;
  const variables = [...equations.state.keys()];
  const keyFor = (...path: (string | number)[]) => deriveKey(seed, 'cells', population.name, ...path);
  const poisson = description.poissonInputs.filter((input) => input.population === population);
  const wired = description.projections.filter(({ target }) => target.population === population).map((p) => p.input);
  const fed = new Set([...wired, ...poisson.map(({ input }) => input)]);

  /** Fixes `dt`, gives each random draw a stream of its own, and drops inputs that nothing feeds. */
  const bind =
    (...section: string[]) =>
    (expr: Expr) =>
      mapLeaves(expr, (leaf) => {
        if (leaf.op === 'rand') return { op: 'rand', key: keyFor(...section, leaf.key) };
        if (leaf.op !== 'name') return leaf;
        if (leaf.name === 'dt') return number(dt);
        const isIdle = equations.inputs.includes(leaf.name) && !variables.includes(leaf.name) && !fed.has(leaf.name);
        return isIdle ? number(0) : leaf;
      });

  const period =
    equations.refractory && refractoryDerivation(`${population.name}.refractory`, bind()(equations.refractory), dt);
  const longest = longestHold(period, state.params, population);
  const refractory = longest > 1 || HELD_STEPS in state.variables ? period : undefined;
  const small = Math.max(longest, largest(state.variables[HELD_STEPS] ?? 0)) <= 255;
  const hold = refractory ? equations.hold : [];
  const receivers = new Map([...fed].map((input) => [input, hold.includes(input) ? `arriving.${input}` : input]));

  const derivatives = new Map([...equations.derivatives].map(([variable, rate]) => [variable, bind()(rate)]));
  const slow = variables.filter((variable) => carryOf(variable) in state.variables);
  const integrated = integration(equations, { derivatives, dt, slow }, hold);
  const noise = [...equations.noise].map(([variable, amplitude]) => {
    const [u, v] = [0, 1].map((draw): Expr => ({ op: 'rand', key: keyFor('wiener', variable, draw) }));
    const kick = call('mul', call('mul', bind('noise', variable)(amplitude), Math.sqrt(dt)), gaussian(u, v));
    return assign(next(variable), call('add', name(next(variable)), kick));
  });
  const step = mapStatements(equations.step, bind('step'));
  const moved = namesWritten([...integrated.statements, ...noise, ...step]);
  const changing = variables.filter((variable) => moved.has(next(variable)));
  const test = bind('spike')(equations.spike);
  const before = new Map(variables.map((variable) => [variable, name(`before.${variable}`)]));

  const stirred = namesWritten([...noise, ...step]);
  const { statements: integrating, stilled } = holdStill(
    integrated.statements,
    hold.filter((x) => !stirred.has(next(x)) && !slow.includes(x)),
  );

  const update: Statement[] = [
    ...(refractory ? [assign(HELD_STEPS, call('max', call('sub', name(HELD_STEPS), 1), 0))] : []),
    ...poisson.flatMap((input, i) =>
      poissonStatements(input, receivers.get(input.input) ?? input.input, size, keyFor('poisson', i)),
    ),
    ...hold
      .filter((variable) => fed.has(variable))
      .map((x) => assign(x, call('add', name(x), call('select', IS_FREE, name(`arriving.${x}`), 0)))),
    ...variables.flatMap((x) => [assign(`before.${x}`, name(x)), assign(next(x), name(x))]),
    ...integrating,
    ...noise,
    ...step,
    ...changing.map((x) =>
      assign(x, hold.includes(x) && !stilled.has(x) ? call('select', IS_FREE, name(next(x)), name(x)) : name(next(x))),
    ),
  ];
  let spike = tree.substitute(test, before);
  const reset = mapStatements(equations.reset, bind('reset'));
  if (refractory) {
    spike = call('and', spike, IS_FREE);
    reset.push(assign(HELD_STEPS, name(HELD_AFTER_SPIKE)));
  }
  const unset = [...equations.state].filter(([variable]) => !(variable in state.variables));
  const init = unset.map(([variable, value]) => assign(variable, bind('state', variable)(value)));

  const derivations = [...integrated.derivations, ...(refractory ? [refractory] : [])];
  const params = new Map([
    ...Object.entries(state.params),
    ...derivations.flatMap((d) => [...derive(d, state.params, population)]),
  ]);
  const used = new Set([...namesRead([...init, ...update, ...reset]), ...namesIn(spike)]);
  const isShared = (entry: [string, Resolved]): entry is [string, number] => typeof entry[1] === 'number';
  const transient = new Set(
    wired.map((input) => receivers.get(input) ?? input).filter((input) => !variables.includes(input)),
  );
  const kept: VariablePlan[] = [
    ...[...variables, ...slow.map(carryOf)].map((x) => ({ name: x, initial: state.variables[x] ?? 0 })),
    ...(refractory ? [{ name: HELD_STEPS, initial: state.variables[HELD_STEPS] ?? 0, small }] : []),
  ];
  const buffers: VariablePlan[] = [
    ...kept,
    ...[...transient].map((input) => ({ name: input, initial: 0, transient: true })),
    ...[...params]
      .filter((entry) => !isShared(entry) && used.has(entry[0]))
      .map(([param, initial]) => ({ name: param, initial })),
  ];
  return {
    plan: {
      name: population.name,
      size,
      firstCell: 0,
      variables: buffers,
      params: Object.fromEntries([...params].filter(isShared)),
      init,
      update,
      spike: population.listed ? null : spike,
      reset,
      watch: watched(equations),
    },
    derivations,
    receivers,
    kept: kept.map((variable) => variable.name),
    isOutgrown(now, changed, cells) {
      if (!period?.reads.includes(changed)) return false;
      const needed = longestHold(period, now, cells);
      return refractory ? small && needed > 255 : needed > 1;
    },
  };
}
