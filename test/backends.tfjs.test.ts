/** Through the native binding of @tensorflow/tfjs-node-gpu, which CI builds against TensorFlow's CPU library. */
import { chooseBackend, openBackend } from '@brain/compute';
import { wireBrain } from '@brain/mind';
import { lif, Network } from '@brain/neurons';
import { fromDense, toDense } from '@brain/sparse';
import { expect, test, vi } from 'vitest';
import { conformsWithoutLeaks } from '../packages/compute/test/tfjs-suite.ts';
import { behavesLikeWasm } from './backends-suite.ts';

const backend = await openBackend('tfjs');
const { default: tf } = await import('@tensorflow/tfjs-node-gpu');

conformsWithoutLeaks(tf, backend);
behavesLikeWasm({ backend: 'tfjs' }, { cubaMs: 200 });

test('auto takes it only if TensorFlow has a GPU', async () => {
  const demand = { work: 1e7, features: ['learning'] };
  const options = { cudaLibraries: { driver: 'absent' } };
  const hasGpu = vi.spyOn(tf.backend(), 'isUsingGpuDevice', 'get');
  hasGpu.mockReturnValue(false);
  expect((await chooseBackend(demand, options)).backend.name).not.toBe('tfjs');
  hasGpu.mockReturnValue(true);
  expect((await chooseBackend(demand, options)).backend.name).toBe('tfjs');
  hasGpu.mockRestore();
});

test('takes and returns tensors, and holds no more of them as it runs', async () => {
  const net = new Network();
  const cells = net.population('cells', 4, lif({ rest: 0, threshold: 99 }));
  const run = await net.compile({ backend: 'tfjs' });
  expect(run.device).toMatch(/^tfjs's tensorflow backend, with(out)? a GPU$/);
  tf.tidy(() => {
    run.set(cells.slice(1, 3), 'v', tf.tensor1d([1, 2]));
    run.set(cells, 'current', tf.oneHot(3, 4));
  });
  await run.advance(10);
  const held = tf.memory().numTensors;
  await run.advance(10);
  expect(tf.memory().numTensors).toBe(held);
  const v = await run.tensor(cells, 'v');
  run.dispose();
  expect(v).toBeInstanceOf(tf.Tensor);
  expect(v.arraySync()).toEqual([0, 1 / Math.E, 2 / Math.E, 1 - 1 / Math.E].map((value) => expect.closeTo(value, 4)));
});

test('runs the whole brain as wasm does', async () => {
  const spikesOn = async (name) => {
    const run = await wireBrain({ neurons: 2000, seed: 1 }).network.compile({ backend: name });
    const { spikes, events } = await run.advance(12);
    run.dispose();
    return [...Object.values(spikes), events];
  };
  const expected = await spikesOn('wasm');
  expect(expected.at(-1)).toBeGreaterThan(1000);
  expect((await spikesOn('tfjs')).map((count, i) => count / expected[i])).toEqual(
    expected.map(() => expect.closeTo(1, 1)),
  );
});

test('synapses go to and from real tensors', () => {
  const matrix = tf.tensor2d([
    [0, 2, 0],
    [-1, 0, 0.5],
  ]);
  const synapses = fromDense(matrix);
  expect([synapses.count, synapses.get(2, 1)]).toEqual([3, 0.5]);
  expect(tf.tensor2d(toDense(synapses)).arraySync()).toEqual(matrix.arraySync());
});
