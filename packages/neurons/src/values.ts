import { checkNumber, InputError, type NumberRange, normal, uniform } from '@brain/compute';

export type Distribution =
  { uniform: readonly [low: number, high: number] } | { normal: readonly [mean: number, sd: number] };

/** A tfjs tensor. */
export interface TensorLike {
  readonly size: number;
  dataSync(): ArrayLike<number>;
}

export const isTensor = (values: unknown): values is TensorLike =>
  typeof values === 'object' && values !== null && 'dataSync' in values;

/** One number that all cells share, or one each: listed, drawn, or a function of the cell's index. */
export type Values = number | ArrayLike<number> | Distribution | ((index: number) => number) | TensorLike;

/** Values once drawn. */
export type Resolved = number | Float32Array;

const FLOAT32_MAX = 3.4e38;

/** Returns a function from an index to that index's draw. */
export function sampler(field: string, distribution: Distribution, key: number): (index: number) => number {
  if (distribution && typeof distribution === 'object' && 'uniform' in distribution) {
    const low = checkNumber(`${field}.uniform[0]`, distribution.uniform?.[0]);
    const high = checkNumber(`${field}.uniform[1]`, distribution.uniform[1], { min: low });
    return (index) => low + (high - low) * uniform(key, index);
  }
  if (distribution && typeof distribution === 'object' && 'normal' in distribution) {
    const mean = checkNumber(`${field}.normal[0]`, distribution.normal?.[0]);
    const sd = checkNumber(`${field}.normal[1]`, distribution.normal[1], { min: 0 });
    return (index) => mean + sd * normal(key, index);
  }
  const forms = 'a number, an array, a function, { uniform: [low, high] } or { normal: [mean, sd] }';
  throw new InputError(`${field}: expected ${forms}, got ${JSON.stringify(distribution)}`);
}

export const isList = (values: unknown): values is ArrayLike<number> =>
  Array.isArray(values) || ArrayBuffer.isView(values);

function checkValue(field: string, value: number, range: NumberRange): number {
  if (Math.abs(checkNumber(field, value, range)) <= FLOAT32_MAX) return value;
  throw new InputError(`${field}: expected a number that fits float32, got ${value}`);
}

export function resolve(field: string, values: Values, count: number, key: number, range: NumberRange = {}): Resolved {
  if (typeof values === 'number') return checkValue(field, values, range);
  if (isTensor(values)) return resolve(field, values.dataSync(), count, key, range);
  if (isList(values) && values.length !== count) {
    throw new InputError(`${field}: expected one value for each of ${count}, got ${values.length}`);
  }
  let valueAt: (index: number) => number;
  if (isList(values)) valueAt = (index) => values[index];
  else valueAt = typeof values === 'function' ? values : sampler(field, values, key);
  const { min = -FLOAT32_MAX, max = FLOAT32_MAX, above = -Infinity } = range;
  const resolved = new Float32Array(count);
  for (let i = 0; i < count; i++) {
    const value = valueAt(i);
    const plainlyValid = typeof value === 'number' && value >= min && value <= max && value > above && !range.integer;
    resolved[i] = plainlyValid ? value : checkValue(`${field}[${i}]`, value, range);
  }
  return resolved;
}

export const valueAt = (values: Resolved, index: number): number =>
  typeof values === 'number' ? values : values[index];

export const largest = (values: Resolved): number =>
  typeof values === 'number' ? values : values.reduce((a, b) => Math.max(a, b));
