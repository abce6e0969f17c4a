import { defineNeuron, defineSynapse, Network } from '@brain/neurons';
import { antiHebb, bcm, hebb, oja, stdp, threeFactor } from '@brain/plasticity';
import { describe, expect, test } from 'vitest';

/** The ms by which the target's spike follows the source's, and the change of weight in Brian2 2.8 (float64). */
const STDP_WINDOW = [
  [-50, -0.00086189248555],
  [-40, -0.00142102047398],
  [-20, -0.0038627341323],
  [-10, -0.00636857192698],
  [-5, -0.00817740822225],
  [-2, -0.00950079288938],
  [-1, -0.00998790895726],
  [-0.1, -0.01044763103152],
  [0, 0.01],
  [0.1, 0.00995012479193],
  [1, 0.00951229424501],
  [2, 0.00904837418036],
  [5, 0.00778800783071],
  [10, 0.00606530659713],
  [20, 0.00367879441171],
  [40, 0.00135335283237],
  [50, 0.00082084998624],
];

/** Fires every `period` ms from `first`, `count` times, and adds up its input. */
const clock = defineNeuron({
  state: { heard: 0, fired: 0 },
  params: { first: 0, period: 0, count: 1 },
  inputs: ['heard'],
  spike: 'fired < count && t > first + fired * period - dt / 2',
  reset: 'fired += 1',
});

describe.each(['reference', 'wasm'])('on %s', (backend) => {
  /** One synapse of weight 0.5 for each cell. `act` drives the run, and its result is returned. */
  async function simulate(
    { learn, pre, post, size = 1, delay = 0 },
    act = (run, synapses) => run.advance(150).then(() => run.weights(synapses)),
  ) {
    const net = new Network({ dt: 0.1 });
    const targets = net.population('post', size, clock(post));
    const synapses = net.connect(net.population('pre', size, clock(pre)), targets, {
      oneToOne: true,
      weight: 0.5,
      delay,
      learn,
    });
    const run = await net.compile({ backend });
    try {
      return [...(await act(run, synapses, targets))];
    } finally {
      run.dispose();
    }
  }
  const near = (...values) => values.map((value) => expect.closeTo(value, 5));
  const leading = { pre: { first: 10 }, post: { first: 20 } };
  const x = Math.exp(-10 / 20);

  test.each([0, 3])('the STDP window matches Brian2, timed from arrival after a delay of %d ms', async (delay) => {
    const post = { first: STDP_WINDOW.map(([lag]) => 60 + lag) };
    const weights = await simulate({
      learn: stdp({ bounds: [0, 1] }),
      size: STDP_WINDOW.length,
      delay,
      pre: { first: 60 - delay },
      post,
    });
    expect(weights).toEqual(STDP_WINDOW.map(([, change]) => expect.closeTo(0.5 + change, 6)));
  });

  test.each([
    ['all', 0.5 + 0.01 * (x + x * x)],
    ['nearest', 0.5 + 0.01 * x],
  ])('STDP pairs with %s', async (pairing, weight) => {
    expect(
      await simulate({ learn: stdp({ pairing }), pre: { first: 10, period: 10, count: 2 }, post: { first: 30 } }),
    ).toEqual(near(weight));
  });

  test.each([
    ['hebb', hebb({ rate: 0.1 }), 0.5 + 0.1 * x],
    ['antiHebb', antiHebb({ rate: 0.1, window: 10 }), 0.5 - 0.1 * x * x],
    ['oja', oja({ rate: 0.1 }), 0.5 + 0.1 * (x - 0.5)],
    ['threeFactor', threeFactor({ rate: 0.1, reward: -2 }), 0.5 - 0.2 * x],
    ['a metaplastic hebb', hebb({ rate: 0.1, metaplastic: 2 }), 0.5 + 0.1 * x * Math.exp(-1)],
    ['a metaplastic stdp', stdp({ metaplastic: 2 }), 0.5 + 0.01 * x * Math.exp(-1)],
    ['a bounded hebb', hebb({ rate: 1, bounds: 0.75 }), 0.75],
  ])("%s reads the source's trace when the target fires", async (_, learn, weight) => {
    expect(await simulate({ learn, ...leading })).toEqual(near(weight));
  });

  test('BCM strengthens above its threshold and weakens under it, and the threshold slides', async () => {
    const lagging = { pre: { first: 20 }, post: { first: 10 } };
    for (const threshold of [0.05, 1]) {
      expect(await simulate({ learn: bcm({ rate: 0.1, threshold, thresholdRate: 0 }), ...lagging })).toEqual(
        near(0.5 + 0.1 * x * (x - threshold)),
      );
    }
    // From θ = 0, with dθ/dt = (y² − θ)/20 and y = e^(−t/20), θ is y − y².
    const [weight] = await simulate({ learn: bcm({ rate: 0.1, threshold: 0, thresholdRate: 1 }), ...lagging });
    expect(weight).toBeCloseTo(0.5 + 0.1 * x ** 3, 3);
  });

  test('a late reward reaches a synapse through its eligibility trace', async () => {
    const weights = await simulate(
      { learn: threeFactor({ rate: 0.01, eligibility: 50 }), ...leading },
      async (run, synapses) => {
        await run.advance(70);
        const [before] = await run.weights(synapses);
        run.set(synapses, 'reward', 1);
        await run.advance(50);
        return [before, ...(await run.weights(synapses))];
      },
    );
    expect(weights).toEqual([0.5, expect.closeTo(0.5 + 0.01 * x * 50 * (Math.exp(-1) - Math.exp(-2)), 3)]);
  });

  test('a rule changes nothing while learning is off', async () => {
    const weights = await simulate({ learn: oja({ rate: 0.1, metaplastic: 1 }), ...leading }, async (run, synapses) => {
      run.setLearning(false);
      await run.advance(50);
      return run.weights(synapses);
    });
    expect(weights).toEqual([0.5]);
  });

  test('a Tsodyks-Markram synapse follows its recurrence', async () => {
    const learn = defineSynapse({
      params: { U: 0.2, tauF: 50, tauD: 100 },
      state: { u: 0, x: 1 },
      bounds: [0, 1],
      onPre: `u *= exp(-elapsed / tauF); x = 1 + (x - 1) * exp(-elapsed / tauD);
              u += U * (1 - u); output = w * u * x; x -= u * x`,
    });
    let [used, left, total] = [0, 1, 0];
    for (let spike = 0; spike < 5; spike++) {
      used = 0.2 + 0.8 * used * Math.exp(-20 / 50);
      total += 0.5 * used * left;
      left = 1 - (1 - left * (1 - used)) * Math.exp(-20 / 100);
    }
    const heard = await simulate(
      { learn, pre: { first: 5, period: 20, count: 5 }, post: { first: 30 } },
      async (run, _, targets) => {
        await run.advance(100);
        return run.get(targets, 'heard');
      },
    );
    expect(heard).toEqual(near(total));
  });

  test('bounds that a network cannot keep are refused', async () => {
    await expect(simulate({ learn: hebb({ bounds: Number.POSITIVE_INFINITY }), ...leading })).rejects.toThrow(/bounds/);
    await expect(simulate({ learn: hebb({ bounds: 0.4 }), ...leading })).rejects.toThrow(/bounds/);
  });
});
