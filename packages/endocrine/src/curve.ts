/** The moments, counted from a dose, at which its four phases end. Any one unit of time. */
export interface Curve {
  onset: number;
  peak: number;
  duration: number;
  tail: number;
}

/** The share of a dose that is active `t` after it was given: a rise, a plateau, a decline and a tail. */
export function curveLevel(t: number, { onset, peak, duration, tail }: Curve): number {
  if (!(t >= 0 && t < tail)) return 0;
  if (t < onset) return 1 / (1 + Math.exp(6 - (12 * t) / onset));
  if (t < peak) return 1 - (0.05 * (t - onset)) / (peak - onset);
  if (t < duration) return 0.95 - (0.55 * (t - peak)) / (duration - peak);
  return 0.4 * Math.exp((-3 * (t - duration)) / (tail - duration));
}
