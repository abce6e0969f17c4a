import { onTestFinished } from 'vitest';
import { lif, Network } from '../src/index.ts';

export const BACKENDS = ['reference', 'wasm'];

export async function start(net, options = {}) {
  const run = await net.compile({ backend: 'wasm', ...options });
  onTestFinished(() => run.dispose());
  return run;
}

export const stepsOf = (spikes, dt) => Array.from(spikes.times(), (ms) => Math.round(ms / dt));
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const variance = (values) => mean(Array.from(values, (value) => value ** 2)) - mean(values) ** 2;

export function cuba(size, seed = 1, excitation = {}) {
  const net = new Network({ seed });
  const model = lif({ synapse: 'exponential', rest: -49, reset: -60, refractory: 5 });
  const cells = net.population('cells', size, model, { initial: { v: { uniform: [-60, -50] } } });
  const probability = 80 / size;
  const excite = net.connect(cells.slice(0, 0.8 * size), cells, {
    probability,
    weight: 1.62,
    input: 'ge',
    ...excitation,
  });
  net.connect(cells.slice(0.8 * size), cells, { probability, weight: -9, input: 'gi' });
  return { net, cells, excite, spikes: net.record(cells) };
}
