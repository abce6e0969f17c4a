export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** 0 when either vector is all zeros. */
export function cosine(a: Float32Array, b: Float32Array): number {
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

/** `into += gain · vector`. */
export function addScaled(into: Float32Array, vector: Float32Array, gain: number): Float32Array {
  for (let i = 0; i < into.length; i++) into[i] += gain * vector[i];
  return into;
}

export function scale(vector: Float32Array, gain: number): Float32Array {
  for (let i = 0; i < vector.length; i++) vector[i] *= gain;
  return vector;
}

/** Scales to unit length in place. Zeros stay zeros. */
export function normalise(vector: Float32Array): Float32Array {
  return scale(vector, 1 / (Math.sqrt(dot(vector, vector)) || 1));
}

export const isZero = (vector: Float32Array): boolean => vector.every((value) => value === 0);
