import { fromDense, wire } from '@brain/sparse';
import { expect, test } from 'vitest';
import { collisionLoad, oja, saturation, Teacher } from '../src/index.ts';

const PATTERNS = 500;
const CELLS = 32_768;

/** Teaches each pattern 6 of 32 outputs, twice over, and returns the share whose own output then scores highest. */
function retrieval(load, rule) {
  const active = Math.sqrt((load * CELLS) / PATTERNS);
  const inputs = wire({ sources: PATTERNS, targets: CELLS, fanOut: Math.ceil(active), seed: 1 });
  const outputs = wire({ sources: PATTERNS, targets: 32, fanOut: 6, seed: 2 });
  // Pattern sizes are mixed so that their mean is `active`.
  const input = (pattern) =>
    inputs.row(pattern).cells.subarray(0, Math.floor(active * (pattern + 1)) - Math.floor(active * pattern));
  // Cells that no pattern uses stay at 0 and reach no output, so they are left unwired.
  const used = [...new Set(inputs.columns)];
  const pairs = used.flatMap((cell) => Array.from({ length: 32 }, (_, output) => [cell, output]));
  const teacher = new Teacher(wire({ sources: CELLS, targets: 32, pairs, weight: 0 }), rule);
  for (let n = 0; n < 2 * PATTERNS; n++) teacher.teach(input(n % PATTERNS), outputs.row(n % PATTERNS).cells);
  const codes = Array.from({ length: PATTERNS }, (_, pattern) => [...outputs.row(pattern).cells]);
  const recalled = codes.filter((_, pattern) => {
    const { values } = teacher.synapses.propagate(input(pattern));
    const scores = codes.map((code) => code.reduce((sum, cell) => sum + values[cell], 0));
    return scores[pattern] > 0 && scores[pattern] === Math.max(...scores);
  });
  return recalled.length / PATTERNS;
}

test.each([
  [0.056, 0.97],
  [0.264, 0.88],
  [0.56, 0.76],
  [1.04, 0.61],
  [2.2, 0.38],
  [4, 0.24],
])('at a collision load of %d a high rate retrieves %d', (load, share) => {
  expect(Math.abs(retrieval(load, oja({ rate: 0.6 })) - share)).toBeLessThan(0.05);
});

test.each([
  ['a low rate', oja({ rate: 0.005 })],
  ['the default rate', oja()],
])('%s retrieves everything at the highest load', (_, rule) => {
  expect(retrieval(4, rule)).toBe(1);
});

test('collision load', () => {
  expect(collisionLoad({ patterns: 512, active: 16, cells: CELLS })).toBe(4);
});

test('saturation is outputs that are alike, or weights pinned at the bound', () => {
  expect(
    saturation(
      fromDense([
        [1, 0],
        [0, 0.1],
      ]),
    ),
  ).toMatchObject({ saturated: false, meanCosine: 0 });
  expect(
    saturation(
      fromDense([
        [0.1, 0.1],
        [0, 0.1],
      ]),
    ),
  ).toMatchObject({ saturated: true, meanCosine: expect.closeTo(Math.SQRT1_2, 6) });
  const pinned = fromDense([
    [0.375, 0],
    [0, -0.375],
  ]);
  expect(saturation(pinned, { bound: 0.4 })).toEqual({ saturated: true, meanCosine: 0, fill: 0.9375, contrast: 1 });
  expect(saturation(pinned).saturated).toBe(false);
  expect(saturation(pinned, { probes: [[0, 1], 0] }).saturated).toBe(true);
});
