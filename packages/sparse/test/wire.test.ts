import { normal } from '@brain/compute';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { countSynapses, StoredSynapses, samplerOf, statistics, toDense, transpose, wire } from '../src/index.ts';

const rowsOf = (synapses) => Array.from({ length: synapses.sources }, (_, source) => [...synapses.row(source).cells]);

test('every wiring has its count, no repeats, and no self-connection at any offset', () => {
  const size = fc.integer({ min: 2, max: 40 });
  const offset = fc.option(fc.integer({ min: -45, max: 45 }), { nil: undefined });
  fc.assert(
    fc.property(size, size, offset, fc.nat(100), (sources, targets, selfOffset, seed) => {
      const [fanIn, fanOut] = [seed % sources, seed % targets];
      const topographic = { radius: seed / 4, wrap: seed % 2 === 0 };
      for (const wiring of [
        { fanIn },
        { fanOut },
        { probability: 1 },
        { probability: 0 },
        { allToAll: true },
        { topographic },
      ]) {
        const options = { sources, targets, selfOffset, seed, ...wiring };
        const synapses = wire(options);
        const rows = rowsOf(synapses);
        expect(synapses.count).toBe(countSynapses(options));
        expect(
          rows.every((row, source) => new Set(row).size === row.length && !row.includes(source + selfOffset)),
        ).toBe(true);
        if ('fanOut' in wiring) expect(rows.every((row) => row.length === fanOut)).toBe(true);
        if ('fanIn' in wiring) expect(rowsOf(transpose(synapses)).every((row) => row.length === fanIn)).toBe(true);
      }
    }),
    { seed: 1 },
  );
});

test.each([{ fanOut: 100 }, { fanIn: 100 }, { probability: 0.1 }])(
  '%o gives binomial degrees on its free sides',
  (wiring) => {
    const synapses = wire({ sources: 1001, targets: 1001, selfOffset: 0, seed: 3, ...wiring });
    for (const [side, fixed] of [
      [synapses, 'fanOut' in wiring],
      [transpose(synapses), 'fanIn' in wiring],
    ]) {
      const degrees = rowsOf(side).map((row) => row.length);
      const variance = degrees.reduce((sum, degree) => sum + (degree - 100) ** 2, 0) / 1001;
      expect(Math.abs(variance - (fixed ? 0 : 90))).toBeLessThanOrEqual(fixed ? 0 : 14);
    }
    expect(Math.abs(synapses.count - 100_100)).toBeLessThan(4 * 300);
  },
);

test('a rare synapse follows the Poisson law', () => {
  const empty = rowsOf(wire({ sources: 20_000, targets: 1e6, probability: 1e-6 })).filter((row) => row.length === 0);
  expect(empty.length / 20_000).toBeCloseTo(Math.exp(-1), 1.7);
});

test('fixed wirings', () => {
  expect(rowsOf(wire({ sources: 3, targets: 3, oneToOne: true }))).toEqual([[0], [1], [2]]);
  expect(rowsOf(wire({ sources: 2, targets: 6, topographic: { radius: 1 } }))).toEqual([
    [0, 1, 2],
    [3, 4, 5],
  ]);
  expect(rowsOf(wire({ sources: 5, targets: 5, selfOffset: 0, topographic: { radius: 1, wrap: true } }))[0]).toEqual([
    4, 1,
  ]);
  const thinned = { sources: 2000, targets: 2000, topographic: { radius: 10, probability: 0.5 } };
  expect(wire(thinned).count / countSynapses(thinned)).toBeCloseTo(1, 1.4);
});

test('listed weights follow their pairs', () => {
  const expected = [
    [0, 2],
    [3, 0],
    [0, 1],
  ];
  const sides = { sources: 2, targets: 3, weight: [1, 2, 3] };
  expect(
    toDense(
      wire({
        ...sides,
        pairs: [
          [1, 2],
          [1, 0],
          [0, 1],
        ],
      }),
    ),
  ).toEqual(expected);
  expect(toDense(wire({ ...sides, pairs: { sources: Uint8Array.of(1, 1, 0), targets: [2, 0, 1] } }))).toEqual(expected);
  expect(
    toDense(wire({ sources: 2, targets: 2, allToAll: true, weight: (source, target) => 10 * source + target })),
  ).toEqual([
    [0, 10],
    [1, 11],
  ]);
});

test('drawn weights have their moments, and a seed fixes everything', () => {
  const base = { sources: 300, targets: 300, fanOut: 200, seed: 1 };
  const [even, bell] = [
    wire({ ...base, weight: { uniform: [1, 3] } }),
    wire({ ...base, weight: { normal: [-2, 0.5] } }),
  ];
  expect(statistics(even)).toMatchObject({ mean: expect.closeTo(2, 1.7), sd: expect.closeTo(Math.sqrt(1 / 3), 2) });
  expect(statistics(bell)).toMatchObject({ mean: expect.closeTo(-2, 1.7), sd: expect.closeTo(0.5, 2) });
  expect(even.columns.join()).toBe(bell.columns.join());
  expect(even.columns.join()).not.toBe(wire({ ...base, seed: 2 }).columns.join());
});

test('a synapse takes 2 to 8 bytes', () => {
  const bytes = (targets, weight) => (wire({ sources: 9, targets, fanOut: 100, weight }).bytes - 40) / 900;
  expect([bytes(65_536, 1), bytes(65_537, 1), bytes(65_536, () => 1), bytes(65_537, () => 1)]).toEqual([2, 4, 6, 8]);
});

test.each([
  [{ fanout: 2 }, /did you mean "fanOut"/],
  [{}, /exactly one of/],
  [{ fanIn: 1, fanOut: 1 }, /got fanIn and fanOut/],
  [{ fanOut: 4, selfOffset: 0 }, /fanOut: expected at most the 3/],
  [{ probability: 2 }, /probability: .* at most 1/],
  [{ oneToOne: true, targets: 5 }, /as many sources as targets/],
  [{ pairs: [[0, 4]] }, /target of pairs\[0\]: .* at most 3/],
  [{ pairs: [[0, 1]], weight: [1, 2] }, /each of the 1 pairs/],
  [{ fanOut: 1, weight: [1] }, /each of the 4 synapses/],
  [{ fanOut: 1, weight: () => Number.NaN }, /weight\(0, 3\)/],
  [{ fanOut: 1, weight: { gaussian: [0, 1] } }, /weight: expected a number/],
  [{ topographic: { radius: 1, warp: true } }, /did you mean "wrap"/],
  [{ fanOut: 1, weights: 2 }, /did you mean "weight"/],
  [{ fanOut: 1, weight: { normal: [0, 1], min: 0 } }, /unknown name "min"/],
  [{ oneToOne: true, weight: [1, null, 1, 1] }, /weight\[1\]/],
  [{ synapses: wire({ sources: 5, targets: 4, fanOut: 1 }) }, /at most 4 sources and 4 targets, got 5 and 4/],
  [{ sources: 1e6, targets: 1e6, probability: 0.5 }, /got 500000000000/],
])('%o is refused', (options, message) => {
  expect(() => wire({ sources: 4, targets: 4, ...options })).toThrow(message);
});

test('rows made by hand are checked, and so is activity', () => {
  const rows = { sources: 2, targets: 2, offsets: Uint32Array.of(0, 1, 2), columns: Uint16Array.of(0, 1), weights: 1 };
  expect(() => new StoredSynapses({ ...rows, columns: Uint16Array.of(0, 2) })).toThrow(/columns\[1\]/);
  expect(() => new StoredSynapses({ ...rows, offsets: Uint32Array.of(0, 3, 2) })).toThrow(/offsets\[2\]/);
  expect(() => new StoredSynapses(rows).propagate([2])).toThrow(/activity\[0\]: .* at most 1/);
});

test.each([
  [70_000, 70_000, 3],
  [70_000, 5, 60_000],
  [4, 70_000, 3],
])('a fan-in from %d sources to %d targets holds across tiles', (sources, targets, fanIn) => {
  const synapses = wire({ sources, targets, fanIn, selfOffset: 0 });
  const heard = new Uint32Array(targets);
  let faults = 0;
  synapses.each((_, source, target, slot) => {
    heard[target]++;
    if (source === target || (slot > synapses.starts[source] && synapses.columns[slot - 1] >= target)) faults++;
  });
  expect([faults, new Set(heard)]).toEqual([0, new Set([fanIn])]);
});

test('a thinned neighbourhood is even, and costs only its synapses', () => {
  const cells = 100_000;
  const synapses = wire({
    sources: cells,
    targets: cells,
    topographic: { radius: 20_000, probability: 2.5e-5, wrap: true },
  });
  const quarters = [0, 0, 0, 0];
  synapses.each((_, source, target) => {
    quarters[Math.floor(((target - source + cells + 20_000) % cells) / 10_000.25)]++;
  });
  expect(quarters.map((count) => count / 25_000)).toEqual(Array(4).fill(expect.closeTo(1, 1.3)));
});

test('normal draws are within 2e-5 of the exact quantiles', () => {
  const draws = new Float64Array(20_000);
  samplerOf('x', { normal: [0, 1] })(draws, 7, 100);
  expect(draws.every((draw, i) => Math.abs(draw - normal(7, 100 + i)) < 2e-5)).toBe(true);
});
