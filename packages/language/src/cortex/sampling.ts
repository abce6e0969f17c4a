import { mix } from '@brain/text/maths';

/** Uniform in [0, 1). */
export type Random = () => number;

export function seededRandom(seed: number): Random {
  let count = 0;
  return () => (mix(mix(1, seed), ++count) >>> 0) / 2 ** 32;
}

export interface Sampling {
  /** 0 always takes the strongest. */
  temperature: number;
  topK: number;
  topP: number;
}

/** Draws from the strongest `topK`, cut to those that hold `topP` of their weight. Undefined if none has any. */
export function sample<T>(weights: Iterable<[T, number]>, options: Sampling, random: Random): T | undefined {
  const top = [...weights]
    .filter(([, weight]) => weight > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, options.topK);
  if (top.length === 0 || options.temperature === 0) return top[0]?.[0];
  let total = 0;
  const running = top.map(([, weight]) => {
    total += (weight / top[0][1]) ** (1 / options.temperature);
    return total;
  });
  const kept = running.find((sum) => sum >= options.topP * total) ?? total;
  const draw = random() * kept;
  return top[running.findIndex((sum) => sum > draw)][0];
}

/** The cosine of two sparse outputs. */
export function overlap(a: Map<number, number>, b: Map<number, number>): number {
  let product = 0;
  for (const [cell, value] of a) product += value * (b.get(cell) ?? 0);
  return product / (Math.hypot(...a.values()) * Math.hypot(...b.values()) || 1);
}
