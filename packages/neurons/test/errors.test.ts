import { expect, test } from 'vitest';
import { defineNeuron, defineSynapse, InputError, lif, Network, poisson } from '../src/index.ts';

const rule = defineSynapse({ bounds: [0, 1], onPre: 'w += post.v' });
const wiring = { fanOut: 2, weight: 1 };

test.each([
  [() => new Network({ dt: 0 }), 'dt: expected a finite number above 0, got 0'],
  [() => lif({ tua: 5 }), 'lif: unknown name "tua"; did you mean "tau"?'],
  [() => lif({ synapse: 'conductence' }), 'did you mean "conductance"?'],
  [() => lif({ synapse: 'conductance', method: 'exact' }), "lif.method: 'exact' needs linear equations"],
  [
    () => defineNeuron({ state: { volts: 0 }, spike: 'volt > 1' }),
    'neuron.spike: unknown name "volt"; did you mean "volts"?',
  ],
  [() => defineNeuron({ state: { v: 0 }, step: 'v = 1' }), '"v" cannot be assigned here; assign one of next.v'],
  [() => defineNeuron({ state: { v: 0 }, params: { v: 1 } }), 'the name "v" is taken'],
  [() => defineNeuron({ state: { v: 0 }, derivatives: { v: 'randn()' } }), 'move it to "noise"'],
  [() => defineNeuron({ state: { v: 0 }, derivatives: { w: '1' } }), 'neuron.derivatives: unknown name "w"'],
  [({ net }) => net.population('cells', 3, lif), 'already has a part named "cells"'],
  [({ net }) => net.population('b', 1.5, lif), 'b.size: expected a whole number at least 1'],
  [({ net }) => net.population('b', 3, lif({ tau: -1 })), 'b.tau: expected a finite number above 0, got -1'],
  [
    ({ net }) => net.population('b', 3, poisson({ rate: 20_000 })),
    'b.rate: expected a finite number at least 0 and at most 10000',
  ],
  [({ net }) => net.population('b', 3, lif, { initial: { V: 0 } }), 'b.initial: unknown name "V"; did you mean "v"?'],
  [({ net }) => net.population('b', 3, lif({ tau: [1, 2] })), 'b.tau: expected one value for each of 3, got 2'],
  [
    ({ net }) => net.population('b', 3, lif({ tau: [1, 2, Number.NaN] })),
    'b.tau[2]: expected a finite number above 0, got NaN',
  ],
  [
    ({ net }) => net.spikeSource('b', 3, { cells: [3], times: [0] }),
    'b.cells[0]: expected a whole number at least 0 and at most 2, got 3',
  ],
  [({ net }) => net.spikeSource('b', 3, { cells: [1, 1], times: [1, 1.01] }), 'cell 1 would fire twice'],
  [({ cells }) => cells.slice(5, 41), 'cells.slice end: expected a whole number above 5 and at most 40, got 41'],
  [({ join }) => join({ ...wiring, delay: -1 }), 'cells -> cells.delay: expected a finite number at least 0'],
  [({ join }) => join({ ...wiring, delay: 0.25 }), 'got 0.25 ms; try 0.2 or 0.3'],
  [({ join }) => join({ ...wiring, delay: () => -1 }), 'has a negative one'],
  [({ join }) => join({ ...wiring, delay: [1] }), 'cells -> cells: delay: expected one for each of the 80 synapses'],
  [({ join }) => join({ ...wiring, delay: { uniform: [1, 2], min: 0 } }), 'delay: unknown name "min"'],
  [
    ({ net, cells }) =>
      net.connect(net.population('b', 20_000, poisson), cells, { ...wiring, delay: (source) => source / 10 }),
    'sources × different delays, got 20000 × 20000',
  ],
  [({ net, cells }) => net.record(cells, { to: 'spikes.csv' }), 'to: expected toFile(path)'],
  [({ join }) => join({ ...wiring, dealy: 1 }), 'did you mean "delay"?'],
  [({ join }) => join({ fanOut: 2 }), 'cells -> cells.weight: expected a finite number, got undefined'],
  [({ join }) => join({ pairs: [[0, 40]], weight: 1 }), 'got 40'],
  [({ join }) => join({ ...wiring, input: 'ge' }), 'cells -> cells.input: unknown name "ge"'],
  [({ join }) => join({ ...wiring, weight: 2, learn: rule }), "expected 0 to 1, the rule's bounds, got 2"],
  [({ join }) => join({ ...wiring, learn: () => rule }), 'expected a rule'],
  [
    ({ join }) => join({ ...wiring, learn: defineSynapse({ bounds: [0, 1], onPre: 'w = post.u' }) }),
    'did you mean "post.v"?',
  ],
  [({ join }) => join({ ...wiring, storage: 'bundled' }), 'bundled synapses are wired by fanIn alone'],
  [({ join }) => join({ ...wiring, storage: 'procedural', learn: rule }), 'procedural synapses cannot learn'],
  [({ join }) => [join({ ...wiring, weight: 1e-9 }), join(wiring)], 'weights of about 1.0e-9 would be lost'],
  [
    ({ net, cells }) => net.connect(cells.slice(1), cells, { fanIn: 2, weight: 1, storage: 'bundled' }),
    'multiples of 32, not 1 to 40',
  ],
  [
    ({ net, cells }) => net.connect(cells, net.population('b', 9, lif({ synapse: 'exponential' })), wiring),
    "such as input: 'ge'",
  ],
  [({ net, cells }) => net.connect(cells, net.population('b', 9, poisson), wiring), '"b" is a source of spikes'],
  [
    ({ net, cells }) => net.connect(cells, net.population('b', 9, defineNeuron({ state: { v: 0 } })), wiring),
    'never read "input"',
  ],
  [({ cells }) => new Network().record(cells), 'expected cells of this network'],
  [({ net, cells }) => net.recordState(cells, 'vv'), 'did you mean "v"?'],
  [({ net }) => net.compile({ backend: 'wsm' }), 'did you mean "wasm"?'],
  [({ net }) => net.compile({ backnd: 'wasm' }), 'did you mean "backend"?'],
  [async ({ net, cells }) => (await net.compile()).set(cells, 'treshold', 1), 'did you mean "threshold"?'],
  [async ({ net, cells }) => (await net.compile()).set(cells, 'v', 1e99), 'fits float32'],
])('error %#', async (misuse, message) => {
  const net = new Network();
  const cells = net.population('cells', 40, lif);
  const attempt = async () => {
    await misuse({ net, cells, join: (options) => net.connect(cells, cells, options) });
    await net.compile({ backend: 'reference' });
  };
  const error = await attempt().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});
