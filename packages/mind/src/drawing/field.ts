import { mean, type Vector } from '../maths.ts';
import { blank, type Colours, type Plane, planeOf, resample } from '../senses/plane.ts';
import { analyse, coarseSize, LEVELS, synthesise } from './wavelet.ts';

/** Wavelet coefficients of brightness, and of blue and red less brightness. */
export type Field = [Plane, Plane, Plane];

const IMAGINED_SIDE = 96;
const SEEN_SIDE = 192;

export function seenField(planes: Colours): Field {
  const [seen] = planes;
  const longer = Math.max(seen.width, seen.height);
  const scale = Math.min(SEEN_SIDE, Math.max(IMAGINED_SIDE, longer)) / longer;
  const [width, height] = [seen.width, seen.height].map((size) => Math.max(1, Math.round(size * scale)));
  return planes.map((plane) => analyse(resample(plane, width, height))) as Field;
}

/** Lays activity, from −1 to 1, over the coarsest coefficients of each channel in turn. */
export function imaginedField(activity: Vector): Field {
  const side = coarseSize(IMAGINED_SIDE, LEVELS);
  const peak = Math.max(...Array.from(activity, Math.abs)) || 1;
  return [0, 1, 2].map((channel) => {
    const plane = blank(IMAGINED_SIDE, IMAGINED_SIDE);
    for (let i = 0; i < side * side; i++) {
      const value = activity[(channel * side * side + i) % activity.length] / peak;
      plane.values[Math.floor(i / side) * IMAGINED_SIDE + (i % side)] = channel === 0 ? value : 0.3 * value;
    }
    if (channel > 0) return plane;
    // Coarse coefficients alone make a fog with no edges, so brightness is pushed toward light or dark.
    const fog = synthesise(plane);
    const middle = mean(fog.values);
    return analyse({ ...fog, values: fog.values.map((value) => 0.6 + 0.3 * Math.tanh(15 * (value - middle))) });
  }) as Field;
}

/** Inverts one channel, leaving out details weaker than `smoothing`. */
export function picture(coefficients: Plane, smoothing: number): Plane {
  const { width, height, values } = coefficients;
  const [coarseWidth, coarseHeight] = [coarseSize(width, LEVELS), coarseSize(height, LEVELS)];
  return synthesise(
    planeOf(width, height, (x, y) => {
      const value = values[y * width + x];
      return (x < coarseWidth && y < coarseHeight) || Math.abs(value) >= smoothing ? value : 0;
    }),
  );
}
