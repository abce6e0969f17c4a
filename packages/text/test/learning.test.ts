import { expect, test } from 'vitest';
import { seeded } from '../fit/chance.ts';
import { growConjunctions } from '../fit/conjunctions.ts';
import { fitReadout } from '../fit/readout.ts';
import { Conjunctions, driveOf } from '../src/learning.ts';
import { sigmoid } from '../src/maths.ts';

const NAMES = ['a', 'b', 'noise'];

test('conjunction cells learn the probabilities of an exclusive or, and name its signals', () => {
  const random = seeded(1);
  const chance = (a, b) => (a === b ? 0.1 : 0.8);
  const contests = Array.from({ length: 4000 }, () => {
    const values = [Number(random() < 0.3), Number(random() < 0.3), random()];
    return { candidates: [{ values, right: random() < chance(values[0], values[1]) }] };
  });
  const cells = new Conjunctions(
    NAMES,
    growConjunctions(NAMES, contests, { groups: 60, depth: 2, rate: 0.15, breadth: 1 }),
  );
  for (const [a, b] of [
    [0, 0],
    [0, 1],
    [1, 0],
    [1, 1],
  ]) {
    expect(Math.abs(sigmoid(cells.drive([a, b, 0.5])) - chance(a, b))).toBeLessThan(0.06);
  }
  expect(cells.explain([1, 0, 0.6], [0, 0, 0.5])[0].signal).toBe('a');
});

test('weights that test a signal that is gone are refused by its name', () => {
  expect(() => new Conjunctions(NAMES, [{ tests: [['c', 0]], weights: [0, 1] }])).toThrow('"c"');
});

test('the delta rule brings a readout to the mean of its targets', () => {
  const examples = Array.from({ length: 400 }, (_, i) => ({
    pattern: { cells: [i % 2 ? 'odd' : 'even'] },
    target: i % 2 ? Number(i % 8 !== 1) : 0.2,
  }));
  const readout = fitReadout(examples, { decay: 0 });
  expect(sigmoid(driveOf(readout, { cells: ['odd'] }))).toBeCloseTo(0.75, 1);
  expect(sigmoid(driveOf(readout, { cells: ['even', 'constructor'] }))).toBeCloseTo(0.2, 1);
});
