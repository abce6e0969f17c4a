export type Vector = ArrayLike<number>;

export const clamp = (value: number, low = 0, high = 1): number => Math.max(low, Math.min(high, value));
export const sigmoid = (value: number): number => 1 / (1 + Math.exp(-value));

export function dot(a: Vector, b: Vector): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** Adds `scale` × `vector` into `sum`. */
export function addScaled(sum: number[], vector: Vector, scale: number): void {
  for (let i = 0; i < vector.length; i++) sum[i] += scale * vector[i];
}

export function cosine(a: Vector, b: Vector): number {
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

/** A copy of length 1, or of zeros. */
export function unit(vector: Vector): number[] {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return zeros(vector.length).map((_, i) => vector[i] / length);
}

export function mean(values: Vector, from = 0, to = values.length): number {
  let sum = 0;
  for (let i = from; i < to; i++) sum += values[i];
  return sum / (to - from);
}

export function argmax(values: Vector): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

export function softmax(values: readonly number[], temperature: number): number[] {
  const top = Math.max(...values);
  const weights = values.map((value) => Math.exp((value - top) / temperature));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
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
