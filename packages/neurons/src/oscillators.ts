import { checkKeys, checkNumber, deriveKey, InputError } from '@brain/compute';
import { Synapses } from '@brain/sparse';
import { toMs, toSteps } from './time.ts';
import { fill, type Values } from './values.ts';

export interface OscillatorOptions {
  /** Natural frequencies ω, in radians a ms. */
  frequency: Values;
  /**
   * A number K couples every pair at K/N, in O(N) a step. Synapses couple source j to target i at their weight.
   * Both are in radians a ms.
   */
  coupling: number | Synapses;
  /** First phases in radians. Default: uniform around the circle. */
  phase?: Values;
  /** Milliseconds a step. Default 0.1. */
  dt?: number;
  seed?: number;
}

const TURN = 2 * Math.PI;
const MAX_OSCILLATORS = 2 ** 26;

/** Classical Runge-Kutta: how far into the step each slope is taken, and its share of the result. */
const STAGES = [
  [0, 1 / 6],
  [0.5, 1 / 3],
  [0.5, 1 / 3],
  [1, 1 / 6],
] as const;

/** Kuramoto's phase oscillators, `dθᵢ/dt = ωᵢ + Σⱼ Kᵢⱼ·sin(θⱼ − θᵢ)`, integrated by RK4 in double precision. */
export class Oscillators {
  /** Radians from 0 up to 2π. These, `frequencies` and `coupling` may be changed between advances. */
  readonly phases: Float64Array;
  readonly frequencies: Float64Array;
  coupling: number | Synapses;
  readonly dt: number;
  #steps = 0;
  readonly #work: Record<'sines' | 'cosines' | 'heardSines' | 'heardCosines' | 'slopes' | 'change', Float64Array>;

  constructor(size: number, options: OscillatorOptions) {
    checkNumber('Oscillators.size', size, { integer: true, min: 1, max: MAX_OSCILLATORS });
    checkKeys('Oscillators', options ?? {}, ['frequency', 'coupling', 'phase', 'dt', 'seed']);
    const { frequency, coupling, phase = { uniform: [0, TURN] }, dt = 0.1, seed = 0 } = options ?? {};
    checkNumber('Oscillators.seed', seed, { integer: true });
    const draw = (field: string, values: Values) =>
      fill(new Float64Array(size), `Oscillators.${field}`, values, deriveKey(seed, field));
    this.dt = checkNumber('Oscillators.dt', dt, { above: 0 });
    this.frequencies = draw('frequency', frequency);
    this.phases = draw('phase', phase).map(wrap);
    this.coupling = coupling;
    this.#checkCoupling();
    const blank = () => new Float64Array(size);
    this.#work = {
      sines: blank(),
      cosines: blank(),
      heardSines: blank(),
      heardCosines: blank(),
      slopes: blank(),
      change: blank(),
    };
  }

  /** Milliseconds simulated. */
  get time(): number {
    return toMs(this.#steps, this.dt);
  }

  /** The mean of e^(iθ): its length `r` is 0 in disorder and 1 in unison, and `phase` is its angle. */
  order(): { r: number; phase: number } {
    const sine = this.phases.reduce((sum, phase) => sum + Math.sin(phase), 0);
    const cosine = this.phases.reduce((sum, phase) => sum + Math.cos(phase), 0);
    return { r: Math.min(1, Math.hypot(sine, cosine) / this.phases.length), phase: wrap(Math.atan2(sine, cosine)) };
  }

  /** Simulates `ms` milliseconds, a whole number of steps. */
  advance(ms: number): void {
    const steps = toSteps('advance', ms, this.dt);
    this.#checkCoupling();
    for (const field of ['phases', 'frequencies'] as const) {
      const bad = this[field].findIndex((value) => !Number.isFinite(value));
      if (bad >= 0) checkNumber(`Oscillators.${field}[${bad}]`, this[field][bad]);
    }
    for (let step = 0; step < steps; step++) this.#step();
  }

  #checkCoupling(): void {
    const { coupling, phases } = this;
    if (!(coupling instanceof Synapses)) checkNumber('Oscillators.coupling', coupling);
    else if (coupling.sources !== phases.length || coupling.targets !== phases.length) {
      throw new InputError(
        `Oscillators.coupling: expected ${phases.length} sources and targets, got ${coupling.sources} and ${coupling.targets}`,
      );
    }
  }

  #step(): void {
    const { phases, frequencies, dt } = this;
    const { sines, cosines, heardSines, heardCosines, slopes, change } = this.#work;
    change.fill(0);
    for (const [reach, share] of STAGES) {
      for (let i = 0; i < phases.length; i++) {
        const phase = phases[i] + reach * dt * slopes[i];
        sines[i] = Math.sin(phase);
        cosines[i] = Math.cos(phase);
      }
      this.#listen();
      for (let i = 0; i < phases.length; i++) {
        slopes[i] = frequencies[i] + heardSines[i] * cosines[i] - heardCosines[i] * sines[i];
        change[i] += share * slopes[i];
      }
    }
    for (let i = 0; i < phases.length; i++) phases[i] = wrap(phases[i] + dt * change[i]);
    this.#steps++;
  }

  /** Since sin(θⱼ − θᵢ) = sin θⱼ·cos θᵢ − cos θⱼ·sin θᵢ, a cell needs only the weighted sums of sines and of cosines. */
  #listen(): void {
    const { coupling } = this;
    const { sines, cosines, heardSines, heardCosines } = this.#work;
    const shared = typeof coupling === 'number' ? coupling / sines.length : 0;
    heardSines.fill(shared * total(sines));
    heardCosines.fill(shared * total(cosines));
    if (typeof coupling === 'number' || coupling.silenced) return;
    const { starts, ends, columns } = coupling;
    for (let source = 0; source < sines.length; source++) {
      for (let slot = starts[source]; slot < ends[source]; slot++) {
        const weight = coupling.weightAt(slot);
        heardSines[columns[slot]] += weight * sines[source];
        heardCosines[columns[slot]] += weight * cosines[source];
      }
    }
  }
}

function wrap(phase: number): number {
  return phase - TURN * Math.floor(phase / TURN);
}

function total(values: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}
