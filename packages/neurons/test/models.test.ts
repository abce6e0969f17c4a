import { describe, expect, test } from 'vitest';
import { adex, defineNeuron, hodgkinHuxley, izhikevich, lif, Network, poisson, rulkov } from '../src/index.ts';
import { BACKENDS, cuba, mean, start, stepsOf, variance } from './helpers.ts';
import { LIF_CURVE, SPIKE_TRAINS } from './published.ts';

const MODELS = { adex, hodgkinHuxley, izhikevich };

describe.each(BACKENDS)('on %s', (backend) => {
  test("integrate-and-fire cells give Brian2's firing curve, step for step", async () => {
    const net = new Network();
    const current = LIF_CURVE.map(([pA]) => pA);
    const cells = net.population('cells', current.length, lif({ rest: -70, resistance: 0.1, current }));
    const recorders = current.map((_, i) => net.record(cells.slice(i, i + 1)));
    await (await start(net, { backend })).advance(1000);
    LIF_CURVE.forEach(([, count, first, interval], i) => {
      expect(stepsOf(recorders[i], 0.1)).toEqual(Array.from({ length: count }, (_, k) => first + k * interval));
    });
  });

  test.each(SPIKE_TRAINS)("$model $cell, $options.method at dt $dt, gives Brian2's spikes", async (train) => {
    const net = new Network({ dt: train.dt });
    const spikes = net.record(net.population('cell', 1, MODELS[train.model](train.options)));
    await (await start(net, { backend })).advance(train.ms);
    const steps = stepsOf(spikes, train.dt);
    // On a grid the fast-spiking cell is chaotic: in double precision too, 0.00001 mV at the start moves its later spikes.
    const exact = train.cell === 'FS' ? 12 : Infinity;
    expect(steps.slice(0, exact)).toEqual(train.steps.slice(0, exact));
    expect(steps).toHaveLength(train.steps.length);
    expect(Math.abs(steps.at(-1) / train.steps.at(-1) - 1)).toBeLessThan(0.003);
  });
});

describe('the Rulkov map', () => {
  const rateOf = async (params) => {
    const net = new Network({ dt: 1 });
    net.population('cells', 500, rulkov(params));
    return (100 * (await (await start(net)).advance(4000)).spikes.cells) / (500 * 4000);
  };

  test.each([
    [{ sigma: -1 }, 9.3],
    [{ sigma: -0.4 }, 18],
    [{ sigma: -0.1 }, 23],
    [{ drive: 40 }, 30],
    [{ drive: 400, noise: 10 }, 30],
    [{ refractory: 5 }, 6],
    [{ refractory: 5, sigma: -0.8 }, 7.7],
    [{ refractory: 5, drive: 16 }, 11.5],
    [{ refractory: 5, sigma: 0.5 }, 14.4],
  ])('with %o fires in %d percent of steps', async (params, percent) => {
    expect(Math.abs((await rateOf(params)) / percent - 1)).toBeLessThan(0.03);
  });

  test('starts afresh when it leaves its range', async () => {
    const net = new Network({ dt: 1 });
    const cells = net.population('cells', 9, rulkov, { initial: { y: 1e30 } });
    const run = await start(net);
    await run.advance(1);
    for (const x of await run.get(cells, 'x')) expect(x >= -1 && x < -0.5).toBe(true);
    for (const y of await run.get(cells, 'y')) expect(y >= -3.2 && y < -2.8).toBe(true);
  });
});

describe('integrators', () => {
  async function potentialAfterSpike(model, weight, ms) {
    const net = new Network();
    const cell = net.population('cell', 1, model, { initial: { ge: weight } });
    const run = await start(net);
    await run.advance(ms);
    return (await run.get(cell, 'v'))[0];
  }

  test.each([5, 19.999, 20])('exact: a current with tau %d ms gives the closed form', async (tauE) => {
    const shape = tauE === 20 ? 0.5 * Math.exp(-0.5) : (tauE / (tauE - 20)) * (Math.exp(-10 / tauE) - Math.exp(-0.5));
    expect(await potentialAfterSpike(lif({ synapse: 'exponential', rest: 0, threshold: 99, tauE }), 8, 10)).toBeCloseTo(
      8 * shape,
      4,
    );
  });

  test('a steady conductance pulls the potential toward its reversal', async () => {
    const v = await potentialAfterSpike(lif({ synapse: 'conductance', threshold: 99, tauE: 1e12 }), 3, 10);
    expect(v).toBeCloseTo(-16.25 - 48.75 * Math.exp(-2), 3);
  });

  test.each([
    ['euler', 1],
    ['exponentialEuler', 1],
    ['rk4', 4],
  ])('%s has order %d on a forced equation', async (method, order) => {
    const forced = defineNeuron({ state: { x: 0 }, derivatives: { x: 'sin(t) - x' }, method });
    const errorAt = async (dt) => {
      const net = new Network({ dt });
      const cell = net.population('cell', 1, forced);
      const run = await start(net);
      await run.advance(2);
      return Math.abs((await run.get(cell, 'x'))[0] - (Math.sin(2) - Math.cos(2) + Math.exp(-2)) / 2);
    };
    const dt = order === 4 ? 0.5 : 0.05;
    expect(Math.log2((await errorAt(dt)) / (await errorAt(dt / 2)))).toBeCloseTo(order, 0);
  });

  test('exact: an oscillator with a frequency for each cell keeps its phase, even with long steps', async () => {
    const spring = defineNeuron({ state: { x: 1, y: 0 }, params: { w: 1 }, derivatives: { x: 'w * y', y: '-w * x' } });
    const net = new Network({ dt: 2 });
    const cells = net.population('cells', 3, spring({ w: [0.5, 1, 4] }));
    const run = await start(net);
    await run.advance(100);
    expect([...(await run.get(cells, 'x'))]).toEqual([50, 100, 400].map((angle) => expect.closeTo(Math.cos(angle), 4)));
  });

  test.each(['exact', 'rk4', 'euler'])('%s: other variables see a held one standing still', async (method) => {
    const clock = defineNeuron({
      state: { v: 0, area: 0 },
      derivatives: { v: '1', area: 'v' },
      method,
      spike: 't == 0',
      reset: 'v = 2; area = 0',
      refractory: '1000',
      hold: ['v'],
    });
    const net = new Network({ dt: 1 });
    const cell = net.population('cell', 1, clock);
    const run = await start(net);
    await run.advance(301);
    expect([(await run.get(cell, 'v'))[0], (await run.get(cell, 'area'))[0]]).toEqual([2, 600]);
  });

  test.each([0.1, 0.5])('noise gives an Ornstein-Uhlenbeck process its variance at dt %d', async (dt) => {
    const process = defineNeuron({ state: { x: 0 }, derivatives: { x: '-x / 20' }, noise: { x: '3 * sqrt(2 / 20)' } });
    const net = new Network({ dt });
    const cells = net.population('cells', 10_000, process);
    const run = await start(net);
    await run.advance(80);
    expect(variance(await run.get(cells, 'x')) / 9).toBeCloseTo(1, 1);
  });
});

describe('sources', () => {
  test('Poisson cells fire at their rates, with counts as variable as their mean', async () => {
    const net = new Network();
    const cells = net.population('cells', 4000, poisson({ rate: (i) => (i < 2000 ? 5 : 40) }));
    const [slow, fast] = [net.record(cells.slice(0, 2000)), net.record(cells.slice(2000))];
    await (await start(net)).advance(500);
    expect(slow.meanRate() / 5).toBeCloseTo(1, 1);
    const counts = new Float64Array(2000);
    for (const cell of fast.cells()) counts[cell]++;
    expect(mean(counts) / 20).toBeCloseTo(1, 1);
    expect(Math.abs(variance(counts) / mean(counts) - 1)).toBeLessThan(0.12);
  });

  test.each([0.01, 2, 29, 31, 500])('background input of %d spikes a step is Poisson', async (expected) => {
    const net = new Network({ dt: 1 });
    const cells = net.population('cells', 200_100, defineNeuron({ state: { heard: 0 }, step: 'next.heard = input' }));
    net.poissonInput(cells.slice(100), { rate: 10, sources: 100 * expected, weight: 1 });
    const run = await start(net);
    await run.advance(1);
    const counts = await run.get(cells.slice(100), 'heard');
    expect(Math.abs(mean(counts) - expected)).toBeLessThan(5 * Math.sqrt(expected / 200_000));
    expect(variance(counts) / expected).toBeCloseTo(1, 1);
    let [probability, below] = [Math.exp(-expected), 0];
    for (let k = 0; k <= expected; probability *= expected / ++k) below += probability;
    expect(counts.filter((count) => count <= expected).length / 200_000).toBeCloseTo(below, 2);
    expect(mean(await run.get(cells.slice(0, 100), 'heard'))).toBe(0);
  });

  test('listed spikes come out at their times', async () => {
    const net = new Network();
    const spikes = net.record(net.spikeSource('in', 40, { cells: [39, 2, 0, 2], times: [70.04, 0.3, 0.3, 0] }));
    expect((await (await start(net)).advance(100)).spikes).toEqual({ in: 4 });
    expect([[...spikes.times()], [...spikes.cells()]]).toEqual([
      [0, 0.3, 0.3, 70],
      [2, 0, 2, 39],
    ]);
  });

  test('a current over time charges only the cells that it drives, from when it starts', async () => {
    const net = new Network();
    const cells = net.population('cells', 2, lif({ rest: 0, threshold: 99 }));
    net.drive(cells.slice(1), 'current', (ms) => (ms >= 10 && ms < 30 ? 5 : 0));
    const run = await start(net);
    await run.advance(50);
    expect([...(await run.get(cells, 'v'))]).toEqual([0, expect.closeTo(5 * (1 - Math.exp(-1)) * Math.exp(-1), 4)]);
  });
});

test('CUBA fires at 5 to 6.5 Hz, as irregularly as in Brian2', async () => {
  const { net, spikes } = cuba(4000, 2);
  await (await start(net)).advance(1000);
  expect(Math.abs(spikes.meanRate() - 5.75)).toBeLessThan(0.75);
  const trains = Array.from({ length: 4000 }, () => []);
  const times = spikes.times();
  for (const [i, cell] of spikes.cells().entries()) trains[cell].push(times[i]);
  const intervals = trains
    .filter((train) => train.length >= 4)
    .map((train) => train.slice(1).map((t, i) => t - train[i]));
  expect(mean(intervals.map((gaps) => Math.sqrt(Math.max(0, variance(gaps))) / mean(gaps)))).toBeCloseTo(0.54, 1);
});
