import { clamp } from './checks.ts';
import { DYNAMICS } from './hormones.ts';
import type { EndocrineState, Offerer } from './schema.ts';

/** What past doses of one substance have left behind. Tolerance and dependence are as of `at`. */
export type Use = EndocrineState['use'][string];

export const unused = (): Use => ({ at: 0, tolerance: 0, dependence: 0, trauma: 0, traumaAt: 0 });

export const toleranceAt = (use: Use, time: number): number =>
  use.tolerance * 2 ** ((use.at - time) / DYNAMICS.toleranceHalfLifeMinutes);

export const dependenceAt = (use: Use, time: number): number =>
  use.dependence * Math.exp((Math.LN2 * (use.at - time)) / DYNAMICS.dependenceHalfLifeMinutes);

export const traumaAt = (use: Use, time: number): number =>
  use.trauma * Math.exp((use.traumaAt - time) / DYNAMICS.traumaMinutes);

/** Notes a dose, and returns how much of it counts. */
export function recordDose(use: Use, time: number, dose: number, dependencePerDose: number): number {
  const tolerance = toleranceAt(use, time);
  const dependence = dependenceAt(use, time);
  use.tolerance = Math.min(DYNAMICS.maxTolerance, tolerance + DYNAMICS.toleranceStep);
  use.dependence = clamp(dependence + (1 - dependence) * dependencePerDose * dose);
  use.at = time;
  return dose * (1 - tolerance / 2);
}

/** Strain above this refuses every offer, and leaves a trauma tied to whatever is active. */
export const STRAIN_LIMIT = 0.9;

export function acceptance(from: Offerer, craving: number, strain: number, trauma: number): number {
  return clamp(
    0.7 +
      (craving > 0.3 ? 0.3 : 0) +
      (from === 'habit' ? 0.3 : 0) +
      (from === 'friend' || from === 'user' ? 0.2 : 0) -
      (strain > 0.7 ? 0.5 : 0) -
      Math.min(0.6, trauma),
  );
}
