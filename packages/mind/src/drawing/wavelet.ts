import type { Plane } from '../senses/plane.ts';

/** The lifting steps of the Cohen-Daubechies-Feauveau 9/7 wavelet, as JPEG 2000 uses it. */
const LIFTS = [-1.586134342059924, -0.052980118572961, 0.882911075530934, 0.443506852043971];
/** Makes a coarse coefficient a local mean. */
const SCALE = 1.230174104914001;
export const LEVELS = 4;

function lift(line: Float64Array, step: number, sign: number): void {
  const last = line.length - 1;
  for (let i = 1 - (step % 2); i <= last; i += 2)
    line[i] += sign * LIFTS[step] * (line[Math.abs(i - 1)] + line[i < last ? i + 1 : i - 1]);
}

/** Where sample `i` goes when the coarse half comes first. */
const place = (i: number, length: number) => (i >> 1) + (i % 2) * Math.ceil(length / 2);

function pass(values: Float32Array, start: number, stride: number, line: Float64Array, inverse: boolean): void {
  const { length } = line;
  if (length < 2) return;
  const scale = (i: number) => (i % 2 ? SCALE / 2 : 1 / SCALE);
  if (inverse) {
    for (let i = 0; i < length; i++) line[i] = values[start + stride * place(i, length)] / scale(i);
    for (let step = 3; step >= 0; step--) lift(line, step, -1);
    for (let i = 0; i < length; i++) values[start + stride * i] = line[i];
  } else {
    for (let i = 0; i < length; i++) line[i] = values[start + stride * i];
    for (let step = 0; step < 4; step++) lift(line, step, 1);
    for (let i = 0; i < length; i++) values[start + stride * place(i, length)] = line[i] * scale(i);
  }
}

/** The size of the coarse corner after `level` halvings. */
export const coarseSize = (size: number, level: number): number => Math.ceil(size / 2 ** level);

function transform({ width, height, values: input }: Plane, inverse: boolean): Plane {
  const values = input.slice();
  for (let i = 0; i < LEVELS; i++) {
    const level = inverse ? LEVELS - 1 - i : i;
    const [row, column] = [width, height].map((size) => new Float64Array(coarseSize(size, level)));
    for (let y = 0; y < column.length; y++) pass(values, y * width, 1, row, inverse);
    for (let x = 0; x < row.length; x++) pass(values, x, width, column, inverse);
  }
  return { width, height, values };
}

export const analyse = (plane: Plane): Plane => transform(plane, false);
export const synthesise = (coefficients: Plane): Plane => transform(coefficients, true);
