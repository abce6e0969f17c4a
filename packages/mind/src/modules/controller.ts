import { clamp } from '../maths.ts';

const SCALE = { first: 0.19, low: 0.01, high: 2.5 };
/** Measured near the target: the mean rate rises by this much for an e-fold rise of the scale. */
const SENSITIVITY = 0.012;

export interface ControllerOptions {
  /** Spikes a cell a step. Default 0.075. */
  target?: number;
  /** Its time constant. Default 60. */
  seconds?: number;
}

/** One slow integrator for the whole brain, which scales every cluster's tonic drive toward a mean rate. */
export class Controller {
  readonly target: number;
  readonly #seconds: number;

  constructor(
    { target = 0.075, seconds = 60 }: ControllerOptions,
    readonly state = { scale: SCALE.first },
  ) {
    this.target = target;
    this.#seconds = seconds;
  }

  step(rate: number, seconds: number): void {
    const change = clamp((this.target - rate) / SENSITIVITY, -2, 2) * (seconds / this.#seconds);
    this.state.scale = clamp(this.state.scale * Math.exp(change), SCALE.low, SCALE.high);
  }

  /** Within 2% of a limit, since the noise of single ticks lifts it off the limit itself. */
  get pinned(): 'low' | 'high' | null {
    const { scale } = this.state;
    return scale < 1.02 * SCALE.low ? 'low' : scale > 0.98 * SCALE.high ? 'high' : null;
  }
}
