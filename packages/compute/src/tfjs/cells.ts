import { drawUniform } from '../arrays/engine.ts';
import type { PopulationPlan } from '../plan.ts';
import { name, namesWritten, type Statement } from '../tree.ts';
import { Pass, type Tensor, type Tf, type Value } from './evaluate.ts';
import type { Store } from './store.ts';

/** Where the int32 sums of an input are kept between delivery and update. */
export const sumsOf = (variable: string): string => `sums of ${variable}`;

function startPass(tf: Tf, plan: PopulationPlan, store: Store, step: number, dt: number): Pass {
  return new Pass(tf, plan.size, (leaf) => {
    if (leaf.op === 'name') return store.get(leaf.name);
    if (leaf.op === 'rand') return tf.tensor1d(drawUniform(plan, leaf.key, step));
    if (leaf.op === 'time') return Math.fround(step * dt);
    return tf.cast(tf.range(plan.firstCell, plan.firstCell + plan.size, 1, 'int32'), 'float32');
  });
}

function keep(pass: Pass, store: Store, names: Iterable<string>): void {
  const stored = [...names].filter((variable) => store.tensors.has(variable));
  store.putAll(stored.map((variable) => [variable, pass.spread(pass.evaluate(name(variable)))]));
}

export function runOnCells(
  tf: Tf,
  plan: PopulationPlan,
  store: Store,
  statements: readonly Statement[],
  step: number,
  dt: number,
  mask?: Value,
) {
  const pass = startPass(tf, plan, store, step, dt);
  pass.run(statements, mask);
  keep(pass, store, namesWritten(statements));
}

/** Steps the cells. The result is 1 for a cell that fired, plus 2 if a watched variable is NaN. */
export function updateCells(tf: Tf, plan: PopulationPlan, store: Store, step: number, dt: number): Tensor {
  const pass = startPass(tf, plan, store, step, dt);
  const changed = namesWritten(plan.update);
  for (const { variable, scale } of plan.inputs) {
    const sums = store.tensors.get(sumsOf(variable));
    if (!sums) continue;
    pass.values.set(variable, tf.add<Tensor>(store.get(variable) ?? 0, tf.mul(tf.cast(sums, 'float32'), 1 / scale)));
    changed.add(variable);
    store.drop(sumsOf(variable));
  }
  pass.run(plan.update);
  const fired = pass.spread(plan.spike ? pass.evaluate(plan.spike) : false);
  const broken = plan.watch
    .map((variable): Tensor => tf.isNaN(pass.spread(pass.evaluate(name(variable)))))
    .reduce((a, b) => tf.logicalOr(a, b), pass.spread(false));
  const flags: Tensor = tf.add(tf.cast(fired, 'float32'), tf.mul(tf.cast(broken, 'float32'), 2));
  keep(pass, store, changed);
  runOnCells(tf, plan, store, plan.reset, step, dt, fired);
  return flags;
}
