import { Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import {
  activityOf,
  clampWeights,
  digest,
  fromDense,
  GrowingSynapses,
  keepStrongest,
  normalise,
  rescale,
  statistics,
  toDense,
  transpose,
  wire,
} from '../src/index.ts';

const random = () => wire({ sources: 30, targets: 20, probability: 0.4, weight: { normal: [0, 1] } });

test.each([
  ['stored', random],
  ['growing', () => GrowingSynapses.from(random())],
])('%s synapses agree with ml-matrix', (_, make) => {
  const synapses = make();
  const matrix = new Matrix(toDense(synapses));
  const input = Array.from({ length: 30 }, (_, i) => (i % 3) - 1);
  const product = matrix.mmul(Matrix.columnVector(input)).to1DArray();
  expect([...synapses.propagate(activityOf(input)).values]).toEqual(product.map((value) => expect.closeTo(value, 5)));
  expect(toDense(transpose(synapses))).toEqual(matrix.transpose().to2DArray());
  expect(toDense(fromDense(matrix))).toEqual(matrix.to2DArray());
  normalise(synapses, 2);
  for (const row of toDense(synapses)) expect(Math.hypot(...row)).toBeCloseTo(2, 5);
});

test('each target keeps its strongest inputs, with their state', () => {
  const synapses = fromDense([
    [1, -5, 2, 2],
    [0, 0, 3, 0],
    [1, 1, 1, 1],
  ]);
  synapses.state('tag')[synapses.find(2, 1)] = 7;
  const kept = keepStrongest(synapses, 2);
  expect(toDense(kept)).toEqual([
    [0, -5, 2, 0],
    [0, 0, 3, 0],
    [1, 1, 0, 0],
  ]);
  expect(kept.state('tag')[kept.find(2, 1)]).toBe(7);
  expect(keepStrongest(synapses, 0).count).toBe(0);
});

test('clamping and rescaling', () => {
  const synapses = fromDense([[-3, 0.5, 4]]);
  clampWeights(synapses, -2, 1);
  expect(toDense(synapses)).toEqual([[-2, 0.5, 1]]);
  expect([0.5, 0.1, 0.1, 100].map((factor) => rescale(synapses, factor, { bound: 2 }))).toEqual([0.5, 0.5, 1, 4]);
  const shared = wire({ sources: 2, targets: 2, allToAll: true, weight: 3 });
  rescale(shared, 0.5);
  expect(shared.weights).toBe(1.5);
});

test('statistics', () => {
  expect(
    statistics(
      fromDense([
        [-3, 1, 0],
        [0, 2, 4],
      ]),
    ),
  ).toEqual({
    count: 4,
    density: 2 / 3,
    min: -3,
    max: 4,
    mean: 1,
    sd: Math.sqrt(6.5),
    meanAbs: 2.5,
    maxAbs: 4,
    maxFanIn: 2,
    maxFanOut: 2,
  });
  expect(new Set(Object.values(statistics(new GrowingSynapses())))).toEqual(new Set([0]));
});

test('the digest is FNV-1a-64 of the weights', () => {
  const synapses = random();
  let expected = 0xcbf29ce484222325n;
  for (const byte of new Uint8Array(synapses.weights.buffer))
    expected = BigInt.asUintN(64, (expected ^ BigInt(byte)) * 0x100000001b3n);
  expect(digest(synapses)).toBe(expected.toString(16).padStart(16, '0'));
  expect(digest(GrowingSynapses.from(synapses))).toBe(digest(synapses));
});
