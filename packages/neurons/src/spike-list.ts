/** Sources that fire at listed times. */
import { checkNumber, InputError, wordsFor } from '@brain/compute';
import type { SpikeList } from './description.ts';

export interface SpikeTimes {
  cells: ArrayLike<number>;
  /** Milliseconds, in any order. Each is rounded to the nearest step. */
  times: ArrayLike<number>;
}

export function sortSpikes(name: string, size: number, { cells, times }: SpikeTimes, dt: number): SpikeList {
  if (cells?.length === undefined || cells.length !== times?.length) {
    throw new InputError(`${name}: expected as many cells as times, got ${cells?.length} and ${times?.length}`);
  }
  const steps = Float64Array.from(times, (ms, i) =>
    Math.round(checkNumber(`${name}.times[${i}]`, ms, { min: 0 }) / dt),
  );
  for (let i = 0; i < cells.length; i++)
    checkNumber(`${name}.cells[${i}]`, cells[i], { integer: true, min: 0, max: size - 1 });
  const order = Uint32Array.from(steps.keys()).sort((a, b) => steps[a] - steps[b] || cells[a] - cells[b]);
  order.forEach((spike, i) => {
    if (i === 0 || steps[spike] !== steps[order[i - 1]] || cells[spike] !== cells[order[i - 1]]) return;
    throw new InputError(
      `${name}: cell ${cells[spike]} would fire twice in the step at ${times[spike]} ms; use a smaller dt`,
    );
  });
  return { steps: Float64Array.from(order, (spike) => steps[spike]), cells: order.map((spike) => cells[spike]) };
}

/** The spike bits of some steps, and how many are set. */
export function spikeBits({ steps, cells }: SpikeList, size: number, first: number, count: number) {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (steps[middle] < first) low = middle + 1;
    else high = middle;
  }
  const words = wordsFor(size);
  const bits = new Uint32Array(words * count);
  for (; steps[high] < first + count; high++)
    bits[(steps[high] - first) * words + (cells[high] >>> 5)] |= 1 << cells[high];
  return { bits, spikes: high - low };
}
