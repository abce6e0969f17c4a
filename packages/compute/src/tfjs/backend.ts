import { createEngine, type Stepper } from '../arrays/engine.ts';
import { listSynapses } from '../arrays/wiring.ts';
import { type Backend, type BackendOptions, type Engine, FEATURES } from '../backend.ts';
import { BackendError, MemoryError } from '../errors.ts';
import { importPeer } from '../gpu/peer.ts';
import { hostMemory, node } from '../host.ts';
import { lookUp, ruleOf, type StepPlan, synapseCount } from '../plan.ts';
import { runOnCells, updateCells } from './cells.ts';
import type { Tensor, Tf } from './evaluate.ts';
import { Store } from './store.ts';
import { connect } from './synapses.ts';

export const features = FEATURES;

const PEER = '@tensorflow/tfjs-node-gpu';
/** How TensorFlow and WebGL say that an allocation failed. */
const OUT_OF_MEMORY = /\bOOM\b|out of memory|allocation failed/i;

async function loadPeer(): Promise<Tf> {
  if (!node)
    throw new BackendError(
      "in a browser the tfjs backend needs your own tfjs: import * as tf from '@tensorflow/tfjs', and pass { tf }",
    );
  // The package calls two functions that Node 23 removed.
  const util: { isNullOrUndefined?: unknown; isArray?: unknown } = node.getBuiltinModule('node:util');
  util.isNullOrUndefined ??= (value: unknown) => value === null || value === undefined;
  util.isArray ??= Array.isArray;
  return (await importPeer<{ default: Tf }>('tfjs', PEER)).default;
}

function bytesFor({ populations, projections }: StepPlan): number {
  const cells = populations.reduce((sum, { size, variables }) => sum + 4 * size * variables.length, 0);
  return projections.reduce(
    (sum, p) => sum + synapseCount(p) * (8 + 4 * (1 + (ruleOf(p)?.variables.length ?? -1))),
    cells,
  );
}

function compile(tf: Tf, plan: StepPlan, device: string): Engine {
  const bytes = bytesFor(plan);
  if (bytes > hostMemory()) throw new MemoryError('the tfjs backend', bytes, hostMemory());
  const wirings = plan.projections.map((projection) => listSynapses(plan, projection));
  const stores = new Map([
    ...plan.populations.map(({ name, params }) => [name, new Store(tf, params)] as const),
    ...plan.projections.map((projection) => [projection.name, new Store(tf, ruleOf(projection)?.params)] as const),
  ]);
  const dispose = () => {
    for (const store of stores.values()) store.dispose();
  };
  const tensorOf = (owner: string, variable: string) => lookUp(lookUp(stores, owner).tensors, variable);
  const part = (owner: string, variable: string, start: number, count: number) =>
    tf.slice(tensorOf(owner, variable), start, count);
  const overwrite = (owner: string, variable: string, start: number, values: () => Tensor) =>
    tf.tidy(() => {
      const middle = tf.cast(tf.reshape(values(), [-1]), 'float32') as Tensor;
      const end = start + middle.size;
      const [before, after] = [
        part(owner, variable, 0, start),
        part(owner, variable, end, tensorOf(owner, variable).size - end),
      ];
      lookUp(stores, owner).put(variable, tf.concat([before, middle, after]));
    });
  const download = (tensor: Tensor) => tensor.data<'float32'>().finally(() => tensor.dispose());

  const deliveries: ReturnType<typeof connect>[] = [];
  const before = tf.memory().numBytes;
  try {
    tf.tidy(() => {
      for (const population of plan.populations) {
        lookUp(stores, population.name).add(population.variables, population.size);
        runOnCells(tf, population, lookUp(stores, population.name), population.init, 0, plan.dt);
      }
      for (const [id, projection] of plan.projections.entries()) {
        const [own, cells] = [projection.name, projection.target.population].map((name) => lookUp(stores, name));
        deliveries.push(connect(tf, plan, projection, wirings[id], own, cells));
      }
    });
  } catch (error) {
    const taken = tf.memory().numBytes - before;
    dispose();
    throw OUT_OF_MEMORY.test((error as Error).message) ? new MemoryError(device, bytes, taken) : error;
  }

  const stepper: Stepper = {
    device,
    bytes,
    deliver: (id, rows, firedColumns) => tf.tidy(() => deliveries[id](rows, firedColumns)),
    async update(id, step) {
      const population = plan.populations[id];
      const flags = await download(
        tf.tidy(() => updateCells(tf, population, lookUp(stores, population.name), step, plan.dt)),
      );
      const hasNaN = flags.some((flag) => flag >= 2);
      return { fired: hasNaN ? flags.map((flag) => flag % 2) : flags, hasNaN };
    },
    read: async (owner, variable, start, count) => (await download(part(owner, variable, start, count))).slice(),
    write: (population, variable, start, values) =>
      overwrite(population, variable, start, () => tf.tensor1d(values.slice())),
    setParam: (owner, param, value) => void lookUp(stores, owner).params.set(param, Math.fround(value)),
    tensors: {
      read: part,
      write: (population, variable, start, tensor) => overwrite(population, variable, start, () => tensor as Tensor),
      create: (values) => tf.tensor1d(values),
    },
    dispose,
  };
  return createEngine(plan, wirings, stepper);
}

export async function open(options: BackendOptions): Promise<Backend> {
  const tf = (options.tf as Tf | undefined) ?? (await loadPeer());
  if (typeof tf.scatterND !== 'function')
    throw new BackendError("tf: expected the tfjs module, as from import * as tf from '@tensorflow/tfjs'");
  await tf.ready();
  const name = tf.getBackend();
  // The native package falls back to the processor, with only a line in its log, when it finds no CUDA.
  const native = (tf.backend() as { isUsingGpuDevice?: boolean }).isUsingGpuDevice;
  const accelerated = native ?? (name === 'webgl' || name === 'webgpu');
  const device = `tfjs's ${name} backend, ${accelerated ? 'with' : 'without'} a GPU`;
  return {
    name: 'tfjs',
    features,
    accelerated,
    capacity: Infinity,
    compile: async (plan) => compile(tf, plan, device),
  };
}
