import { activityOf, fromDense, GrowingSynapses, StoredSynapses, toDense, wire } from '@brain/sparse';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  antiHebb,
  BOUNDS,
  bcm,
  defineRule,
  equivalentRate,
  hebb,
  oja,
  stdp,
  Teacher,
  threeFactor,
} from '../src/index.ts';

const near = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 5)));
const rate = 0.1;

/** Each rule beside its equation, which gives the change in w. */
const RULES = [
  [hebb({ rate }), (x, y) => rate * x * y],
  [antiHebb({ rate }), (x, y) => -rate * x * y],
  [oja({ rate }), (x, y, w) => rate * y * (x - y * w)],
  [oja({ rate, metaplastic: 2 }), (x, y, w) => rate * y * (x - y * w) * Math.exp(-2 * Math.abs(w))],
  [threeFactor({ rate, reward: -3 }), (x, y) => rate * -3 * x * y],
  [defineRule({ name: 'outstar', rate, update: 'w += rate * x * (y - w)' }), (x, y, w) => rate * x * (y - w)],
  [
    defineRule({
      name: 'leaky',
      rate,
      params: { leak: 0.05 },
      update: 'const gain = x * y; w += rate * gain - leak * w',
    }),
    (x, y, w) => rate * x * y - 0.05 * w,
  ],
  [
    defineRule({ name: 'branching', rate, update: 'if (y > 0.6) w += rate * x; else w -= rate * x' }),
    (x, y) => (y > 0.6 ? rate : -rate) * x,
  ],
];

test.each(RULES.map(([rule, change]) => [rule.name, rule, change]))(
  '%s follows its equation on every synapse, at any dose',
  (_, rule, change) => {
    const activity = (size) =>
      fc
        .dictionary(fc.nat(size - 1).map(String), fc.constantFrom(0.5, 1, 4, -1), { maxKeys: 7 })
        .map((cells) => Array.from({ length: size }, (_, cell) => cells[cell] ?? 0));
    const lessons = fc.array(fc.tuple(activity(8), activity(40), fc.constantFrom(1, 3, 30)), { maxLength: 4 });
    fc.assert(
      fc.property(lessons, fc.boolean(), (lessons, grows) => {
        const wired = wire({ sources: 8, targets: 40, probability: 0.6, weight: { uniform: [0.1, 1] } });
        const synapses = grows ? GrowingSynapses.from(wired) : wired;
        const model = toDense(wired).map((row) => row.map((w) => w || undefined));
        const teacher = new Teacher(synapses, rule);
        for (const [x, y, dose] of lessons) {
          teacher.teach(activityOf(x), activityOf(y), { dose });
          for (let i = 0; i < 40; i++) {
            for (let j = 0; j < 8; j++) {
              if (grows && x[j] !== 0 && y[i] > 0) model[i][j] ??= 0;
              for (let n = 0; n < dose && model[i][j] !== undefined; n++) {
                model[i][j] = Math.min(2, Math.max(-2, model[i][j] + change(x[j], y[i], model[i][j])));
              }
            }
          }
        }
        const weights = toDense(synapses).flat();
        expect(Math.max(...model.flat().map((w, i) => Math.abs((w ?? 0) - weights[i])))).toBeLessThan(1e-5);
        expect(synapses.count).toBe(model.flat().filter((w) => w !== undefined).length);
      }),
      { seed: 1, numRuns: 50 },
    );
  },
);

test('the dose identity: 100 presentations at 0.03 and 20 at 0.1413 both reach 0.9524', () => {
  expect(equivalentRate(0.03, 100, 20)).toBeCloseTo(0.1413, 4);
  for (const [rate, dose, calls] of [
    [0.03, 100, 1],
    [0.03, 1, 100],
    [equivalentRate(0.03, 100, 20), 20, 1],
    [equivalentRate(0.03, 100, 1e9), 1e9, 1],
  ]) {
    const teacher = new Teacher(wire({ sources: 2, targets: 1, allToAll: true, weight: 0 }), oja({ rate }));
    for (let call = 0; call < calls; call++) teacher.teach(0, 0, { dose });
    expect(toDense(teacher.synapses)).toEqual(near([[1 - 0.97 ** 100, 0]]));
  }
});

test('by default Oja keeps the mean of all that a cell has seen, across a save', () => {
  const first = new Teacher(new GrowingSynapses(), oja());
  first.teach([0, 1], 0, { dose: 2 });
  first.teach([1, 1], 0);
  const second = new Teacher(GrowingSynapses.from(StoredSynapses.from(first.synapses)), oja());
  second.teach([2], [0, 1]);
  expect(toDense(second.synapses)).toEqual(
    near([
      [0.5, 0.75, 0.25],
      [0, 0, 1],
    ]),
  );
});

test.each([
  [{ per: 'synapse', power: 0.5 }, [[1 + Math.SQRT1_2], [1]]],
  [{ per: 'source' }, [[1 + 1 / 2], [1 / 3]]],
  [{ per: 'source', power: 2, floor: 0.2 }, [[1 + 1 / 4], [0.2]]],
])('slowing %o', (slowing, expected) => {
  const teacher = new Teacher(new GrowingSynapses(), hebb({ rate: 1 }), { slowing });
  for (const target of [0, 0, 1]) teacher.teach(0, target);
  expect(toDense(teacher.synapses)).toEqual(near(expected));
});

test('bounds, gain, and the switches for growth and decay', () => {
  const taught = (rule, options, lesson) => {
    const teacher = new Teacher(GrowingSynapses.from(fromDense([[0.25, 0.25, 0]])), rule, options);
    teacher.teach([1, 2], 0, lesson);
    return toDense(teacher.synapses);
  };
  expect(taught(hebb({ rate: 1, bounds: BOUNDS.between }))).toEqual(near([[0.25, 0.4, 0.4]]));
  expect(taught(hebb({ rate: 1, bounds: Number.POSITIVE_INFINITY }), { grow: false }, { gain: 10 })).toEqual([
    [0.25, 10.25, 0],
  ]);
  expect(taught(oja({ rate: 0.5 }))).toEqual([[0.125, 0.625, 0.5]]);
  expect(taught(oja({ rate: 0.5 }), { coactiveOnly: true })).toEqual([[0.25, 0.625, 0.5]]);
});

test('binding a new cell equals teaching it', () => {
  const [bound, taught] = ['bind', 'teach'].map((method) => {
    const teacher = new Teacher(new GrowingSynapses(), oja());
    for (let cell = 0; cell < 1500; cell++) teacher[method]([0, cell % 7, cell % 11], cell);
    return teacher.synapses.toArrays();
  });
  expect(bound).toEqual(taught);
});

test('BCM weakens under its threshold, which follows the square of the activity', () => {
  const teacher = new Teacher(fromDense([[1], [1], [1]]), bcm({ rate: 1 }));
  teacher.teach(0, { cells: [0, 1], values: [0.5, 0.02] });
  expect(toDense(teacher.synapses)).toEqual(near([[1 + 0.5 * 0.45], [1 - 0.02 * 0.03], [1]]));
  teacher.teach([], { cells: [0, 1], values: [0.5, 0.02] }, { dose: 99 });
  expect([[...teacher.read('theta')]]).toEqual(
    near([[0.25, 0.0004, 0].map((square) => square + (0.05 - square) * 0.99 ** 100)]),
  );
});

test('a late reward reaches earlier activity through the eligibility trace', () => {
  const teacher = new Teacher(fromDense([[1, 1]]), threeFactor({ rate, eligibility: 5 }));
  teacher.teach(0, 0);
  teacher.teach([], [], { dose: 2 });
  expect(toDense(teacher.synapses)).toEqual([[1, 1]]);
  teacher.teach([], [], { reward: 2 });
  expect(toDense(teacher.synapses)).toEqual(near([[1 + rate * 2 * Math.exp(-3 / 5), 1]]));
});

test('push-pull, lateral inhibition and predictive error', () => {
  const after = (act) => {
    const teacher = new Teacher(fromDense([[0.2], [0.8], [0.4]]), oja({ rate }));
    act(teacher);
    return toDense(teacher.synapses);
  };
  expect(after((teacher) => teacher.pushPull(0, 0, 1))).toEqual(near([[0.28], [0.8 - 0.25], [0.4]]));
  expect(after((teacher) => teacher.inhibit(0, [1, 2]))).toEqual(near([[0.2], [0.77], [0.37]]));
  const corrected = 0.2 + 0.03 * (1 - 0.25);
  expect(after((teacher) => teacher.predict(0, 0))).toEqual(
    near([[corrected + rate * (1 - corrected)], [0.8 - 0.03], [0.4 - 0.015]]),
  );
});

test('mistakes are named, and leave the weights alone', () => {
  const synapses = fromDense([[1]]);
  const teacher = new Teacher(synapses, hebb());
  expect(() => hebb({ rat: 1 })).toThrow(/did you mean "rate"/);
  expect(() => oja({ rate: -1 })).toThrow(/oja.rate/);
  expect(() => oja({ bounds: [1, 0] })).toThrow(/oja.bounds/);
  expect(() => stdp({ tauPlus: 0 })).toThrow(/stdp.tauPlus/);
  expect(() => defineRule({ update: 'w += rte * x' })).toThrow(/did you mean "rate"/);
  expect(() => defineRule({ params: { x: 1 }, update: '' })).toThrow(/"x" is taken/);
  expect(() => defineRule({ update: 'const output = x * y; w += output' })).toThrow(/"output" is taken/);
  expect(() => new Teacher(synapses, stdp())).toThrow(/runs in a Network/);
  expect(() => new Teacher(synapses, hebb(), { grow: true })).toThrow(/cannot grow/);
  expect(() => teacher.teach(0, [0, 1])).toThrow(/post\[1\]/);
  expect(() => teacher.pushPull(0, 5, 0)).toThrow(/right/);
  expect(() => teacher.teach(0, 0, { dose: 0.5 })).toThrow(/lesson.dose/);
  expect(() => teacher.teach(0, 0, { reward: 1 })).toThrow(/takes no reward/);
  expect(() => new Teacher(synapses, defineRule({ update: 'w += log(-x)' })).teach(0, 0)).toThrow(
    /from 0 to 0 would become NaN/,
  );
  expect(toDense(synapses)).toEqual([[1]]);
});
