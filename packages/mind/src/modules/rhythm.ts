import { CLUSTERS } from '../anatomy.ts';
import { clamp, mean } from '../maths.ts';

const PERIOD_STEPS = { theta: 167, gamma: 25 };
/** The pull toward the common phase, as a share of the base frequency. Without it phases would only drift apart. */
const COUPLING = 0.015;
/** Each cluster's own frequency differs from the base by up to this share, so that they never lock outright. */
const DETUNING = 0.008;
const TURN = 2 * Math.PI;

/** About where they settle, in radians. */
const firstPhases = () => CLUSTERS.map((_, i) => 0.2 * i);
const fresh = () => ({ theta: firstPhases(), gamma: firstPhases(), coherence: null as number | null });

/** A theta and a gamma phase for each cluster, which run faster when it fires more than usual. */
export class Rhythm {
  constructor(readonly state = fresh()) {}

  /** `deviations` are the clusters' rates less their means. Returns the coherence. */
  step(deviations: number[], steps: number, coupling: number): number {
    const { state } = this;
    const [theta, gamma] = (['theta', 'gamma'] as const).map((band) => {
      const { order, phase: common } = meanField(state[band]);
      state[band] = state[band].map((phase, i) => {
        const own = 1 + 0.5 * clamp(4 * deviations[i], -0.9, 0.9) + DETUNING * ((2 * i) / (CLUSTERS.length - 1) - 1);
        const pull = COUPLING * coupling * order * Math.sin(common - phase);
        return (phase + ((TURN * steps) / PERIOD_STEPS[band]) * (own + pull)) % TURN;
      });
      return meanField(state[band]).order;
    });
    const coherence = 0.6 * gamma + 0.4 * theta;
    state.coherence = state.coherence === null ? coherence : state.coherence + 0.1 * (coherence - state.coherence);
    return state.coherence;
  }

  /** From 0 to 1: how near a cluster's phase is to its crest. */
  openness(band: 'theta' | 'gamma', cluster: number): number {
    return (1 + Math.cos(this.state[band][cluster])) / 2;
  }
}

function meanField(phases: number[]): { order: number; phase: number } {
  const [x, y] = [mean(phases.map(Math.cos)), mean(phases.map(Math.sin))];
  return { order: Math.hypot(x, y), phase: Math.atan2(y, x) };
}
