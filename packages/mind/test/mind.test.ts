import { encodeSafetensors } from '@brain/sparse';
import { describe, expect, test } from 'vitest';
import { CLUSTERS, Mind, parsePersona, TRACTS, tickFor, wireBrain } from '../src/index.ts';
import { searchSize } from '../src/sizing.ts';
import { brain, mean, run, utterance } from './experiment.ts';

const live = (mind, from, to) =>
  run(mind, to - from, (tick) => {
    if ((from + tick) % 17 === 0) mind.perceive(utterance(`word ${(from + tick) % 3}`));
    if ((from + tick) % 29 === 0) mind.feel('praise');
  });

describe('repeating', () => {
  test('a seed gives the same run at any thread count and across a save, and another seed does not', async () => {
    const [whole, first, threaded, other] = [
      await brain({ seed: 5 }),
      await brain({ seed: 5 }),
      await brain({ seed: 5, threads: 2 }),
      await brain({ seed: 6 }),
    ];
    for (const mind of [whole, first, threaded, other]) mind.setChemistry({ arousal: 0.1 });
    const expected = await live(whole, 0, 100);
    const start = await live(first, 0, 37);
    const second = await brain({ saved: await first.save() });
    expect([...start, ...(await live(second, 37, 100))]).toEqual(expected);
    expect(second.snapshot()).toEqual(whole.snapshot());
    expect(await second.save()).toEqual(await whole.save());
    expect(await live(threaded, 0, 18)).toEqual(expected.slice(0, 18));
    expect(await live(other, 0, 5)).not.toEqual(expected.slice(0, 5));
    for (const mind of [whole, first, second, threaded, other]) await mind.dispose();
  });

  test('what it learned survives a change of size', async () => {
    const small = await brain({ persona: 'wired' });
    await live(small, 0, 120);
    const large = await brain({ neurons: 6000, saved: await small.save() });
    const [before, after] = [await small.learnedTracts(), await large.learnedTracts()];
    for (const { name } of TRACTS) {
      expect(mean(before[name])).toBeGreaterThan(1e-4);
      expect(Math.max(...before[name].map((change, pair) => Math.abs(change - after[name][pair])))).toBeLessThan(1e-7);
    }
    expect(large.persona).toEqual(small.persona);
    expect(large.sleep()).toEqual(small.sleep());
    expect(large.snapshot()).toMatchObject({ neurons: 6000, psi: null });
    for (const mind of [small, large]) await mind.dispose();
  });
});

test('in a brain kept busy from birth, words without vectors become an episode, and the persona its identity', async () => {
  const mind = await brain({ neurons: 1000, persona: { about: ['I keep the inn.'] } });
  await run(mind, 60, (tick) => tick % 20 === 0 && mind.feel('failure'));
  mind.perceive({ text: 'A bandit drew a knife' });
  mind.feel('threat');
  await run(mind, 10);
  expect(mind.memory.attitude('bandit')).toBeLessThan(-0.1);
  expect(mind.memory.summary().identity).toEqual(['I keep the inn.']);
  await mind.dispose();
});

describe('size', () => {
  test.each([1000, 1001, 25_599, 25_600, 45_000, 1_234_567, 460_000_000])(
    '%i neurons have seven clusters and twenty tracts',
    (neurons) => {
      const { network, clusters, tracts } = wireBrain({ neurons });
      const { synapses, hostBytes, ...footprint } = network.footprint();
      expect(footprint.neurons).toBe(neurons);
      expect(Object.keys(clusters)).toEqual(CLUSTERS);
      expect(tracts).toHaveLength(20);
      expect(
        synapses - tracts.reduce((sum, { projection }) => sum + projection.expectedSynapses, 0),
      ).toBeGreaterThanOrEqual(32 * neurons);
      for (const { relay, bulk } of Object.values(clusters)) if (bulk) expect(relay.size).toBeGreaterThanOrEqual(4096);
      expect(hostBytes).toBeLessThan(25e6);
    },
  );

  test('the bulk of a large cluster fires at the target, and follows its relay cells', async () => {
    const mind = await brain({ neurons: 100_000 });
    const rest = await run(mind, 10);
    for (const name of CLUSTERS)
      expect(Math.abs(mean(rest.map(({ rates }) => rates[name])) - 0.075)).toBeLessThan(0.005);
    mind.stimulate('cortex', 2);
    // The relay is a fifth of this cortex and fires in at most a sixth of steps, so alone it could not reach this.
    expect(Math.max(...(await run(mind, 6)).map(({ rates }) => rates.cortex))).toBeGreaterThan(0.094);
    await mind.dispose();
  });

  test('the tick lengthens with size', () => {
    const ticks = [100_000, 100_001, 500_001, 1_000_001].map(tickFor).map(({ tickMs, steps }) => [tickMs, steps]);
    expect(ticks).toEqual([
      [16, 10],
      [33, 10],
      [50, 5],
      [100, 3],
    ]);
  });

  test.each([
    [1e-4, 1e9, 16_000],
    [5e-6, 1e9, 6_666_666],
    [5e-6, 250_000, 250_000],
    [1, 1e9, 1000],
  ])('at %f ms a cell a step and a limit of %i, the search ends near %i', async (cost, limit, most) => {
    const size = await searchSize(async (neurons) => neurons * cost, 1, limit);
    expect(size).toBeLessThanOrEqual(most);
    expect(size).toBeGreaterThanOrEqual(0.8 * most);
  });
});

test('a snapshot shows nothing unmeasured, then real spikes of placed cells', async () => {
  const mind = await brain({ neurons: 1000 });
  expect(mind.snapshot()).toMatchObject({
    psi: null,
    coherence: null,
    arousal: null,
    action: null,
    spikes: [],
    steps: 0,
  });
  await mind.tick();
  const snapshot = mind.snapshot();
  const { cells } = mind.anatomy();
  expect(JSON.parse(JSON.stringify(snapshot))).toEqual(snapshot);
  expect(cells).toHaveLength(1000);
  for (const { name, neurons, rate } of snapshot.clusters) {
    expect(snapshot.spikes.flat().filter((cell) => cells[cell].cluster === name)).toHaveLength(
      Math.round(10 * neurons * rate),
    );
  }
  const left = cells.filter(({ cluster, position }) => cluster === 'amygdala' && position[0] < 0);
  for (const [axis, centre] of [-27, -4, -20].entries())
    expect(Math.abs(mean(left.map(({ position }) => position[axis])) - centre)).toBeLessThan(2);
  await mind.dispose();
});

test.each([
  [{ traits: { arousal: 1.5 } }, /persona\.traits\.arousal/],
  [{ traits: { arousal: '0.5' } }, /persona\.traits\.arousal.*number/],
  [{ traits: { darkHumor: 1 } }, /did you mean "darkHumour"/],
  [{ arousal: 0.5 }, /under "traits"/],
  [{ name: 'Ada\u001b[31m' }, /persona\.name.*control/],
  [{ nme: 'Ada' }, /nme/],
  [{ about: 'I like tea.' }, /persona\.about/],
  [null, /persona.*object/],
  ['weird', /wired/],
])('the persona %j is refused by name', (persona, message) => expect(() => parsePersona(persona)).toThrow(message));

test.each([
  [{ neurons: 999 }, /neurons.*1000/],
  [{ neurons: 5e9, backend: 'wasm' }, /needs \d+ bytes/],
  [{ nuerons: 1000 }, /did you mean "neurons"/],
  [{ saved: new Uint8Array(20) }, /damaged/],
  [{ saved: encodeSafetensors({ format: 'brain-mind', version: 2, arrays: {} }) }, /newer/],
])('bad options are refused: %#', (options, message) => expect(Mind.create(options)).rejects.toThrow(message));
