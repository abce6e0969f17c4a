import { mix } from '../src/maths.ts';

/** Seeded numbers from 0 up to 1, so that fitting repeats exactly. */
export function seeded(seed: number): () => number {
  let draws = 0;
  return () => (mix(seed, ++draws) >>> 0) / 2 ** 32;
}

export const shuffled = <Item>(items: readonly Item[], random: () => number): Item[] =>
  items
    .map((item) => ({ item, order: random() }))
    .sort((a, b) => a.order - b.order)
    .map(({ item }) => item);

export const rounded = (value: number, places = 3): number => Number(value.toFixed(places)) || 0;
