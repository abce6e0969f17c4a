import '@tensorflow/tfjs-backend-cpu';
import * as tf from '@tensorflow/tfjs-core';
import { expect, test, vi } from 'vitest';
import { MemoryError, openBackend } from '../src/index.ts';
import { population } from '../src/probe-plans.ts';
import { conformsWithoutLeaks } from './tfjs-suite.ts';

tf.enableProdMode();
const backend = await openBackend('tfjs', { tf });
conformsWithoutLeaks(tf, backend);

test('running out of memory gives the bytes needed, and frees what was taken', async () => {
  const before = tf.memory().numTensors;
  const tensor1d = vi.fn(() => {
    throw new Error('OOM when allocating tensor with shape[1000]');
  });
  const failing = await openBackend('tfjs', { tf: { ...tf, tensor1d: tensor1d.mockImplementationOnce(tf.tensor1d) } });
  const populations = [population('cells', 1000, { state: { a: 0, b: 0 } })];
  const error = await failing.compile({ dt: 1, maxBatch: 1, populations, projections: [] }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(MemoryError);
  expect([error.bytesNeeded, tf.memory().numTensors]).toEqual([8000, before]);
});

test('gpujs refuses Node rather than fall back to the processor', async () => {
  await expect(openBackend('gpujs')).rejects.toThrow('only in a browser');
});
