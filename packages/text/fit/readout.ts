import type { Pattern, Readout } from '../src/learning.ts';
import { driveOf } from '../src/learning.ts';
import { addScaled, scale, sigmoid } from '../src/maths.ts';
import { rounded, seeded, shuffled } from './chance.ts';

export interface Example {
  pattern: Pattern;
  /** From 0 to 1. */
  target: number;
}

export interface ReadoutOptions {
  epochs?: number;
  rate?: number;
  /** The share of its weight that a synapse loses in each epoch. */
  decay?: number;
  /** A cell must fire for this many examples to get a synapse. */
  least?: number;
}

/** Teaches one output by the delta rule, `Δw = rate · x · (target − y)`, where `y` is the sigmoid of its drive. */
export function fitReadout(
  examples: readonly Example[],
  { epochs = 12, rate = 0.08, decay = 0.08, least = 2 }: ReadoutOptions = {},
): Readout {
  const uses = new Map<string, number>([['', least]]);
  for (const { pattern } of examples) for (const cell of pattern.cells) uses.set(cell, (uses.get(cell) ?? 0) + 1);
  const cells = Object.fromEntries([...uses].flatMap(([cell, count]) => (count >= least ? [[cell, 0]] : [])));
  const readout: Readout = { cells, vectors: {} };
  const random = seeded(1);
  for (let epoch = 0; epoch < epochs; epoch++) {
    const slowing = 1 - epoch / epochs;
    for (const cell in cells) cells[cell] *= 1 - decay * slowing;
    for (const weights of Object.values(readout.vectors)) scale(weights, 1 - decay * slowing);
    for (const { pattern, target } of shuffled(examples, random)) {
      const change = rate * slowing * (target - sigmoid(driveOf(readout, pattern)));
      for (const cell of ['', ...pattern.cells]) if (Object.hasOwn(cells, cell)) cells[cell] += change;
      for (const [name, vector] of Object.entries(pattern.vectors ?? {})) {
        if (!vector) continue;
        readout.vectors[name] ??= Array.from(vector, () => 0);
        addScaled(readout.vectors[name], vector, change);
      }
    }
  }
  return {
    cells: Object.fromEntries(
      Object.entries(cells).flatMap(([cell, weight]) => (Math.abs(weight) > 0.02 ? [[cell, rounded(weight, 2)]] : [])),
    ),
    vectors: Object.fromEntries(
      Object.entries(readout.vectors).map(([name, weights]) => [name, weights.map((weight) => rounded(weight, 2))]),
    ),
  };
}

/** Each example's drive from a readout that never saw its fold, which is how new examples will look to the next stage. */
export function heldOutDrives(
  examples: readonly Example[],
  folds: readonly number[],
  options?: ReadoutOptions,
): number[] {
  const drives = examples.map(() => 0);
  for (const fold of new Set(folds)) {
    const readout = fitReadout(
      examples.filter((_, i) => folds[i] !== fold),
      options,
    );
    for (const [i, { pattern }] of examples.entries()) if (folds[i] === fold) drives[i] = driveOf(readout, pattern);
  }
  return drives;
}
