import type { Backend, Engine, Feature } from '../backend.ts';
import { ruleOf, type StepPlan } from '../plan.ts';
import { open as openReference } from '../reference.ts';

/** One test of the suite. It throws an `Error` that says what differed. */
export interface Case {
  name: string;
  needs?: readonly Feature[];
  run(backend: Backend): Promise<void>;
}

/** Named lists of numbers that a script saw. */
export type Observed = Record<string, ArrayLike<number>>;
export type Script = (engine: Engine, plan: StepPlan) => Promise<Observed>;

export async function observe(backend: Backend, plan: StepPlan, script: Script): Promise<Observed> {
  const engine = await backend.compile(plan);
  try {
    return await script(engine, plan);
  } finally {
    engine.dispose();
  }
}

/** `tolerance` is relative for values above 1, and absolute below. */
export function expectSame(actual: Observed, expected: Observed, tolerance = 0): void {
  for (const [label, wanted] of Object.entries(expected)) {
    const got = actual[label];
    if (got?.length !== wanted.length)
      throw new Error(`${label}: expected ${wanted.length} values, got ${got?.length}`);
    for (let i = 0; i < wanted.length; i++) {
      if (got[i] === wanted[i] || Math.abs(got[i] - wanted[i]) <= tolerance * Math.max(1, Math.abs(wanted[i])))
        continue;
      throw new Error(`${label}[${i}]: expected ${wanted[i]}, got ${got[i]}`);
    }
  }
}

export function expectTrue(holds: boolean, what: string): void {
  if (!holds) throw new Error(`expected ${what}`);
}

/** Every variable that outlives a step. */
export async function readAll(engine: Engine, plan: StepPlan): Promise<Observed> {
  const seen: Observed = {};
  const read = async (owner: string, variables: readonly { name: string; transient?: boolean }[], count: number) => {
    for (const { name, transient } of variables) {
      if (!transient) seen[`${owner}.${name}`] = await engine.read(owner, name, 0, count);
    }
  };
  for (const { name, variables, size } of plan.populations) await read(name, variables, size);
  for (const projection of plan.projections) {
    const { name, wiring, target } = projection;
    const rule = ruleOf(projection);
    if (!rule || wiring.storage !== 'stored') continue;
    await read(name, [{ name: 'w' }, ...rule.variables], wiring.columns.length);
    await read(name, rule.pre.variables, wiring.offsets.length - 1);
    await read(name, rule.post.variables, target.size);
  }
  return seen;
}

/** Runs batches of these lengths, and sees every spike, the counts, and the final state. */
export function stepping(batches: readonly number[], first = 0): Script {
  return async (engine, plan) => {
    const spikes = plan.populations.map((): number[] => []);
    const counts = [0, ...plan.populations.map(() => 0)];
    let step = first;
    for (const steps of batches) {
      const result = await engine.run(step, steps);
      expectTrue(result.fault === undefined, `no fault, got one in step ${result.fault?.step}`);
      for (const [i, count] of [result.events, ...result.spikes].entries()) counts[i] += count;
      for (const [i, { name }] of plan.populations.entries()) {
        for (const word of await engine.readSpikes(name, step, steps)) spikes[i].push(word);
      }
      step += steps;
    }
    const fired = plan.populations.map(({ name }, i) => [`spikes of ${name}`, spikes[i]]);
    return { ...Object.fromEntries(fired), counts, ...(await readAll(engine, plan)) };
  };
}

/** Runs the script on the backend and on the reference, and expects the same. Returns what was seen. */
export async function expectLikeReference(backend: Backend, plan: StepPlan, script: Script, tolerance = 0) {
  const expected = await observe(await openReference(), plan, script);
  if (expected.counts && plan.projections.length > 0) expectTrue(expected.counts[0] > 0, 'the plan to deliver spikes');
  expectSame(await observe(backend, plan, script), expected, tolerance);
  return expected;
}
