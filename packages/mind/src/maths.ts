import { normalise, type Vector } from '@brain/text/maths';

export type { Vector };

export const clamp = (value: number, low = 0, high = 1): number => Math.max(low, Math.min(high, value));
/** A copy of length 1, or of zeros. */
export const unit = (vector: Vector): number[] => normalise(Array.from(vector));

export function mean(values: Vector, from = 0, to = values.length): number {
  let sum = 0;
  for (let i = from; i < to; i++) sum += values[i];
  return sum / (to - from);
}

export const zeros = (length: number): number[] => new Array<number>(length).fill(0);

/** An object with one value for each name. */
export function recordOf<Name extends string, Value>(
  names: readonly Name[],
  value: (name: Name, index: number) => Value,
): Record<Name, Value> {
  const record = {} as Record<Name, Value>;
  for (let i = 0; i < names.length; i++) record[names[i]] = value(names[i], i);
  return record;
}
