import { dot, sigmoid } from '@brain/text/maths';
import { Matrix } from 'ml-matrix';
import { ANATOMY } from '../anatomy.ts';
import { clamp, mean } from '../maths.ts';
import type { Temper } from '../persona.ts';

/** The first half of the amygdala's pools carry fear, and the second reward. */
export const FEAR_POOLS = ANATOMY.amygdala.pools / 2;
/** Each unit sustains itself and opposes the other, so a feeling outlasts its cause. */
const WEIGHTS = new Matrix([
  [1.1, -0.5],
  [-0.5, 1.1],
]);
/** Volatility adds to the gain, and dark humour turns a share of what frightens into reward. */
const INPUT = { gain: 2.1, volatility: 2, darkHumour: 0.4 };
/** Pool activity under this is the cells' own noise. */
const INPUT_FLOOR = 0.2;
const PACE = 0.4;
const ANGER_GAIN = 1.4;

const fresh = () => ({ fear: 0.5, reward: 0.5, meanDepth: 0 });

export interface Affect {
  fear: number;
  reward: number;
  valence: number;
  arousal: number;
}

/** The amygdala's module: an attractor of two units, fear and reward, which rest at 0.5. */
export class Amygdala {
  constructor(readonly state = fresh()) {}

  step(activity: number[], temper: Temper): Affect {
    const { state } = this;
    const heard = (from: number) => Math.max(0, mean(activity, from, from + FEAR_POOLS) - INPUT_FLOOR);
    const gain = INPUT.gain + INPUT.volatility * temper.volatility;
    const [fright, pleasure] = [gain * heard(0), gain * heard(FEAR_POOLS)];
    const input = [fright + temper.fear, pleasure + INPUT.darkHumour * temper.darkHumour * fright + temper.reward];
    const units = [2 * state.fear - 1, 2 * state.reward - 1];
    const field = Matrix.rowVector(units).mmul(WEIGHTS).getRow(0);
    state.fear += PACE * (sigmoid(field[0] + input[0]) - state.fear);
    state.reward += PACE * (sigmoid(field[1] + input[1]) - state.reward);
    const depth = 0.5 * dot(units, field) + dot(units, input);
    state.meanDepth += 0.005 * (depth - state.meanDepth);

    const { fear, reward } = state;
    const valence = clamp(reward - fear + 0.6 * (temper.dominance - 0.5), -1, 1);
    const arousal = temper.arousal + 0.4 * Math.tanh(4 * (depth - state.meanDepth)) + 0.1 * (fear + reward - 1);
    return {
      fear,
      reward,
      valence,
      arousal: clamp(arousal * (valence < -temper.aggressionThreshold ? ANGER_GAIN : 1)),
    };
  }
}
