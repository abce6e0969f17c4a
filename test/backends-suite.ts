/** What a user expects after changing `backend`, checked through `Network`. */
import { defineNeuron, hodgkinHuxley, lif, Network, poisson } from '@brain/neurons';
import { stdp } from '@brain/plasticity';
import { expect, test } from 'vitest';

async function using(net, options, work) {
  const run = await net.compile(options);
  try {
    return await work(run);
  } finally {
    run.dispose();
  }
}

/** Brette et al. (2007), benchmark 2. */
function cuba() {
  const net = new Network({ dt: 0.1, seed: 1 });
  const model = lif({ synapse: 'exponential', rest: -49, reset: -60, refractory: 5 });
  const cells = net.population('cells', 4000, model, { initial: { v: { uniform: [-60, -50] } } });
  net.connect(cells.slice(0, 3200), cells, { probability: 0.02, weight: 1.62, input: 'ge' });
  net.connect(cells.slice(3200), cells, { probability: 0.02, weight: -9, input: 'gi' });
  return net;
}

function learner() {
  const net = new Network({ dt: 1, seed: 2 });
  const noise = net.population('noise', 100, poisson({ rate: 100 }));
  const cells = net.population('cells', 50, lif({ refractory: 3 }));
  const synapses = net.connect(noise, cells, { fanOut: 20, weight: 1, delay: { uniform: [0, 5] }, learn: stdp() });
  return { net, cells, synapses };
}

const alarm = defineNeuron({
  state: { heard: 0 },
  params: { at: 0 },
  inputs: ['heard'],
  spike: 'abs(t - at) < dt / 2',
});

const near = (values, digits) => Array.from(values, (value) => expect.closeTo(value, digits));

/** `options` are those of `compile`. A slow backend may run CUBA for fewer ms, which is enough for its rate. */
export function behavesLikeWasm(options, { cubaMs = 1000 } = {}) {
  test('CUBA fires at 5 to 6.5 Hz', { timeout: 600_000 }, async () => {
    const { spikes } = await using(cuba(), options, (run) => run.advance(cubaMs));
    const rate = spikes.cells / 4000 / (cubaMs / 1000);
    expect(rate).toBeGreaterThan(5);
    expect(rate).toBeLessThan(6.5);
  });

  test('STDP follows its exponential window, timed from arrival', async () => {
    const lags = [-20, -5, -1, 1, 5, 20];
    const cells = lags.map((_, i) => i);
    const net = new Network({ dt: 1 });
    const pre = net.spikeSource('pre', lags.length, { cells, times: lags.map(() => 27) });
    const post = net.population('post', lags.length, alarm({ at: lags.map((lag) => 30 + lag) }));
    const learn = stdp({ aPlus: 0.01, aMinus: 0.02, tauPlus: 10, tauMinus: 20 });
    const synapses = net.connect(pre, post, { oneToOne: true, weight: 0.5, delay: 3, learn });
    const weights = await using(net, options, (run) => run.advance(60).then(() => run.weights(synapses)));
    const expected = lags.map((lag) => 0.5 + (lag > 0 ? 0.01 * Math.exp(-lag / 10) : -0.02 * Math.exp(lag / 20)));
    expect([...weights]).toEqual(near(expected, 5));
  });

  test('a Hodgkin-Huxley cell fires when it does on wasm, and heeds a new current', async () => {
    const times = async (own) => {
      const net = new Network({ dt: 0.05 });
      const cell = net.population('cell', 1, hodgkinHuxley({ current: 0 }));
      const spikes = net.record(cell);
      await using(net, own, async (run) => {
        await run.advance(2);
        run.set(cell, 'current', 10);
        await run.advance(20);
      });
      return [...spikes.times()];
    };
    const expected = await times({ backend: 'wasm' });
    expect(expected).toHaveLength(2);
    // To within a step, since a device's exponential may differ in its last bits.
    expect(await times(options)).toEqual(near(expected, 0.9));
  });

  test('weights set in the middle of a run act as they do on the reference', async () => {
    const after = (own) => {
      const { net, synapses } = learner();
      return using(net, own, async (run) => {
        await run.advance(10);
        await run.setWeights(synapses, (i) => (i % 7) / 8);
        expect([...(await run.weights(synapses))].slice(5, 9)).toEqual([0.625, 0.75, 0, 0.125]);
        await run.advance(10);
        return run.weights(synapses);
      });
    };
    expect([...(await after(options))]).toEqual(near(await after({ backend: 'reference' }), 4));
  });

  test('a checkpoint moves from wasm and back, with its spikes in flight and its traces', async () => {
    const leg = (own, from, ms) => {
      const { net, cells, synapses } = learner();
      return using(net, own, async (run) => {
        if (from) await run.restore(from);
        const { spikes } = await run.advance(ms);
        const [v, w] = [await run.get(cells, 'v'), await run.weights(synapses)];
        return { fired: spikes.cells, v: [...v], w: [...w], saved: await run.checkpoint() };
      });
    };
    const wasm = { backend: 'wasm' };
    const unbroken = await leg(wasm, undefined, 60);
    const first = await leg(wasm, undefined, 20);
    const second = await leg(options, first.saved, 20);
    const third = await leg(wasm, second.saved, 20);
    expect(second.fired).toBeGreaterThan(20);
    expect(second.w).not.toEqual(first.w);
    expect(first.fired + second.fired + third.fired).toBe(unbroken.fired);
    expect(third.w).toEqual(near(unbroken.w, 4));
    expect(third.v).toEqual(near(unbroken.v, 2));
  });
}
