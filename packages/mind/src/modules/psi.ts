import type { PerCluster } from '../anatomy.ts';
import { clamp } from '../maths.ts';
import type { Traits } from '../persona.ts';

const MIN_REFERENCE = 0.1124;
const MAX_TEACHING = 0.5;

const fresh = () => ({ reference: MIN_REFERENCE, mean: 0, ticks: 0 });
const entropy = (p: number) => (p <= 0 || p >= 1 ? 0 : -p * Math.log2(p) - (1 - p) * Math.log2(1 - p));

export interface PsiReading {
  /** log10 Ψ. */
  psi: number;
  phi: number;
  gain: number;
}

/** The mystery cluster's module: Ψ, a defined index of activity, and the gain that it feeds back. */
export class Psi {
  constructor(readonly state = fresh()) {}

  /** `firing` is how many of the `cells` fire in a step. `teaching` runs from 0 to 1. */
  step(rates: PerCluster<number>, cells: number, firing: number, traits: Traits, teaching: number): PsiReading {
    const { state } = this;
    const taught = (rate: number) => Math.max(rate, MAX_TEACHING * teaching);
    const [cortex, hippocampus] = [taught(rates.cortex), taught(rates.hippocampus)];
    const bits = entropy(cortex);
    state.reference = Math.max(MIN_REFERENCE, state.reference * 0.99995, bits);
    const phi = clamp(bits / state.reference);

    const id = rates.amygdala * traits.arousal;
    const ego = cortex * (1 + hippocampus);
    const left = (rates.cerebellum + cortex) * (1 - traits.impulsivity);
    const right = (rates.amygdala + rates.mystery) * traits.creativity;
    const index =
      firing === 0 ? 0 : (cells ** 3 / Math.sqrt(firing)) * phi * (0.3 * id + 0.25 * ego + 0.2 * left + 0.25 * right);
    const psi = Math.log10(Math.max(1, index));
    state.mean += Math.max(0.01, 1 / ++state.ticks) * (psi - state.mean);
    return { psi, phi, gain: clamp(1 + 0.35 * Math.tanh((psi - state.mean) / 2), 0.8, 1.5) };
  }
}
