/** Delivery and learning. The host lists the synapses that a step's spikes reach, and the device gathers and sums. */
import { byTarget, rowOfEach, spans } from '../arrays/wiring.ts';
import {
  heldTargets,
  inputOf,
  lookUp,
  type ProjectionPlan,
  populationOf,
  type StepPlan,
  type StoredWiring,
  type VariablePlan,
} from '../plan.ts';
import { name, namesWritten, type Statement } from '../tree.ts';
import { sumsOf } from './cells.ts';
import { Pass, type Tensor, type Tf } from './evaluate.ts';
import type { Store } from './store.ts';

const [COLUMNS, ROWS] = ['columns of synapses', 'rows of synapses'];

/** Fills the projection's store, and returns its part of a step. Both must run inside `tf.tidy`. */
export function connect(
  tf: Tf,
  plan: StepPlan,
  projection: ProjectionPlan,
  wiring: StoredWiring,
  store: Store,
  cells: Store,
) {
  const { rule, offsets, columns, weights } = wiring;
  const { shift } = heldTargets(plan, projection);
  const { scale } = inputOf(plan, projection);
  const counts = { synapse: columns.length, pre: offsets.length - 1, post: projection.target.size };
  const indices = (values: Int32Array | number[]) => tf.tensor1d(values, 'int32');
  const gather = (owner: Store, key: string, at: Tensor) => tf.gather(lookUp(owner.tensors, key), at);
  const scatter = (at: Tensor, values: Tensor, size: number) =>
    tf.scatterND(tf.reshape(at, [-1, 1]), values, [size]) as Tensor;
  const has = (variables: readonly VariablePlan[] | undefined, key: string) =>
    variables?.some((variable) => variable.name === key);

  store.put(COLUMNS, indices(Int32Array.from(columns)));
  if (rule || typeof weights !== 'number')
    store.add([{ name: 'w', initial: weights }, ...(rule?.variables ?? [])], counts.synapse);
  else store.params.set('w', weights);
  if (rule) store.put(ROWS, indices(rowOfEach(wiring)));
  store.add(rule?.pre.variables ?? [], counts.pre);
  store.add(rule?.post.variables ?? [], counts.post);
  const incoming = rule?.onPost.length ? byTarget(wiring, counts.post) : undefined;

  /** Runs statements on all synapses or traces of one kind, or on those at `at`, and stores what they assign. */
  function apply(statements: readonly Statement[], kind: keyof typeof counts, at?: Tensor): Pass {
    const pass = new Pass(tf, at?.size ?? counts[kind], (leaf) => {
      const key = leaf.op === 'name' ? leaf.name : '';
      if (!at || store.params.has(key)) return store.get(key);
      if (kind !== 'synapse') return store.tensors.has(key) ? gather(store, key, at) : undefined;
      if (has(rule?.pre.variables, key)) return gather(store, key, gather(store, ROWS, at));
      if (has(rule?.post.variables, key)) return gather(store, key, gather(store, COLUMNS, at));
      if (key.startsWith('post.')) return gather(cells, key.slice('post.'.length), targetsOf(at));
      return store.tensors.has(key) ? gather(store, key, at) : undefined;
    });
    pass.run(statements);
    const written = [...namesWritten(statements)].filter((key) => store.tensors.has(key));
    const isNew = at && written.length > 0 && tf.greater(scatter(at, pass.spread(1), counts[kind]), 0);
    store.putAll(
      written.map((key) => {
        const values = pass.spread(pass.evaluate(name(key)));
        return [key, isNew ? tf.where(isNew, scatter(at, values, counts[kind]), lookUp(store.tensors, key)) : values];
      }),
    );
    return pass;
  }

  const targetsOf = (at: Tensor): Tensor => tf.add(gather(store, COLUMNS, at), tf.scalar(shift, 'int32'));

  return (rows: number[], firedColumns: () => number[]): void => {
    if (rule) for (const side of ['pre', 'post'] as const) apply(rule[side].onStep, side);
    const reached = spans(offsets, rows);
    if (reached.length > 0) {
      const at = indices(reached);
      const pass = apply(rule?.onPre ?? [], 'synapse', at);
      const amounts = tf.mul<Tensor>(pass.spread(pass.evaluate(name(rule ? 'output' : 'w'))), scale);
      const sums = scatter(
        targetsOf(at),
        tf.cast(amounts, 'int32'),
        populationOf(plan, projection.target.population).size,
      );
      const earlier = cells.tensors.get(sumsOf(projection.input));
      cells.put(sumsOf(projection.input), earlier ? tf.add(earlier, sums) : sums);
    }
    if (!rule) return;
    if (rows.length > 0) apply(rule.pre.onSpike, 'pre', indices(rows));
    const fired = firedColumns();
    const heard = incoming && spans(incoming.offsets, fired).map((place) => incoming.members[place]);
    if (heard?.length) apply(rule.onPost, 'synapse', indices(heard));
    if (fired.length > 0) apply(rule.post.onSpike, 'post', indices(fired));
    if (counts.synapse > 0) apply(rule.onStep, 'synapse');
  };
}
