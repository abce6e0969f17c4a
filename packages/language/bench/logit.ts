import { type Evidence, softmax } from '../src/answering/evidence.ts';

/** One competition: the evidence for each candidate, and how right each is from 0 to 1. */
export interface Contest {
  candidates: Evidence[];
  right: number[];
  weight?: number;
}

const STEPS = 120;
const FOLDS = 3;

/** A conditional logit with a Gaussian prior, by Adam. Signals that match `positive` may not count against. */
function fitLogit(contests: Contest[], shrinkage: number, positive: RegExp): Record<string, number> {
  const names = [...new Set(contests.flatMap(({ candidates }) => candidates.flatMap(({ names }) => names)))].sort();
  const indices = new Map(names.map((name, index) => [name, index]));
  const packed = contests
    .filter(({ right }) => right.some((value) => value > 0))
    .map(({ candidates, right, weight = 1 }) => ({
      right,
      weight,
      rows: candidates.map(({ names, values }) => ({ values, at: names.map((name) => indices.get(name) as number) })),
    }));
  const [weights, mean, variance] = [0, 1, 2].map(() => new Float64Array(names.length));
  for (let step = 1; step <= STEPS; step++) {
    const slope = weights.map((value) => shrinkage * value);
    for (const { rows, right, weight } of packed) {
      const odds = softmax(
        rows.map(({ at, values }) => at.reduce((sum, index, k) => sum + weights[index] * values[k], 0)),
      );
      const earned = odds.reduce((sum, p, i) => sum + p * right[i], 1e-12);
      rows.forEach(({ at, values }, i) => {
        const error = weight * odds[i] * (1 - right[i] / earned);
        if (Math.abs(error) > 1e-4) for (let k = 0; k < at.length; k++) slope[at[k]] += error * values[k];
      });
    }
    slope.forEach((value, i) => {
      mean[i] += 0.1 * (value - mean[i]);
      variance[i] += 0.01 * (value ** 2 - variance[i]);
      const pace = (0.3 * (1.03 - step / STEPS)) / (Math.sqrt(variance[i] / (1 - 0.99 ** step)) + 1e-8);
      weights[i] -= (pace * mean[i]) / (1 - 0.9 ** step);
      if (positive.test(names[i])) weights[i] = Math.max(0, weights[i]);
    });
  }
  return Object.fromEntries(
    names.flatMap((name, i) => (Math.abs(weights[i]) < 0.05 ? [] : [[name, +weights[i].toFixed(2)]])),
  );
}

/** Fits with the shrinkage that predicts best in cross-validation. */
export function fitBest(name: string, all: Contest[], shrinkages: number[], positive = /^$/): Record<string, number> {
  const contests = all.filter(({ right }) => right.some((value) => value > 0));
  const lossOf = (shrinkage: number) => {
    let loss = 0;
    for (let fold = 0; fold < FOLDS; fold++) {
      const weights = fitLogit(
        contests.filter((_, i) => i % FOLDS !== fold),
        shrinkage,
        positive,
      );
      for (const { candidates, right } of contests.filter((_, i) => i % FOLDS === fold)) {
        const odds = softmax(candidates.map((evidence) => evidence.weigh(weights)));
        loss -= Math.log(odds.reduce((sum, p, i) => sum + p * right[i], 1e-9)) / contests.length;
      }
    }
    return loss;
  };
  const losses = shrinkages.map(lossOf);
  const shrinkage = shrinkages[losses.indexOf(Math.min(...losses))];
  console.log(
    `${name}: ${contests.length} contests, losses ${losses.map((loss) => loss.toFixed(3))}, shrinkage ${shrinkage}`,
  );
  return fitLogit(contests, shrinkage, positive);
}
