import type { Group } from '../src/learning.ts';
import { softmax } from '../src/maths.ts';
import { rounded, seeded } from './chance.ts';

/** Candidates that compete with each other, and with "none of these", which wins if none of them is right. */
export interface Contest {
  candidates: { values: ArrayLike<number>; right: boolean }[];
  /** How much it counts. Default 1. */
  weight?: number;
}

export interface Growth {
  groups: number;
  /** Tests in a group. */
  depth?: number;
  rate?: number;
  /** Holds back a cell that has seen few examples. */
  caution?: number;
  /** The share of the signals that each group may choose from. */
  breadth?: number;
  seed?: number;
  /** Whether "none of these" competes. Default true. */
  none?: boolean;
  /** For a signal that can only help, 1, and for one that can only harm, -1. */
  signs?: Record<string, number>;
}

const LEVELS = 32;
/** A candidate whose error is smaller than this is sampled, and stands for those left out. */
const SMALL_ERROR = 0.05;

/** Thresholds halfway between a signal's values, at most `LEVELS − 1` of them, at even steps of its distribution. */
function thresholdsOf(values: Float32Array): number[] {
  const sorted = values.toSorted();
  const distinct = [...new Set(sorted)];
  const marks = Array.from({ length: LEVELS - 2 }, (_, i) => Math.floor(((i + 1) * sorted.length) / (LEVELS - 1)));
  const lows = distinct.length <= LEVELS ? distinct : [...new Set([sorted[0], ...marks.map((at) => sorted[at])])];
  return lows.flatMap((low) => {
    const high = distinct[distinct.indexOf(low) + 1];
    return high === undefined ? [] : Math.fround(Number(((low + high) / 2).toPrecision(5)));
  });
}

/** The error `target − y` of each candidate, where `y` is its share, and how fast that share changes with its drive. */
export function errorsOf({ candidates, weight = 1 }: Contest, drives: ArrayLike<number>, none = true) {
  const shares = softmax([...Array.from(drives), none ? 0 : Number.NEGATIVE_INFINITY]);
  const onRight = candidates.reduce((sum, { right }, i) => sum + (right ? shares[i] : 0), 0);
  return candidates.map(({ right }, i) => ({
    error: weight * ((right ? shares[i] / onRight : 0) - shares[i]),
    slope: weight * shares[i] * (1 - shares[i]),
  }));
}

/**
 * Recruits groups of conjunction cells one at a time, each on the tests that best sort the errors that are left. A new
 * cell's weight is the delta rule's change, `rate · Σ(target − y)`, over how much its examples respond. That is
 * gradient boosting (Friedman 2001): no error passes back through a layer.
 */
export function growConjunctions(names: readonly string[], contests: readonly Contest[], growth: Growth): Group[] {
  const { depth = 5, rate = 0.08, caution = 8, breadth = 0.4, none = true, signs = {} } = growth;
  const rows = contests.flatMap(({ candidates }) => candidates.map(({ values }) => values));
  const signals = names.map((name, at) => {
    const values = Float32Array.from(rows, (row) => row[at]);
    const thresholds = thresholdsOf(values);
    const levels = Uint8Array.from(values, (value) => thresholds.findLastIndex((threshold) => value > threshold) + 1);
    return { name, thresholds, levels, sign: signs[name] ?? 0 };
  });
  type Signal = (typeof signals)[number];
  const random = seeded(growth.seed ?? 1);
  const [drives, errors, slopes] = [0, 0, 0].map(() => new Float64Array(rows.length));
  const cells = new Uint8Array(rows.length);
  const sums = new Float64Array(2 * LEVELS * 2 ** depth);

  /** The threshold of this signal that best parts each of the present cells in two. */
  function bestTest(signal: Signal, sample: number[], count: number) {
    const { levels, thresholds, sign } = signal;
    sums.fill(0, 0, 2 * LEVELS * count);
    for (const row of sample) {
      const at = 2 * (cells[row] * LEVELS + levels[row]);
      sums[at] += errors[row];
      sums[at + 1] += slopes[row];
    }
    const gains = thresholds.map(() => 0);
    for (let first = 0; first < 2 * LEVELS * count; first += 2 * LEVELS) {
      for (let at = first + 2; at < first + 2 * LEVELS; at++) sums[at] += sums[at - 2];
      const [error, slope] = sums.subarray(first + 2 * LEVELS - 2);
      for (let level = 0; level < thresholds.length; level++) {
        const [lowError, lowSlope] = [sums[first + 2 * level], sums[first + 2 * level + 1]];
        const [low, high] = [lowError / (lowSlope + caution), (error - lowError) / (slope - lowSlope + caution)];
        gains[level] +=
          sign * (high - low) < 0 ? error ** 2 / (slope + caution) : low * lowError + high * (error - lowError);
      }
    }
    const gain = Math.max(...gains);
    return { signal, level: gains.indexOf(gain), gain };
  }

  return Array.from({ length: growth.groups }, () => {
    let next = 0;
    for (const contest of contests) {
      for (const { error, slope } of errorsOf(contest, drives.subarray(next, next + contest.candidates.length), none)) {
        errors[next] = error;
        slopes[next++] = slope;
      }
    }
    const sample: number[] = [];
    for (let row = 0; row < rows.length; row++) {
      const chance = 0.7 * Math.min(1, Math.max(Math.abs(errors[row]), slopes[row]) / SMALL_ERROR + 0.02);
      if (random() >= chance) continue;
      sample.push(row);
      errors[row] /= chance;
      slopes[row] /= chance;
    }
    cells.fill(0);
    const tests = Array.from({ length: depth }, (_, bit) => {
      const varying = signals.filter(({ thresholds }) => thresholds.length > 0);
      const drawn = varying.filter(() => random() < breadth);
      const { signal, level } = (drawn.length > 0 ? drawn : varying)
        .map((each) => bestTest(each, sample, 2 ** bit))
        .reduce((best, other) => (other.gain > best.gain ? other : best));
      for (let row = 0; row < rows.length; row++) cells[row] |= Number(signal.levels[row] > level) << bit;
      return { signal, level };
    });
    const [error, slope] = [0, caution].map((start) => new Float64Array(2 ** depth).fill(start));
    for (const row of sample) {
      error[cells[row]] += errors[row];
      slope[cells[row]] += slopes[row];
    }
    keepSigns(
      error,
      slope,
      tests.map(({ signal }) => signal.sign),
    );
    const weights = Array.from(error, (sum, cell) => rounded((rate * sum) / slope[cell]));
    for (let row = 0; row < rows.length; row++) drives[row] += weights[cells[row]];
    return {
      tests: tests.map(({ signal, level }) => [signal.name, Number(signal.thresholds[level].toPrecision(5))]),
      weights,
    };
  });
}

/** Pools the errors of any two cells whose order goes against the sign of the test that parts them. */
function keepSigns(errors: Float64Array, slopes: Float64Array, signs: number[]): void {
  for (let round = 0; round < 8; round++) {
    for (const [bit, sign] of signs.entries()) {
      for (let low = 0; low < errors.length; low++) {
        const high = low | (1 << bit);
        if (sign * (errors[high] / slopes[high] - errors[low] / slopes[low]) >= 0) continue;
        const pooled = (errors[low] + errors[high]) / (slopes[low] + slopes[high]);
        [errors[low], errors[high]] = [pooled * slopes[low], pooled * slopes[high]];
      }
    }
  }
}
