import { wire } from '@brain/sparse';
import { expect, test } from 'vitest';
import { Oscillators } from '../src/oscillators.ts';

test('two oscillators of one frequency close their gap as tan(φ/2) = tan(φ₀/2)·e^(−Kt)', () => {
  const pair = new Oscillators(2, { frequency: 0.25, coupling: 0.5, phase: [0, 2] });
  pair.advance(3);
  expect(pair.phases[1] - pair.phases[0]).toBeCloseTo(2 * Math.atan(Math.tan(1) * Math.exp(-1.5)), 7);
  expect([pair.order().phase, pair.time]).toEqual([expect.closeTo(1.75, 9), 3]);
});

test('a follower locks behind its source at asin(Δω/K), and leaves the source alone', () => {
  const coupling = wire({ sources: 2, targets: 2, pairs: [[0, 1]], weight: 1 });
  const pair = new Oscillators(2, { frequency: [1, 0.5], coupling, phase: 0 });
  pair.advance(30);
  expect([...pair.phases]).toEqual([
    expect.closeTo(30 % (2 * Math.PI), 9),
    expect.closeTo((30 - Math.asin(0.5)) % (2 * Math.PI), 7),
  ]);
});

test.each([
  [0.5, 0],
  [2, Math.sqrt(1 / 2)],
  [4, Math.sqrt(3 / 4)],
])('Lorentzian frequencies at %d times the critical coupling reach r = %d', (ratio, r) => {
  const [size, width] = [500, 0.05];
  const frequency = (i) => width * Math.tan(Math.PI * ((i + 0.5) / size - 0.5));
  const crowd = new Oscillators(size, { frequency, coupling: ratio * 2 * width, dt: 0.5, seed: 1 });
  crowd.advance(200);
  let mean = 0;
  for (let sample = 0; sample < 50; sample++) {
    crowd.advance(2);
    mean += crowd.order().r / 50;
  }
  expect(Math.abs(mean - r)).toBeLessThan(r === 0 ? 0.1 : 0.02);
});

test('the mean field equals all-to-all synapses', () => {
  const [field, wired] = [1, wire({ sources: 16, targets: 16, allToAll: true, weight: 1 / 16 })].map((coupling) => {
    const crowd = new Oscillators(16, { frequency: { normal: [1, 0.5] }, coupling });
    crowd.advance(10);
    return [...crowd.phases];
  });
  expect(wired).toEqual(field.map((phase) => expect.closeTo(phase, 9)));
});

test('bad input is named', () => {
  expect(() => new Oscillators(3, { frequency: [1, 2], coupling: 1 })).toThrow(/Oscillators.frequency/);
  expect(
    () => new Oscillators(3, { frequency: 1, coupling: wire({ sources: 2, targets: 2, oneToOne: true }) }),
  ).toThrow(/expected 3 sources/);
  expect(() => new Oscillators(3, { frequency: 1, coupling: 1 }).advance(0.25)).toThrow(/whole number of 0.1 ms steps/);
});
