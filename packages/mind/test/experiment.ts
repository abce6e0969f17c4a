import { deriveKey, normal } from '@brain/compute';
import { expect } from 'vitest';
import { Mind } from '../src/index.ts';

export const SEEDS = [1, 2, 3];
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const spread = (values) =>
  Math.sqrt(values.reduce((sum, value) => sum + (value - mean(values)) ** 2, 0) / (values.length - 1));

/** A made-up word vector. Those of different names are unrelated. */
export const vectorOf = (name) => Array.from({ length: 100 }, (_, i) => normal(deriveKey(0, name), i));
export const utterance = (text) => ({ text, vector: vectorOf(text) });

export const brain = (options = {}) =>
  Mind.create({ neurons: 2000, backend: 'wasm', threads: 1, now: () => 0, ...options });

/** Ticks, calling `before` ahead of each, and returns the readings. */
export async function run(mind, ticks, before = (_tick) => {}) {
  const readings = [];
  for (let tick = 0; tick < ticks; tick++) {
    before(tick);
    readings.push(await mind.tick());
  }
  return readings;
}

export async function each(minds, measure) {
  const values = [];
  for (const mind of minds) values.push(await measure(mind));
  return values;
}

export const lesioned = (part, measure) => async (mind) => {
  const heal = mind.lesion(part);
  try {
    return await measure(mind);
  } finally {
    heal();
  }
};

/** The map is chaotic, so an effect counts only if it is in this direction and larger than the spread between seeds. */
export function expectAbove(high, low, label = '') {
  expect(mean(high) - mean(low), `${label} ${high} against ${low}`).toBeGreaterThan(
    Math.max(spread(high), spread(low)),
  );
}
