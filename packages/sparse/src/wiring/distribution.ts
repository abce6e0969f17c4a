import { checkKeys, checkNumber, hash, InputError, normal, normalQuantile, uniform } from '@brain/compute';

export type Distribution =
  { uniform: readonly [low: number, high: number] } | { normal: readonly [mean: number, sd: number] };

/** Fills `into` with the draws of stream `key`, from number `first` on. */
export type Sampler = (into: Float32Array | Float64Array, key: number, first?: number) => void;

/** Checks a distribution. `field` is what errors call it. */
export function samplerOf(field: string, distribution: Distribution): Sampler {
  const kinds = Object.keys(Object(distribution));
  if (!kinds.includes('uniform') && !kinds.includes('normal')) {
    const forms = 'a number, an array, a function, { uniform: [low, high] } or { normal: [mean, sd] }';
    throw new InputError(`${field}: expected ${forms}, got ${JSON.stringify(distribution)}`);
  }
  if ('uniform' in distribution) {
    checkKeys(field, distribution, ['uniform']);
    const low = checkNumber(`${field}.uniform[0]`, distribution.uniform?.[0], FLOAT32);
    const high = checkNumber(`${field}.uniform[1]`, distribution.uniform[1], { ...FLOAT32, min: low });
    return (into, key, first = 0) => fillUniform(into, key, first, low, high - low);
  }
  checkKeys(field, distribution, ['normal']);
  const mean = checkNumber(`${field}.normal[0]`, distribution.normal?.[0], FLOAT32);
  const sd = checkNumber(`${field}.normal[1]`, distribution.normal[1], { ...FLOAT32, min: 0 });
  return (into, key, first = 0) => fillNormal(into, key, first, mean, sd);
}

/** A normal draw lies within 7 standard deviations, so none from these overflows float32. */
const FLOAT32 = { min: -1e37, max: 1e37 };

function fillUniform(into: Float32Array | Float64Array, key: number, first: number, low: number, width: number): void {
  for (let i = 0; i < into.length; i++) into[i] = low + width * uniform(key, first + i);
}

/** The normal quantile at the start of each of 4,096 bins. */
const QUANTILES = /* @__PURE__ */ Float64Array.from({ length: 4096 }, (_, bin) => normalQuantile(bin / 4096));

/** Outside 64 bins at each end, a straight line across a bin is within 2e-5 of the quantile, in a third of the time. */
function fillNormal(into: Float32Array | Float64Array, key: number, first: number, mean: number, sd: number): void {
  const quantiles = QUANTILES;
  for (let i = 0; i < into.length; i++) {
    const bits = hash(key, first + i);
    const bin = bits >>> 20;
    if (bin < 64 || bin >= 4096 - 64) into[i] = mean + sd * normal(key, first + i);
    else into[i] = mean + sd * (quantiles[bin] + ((quantiles[bin + 1] - quantiles[bin]) * (bits & 0xfffff)) / 0x100000);
  }
}
