import { BackendError } from './errors.ts';
import { ruleOf, type StepPlan } from './plan.ts';

/** What a backend may offer beyond cells, stored synapses and delays. */
export const FEATURES = ['learning', 'procedural', 'bundled'] as const;
export type Feature = (typeof FEATURES)[number];

export interface BatchResult {
  /** Spikes of each population, in the plan's order. */
  spikes: number[];
  /** Synaptic events delivered. */
  events: number;
  /** The first step in which a watched variable was NaN. */
  fault?: { population: string; step: number };
}

/**
 * A compiled plan, whose state stays on its device. `owner` is the name of a population or a projection.
 * Calls take effect in the order made, and none is made while `run` is pending.
 */
export interface Engine {
  /** What it runs on, such as "2 threads" or the name of a card. */
  readonly device: string;
  /** Bytes that it holds there. */
  readonly bytes: number;
  /** Runs `steps` steps, at most the plan's `maxBatch`, of which the first is number `step`. */
  run(step: number, steps: number): Promise<BatchResult>;
  /** A copy of a variable of cells, of traces or of a rule's synapses (`w` too), in the plan's order. */
  read(owner: string, variable: string, start: number, count: number): Promise<Float32Array>;
  /** Overwrites part of a variable of cells. */
  write(population: string, variable: string, start: number, values: Float32Array): void;
  /** Overwrites a variable of a rule's synapses (`w` too), in the plan's order. Without it, compile another plan. */
  writeSynapses?(projection: string, variable: string, values: Float32Array): void;
  setParam(owner: string, param: string, value: number): void;
  /** Spike bits of steps that are still in the ring, a step after a step. Steps before 0 start empty. */
  readSpikes(population: string, step: number, steps: number): Promise<Uint32Array>;
  /** Overwrites whole steps of spike bits: past ones to restore them, or coming ones of a population not stepped. */
  writeSpikes(population: string, step: number, bits: Uint32Array): void;
  /** Offered by `tfjs`: variables of cells as tensors that never leave the device. The caller disposes of its own. */
  readonly tensors?: {
    read(population: string, variable: string, start: number, count: number): object;
    write(population: string, variable: string, start: number, tensor: object): void;
    create(values: Float32Array): object;
  };
  dispose(): void;
}

export interface BackendOptions {
  /** Threads of the `wasm` backend. By default, as many as the network can keep busy. */
  threads?: number;
  /** A `GPUDevice` of the caller's for the `webgpu` backend, which then keeps to its limits and never destroys it. */
  gpuDevice?: object;
  /** Paths of the libraries of the `cuda` backend, where they are not in a usual place. */
  cudaLibraries?: { driver?: string; nvrtc?: string };
  /** The caller's tfjs module, with its backend set. By default the `tfjs` backend loads `@tensorflow/tfjs-node-gpu`. */
  tf?: object;
  /** The `GPU` class of gpu.js, for the `gpujs` backend. */
  gpujs?: object;
}

/** The name of every option, so that a misspelt one can be refused. */
export const BACKEND_OPTIONS = Object.keys({
  threads: 0,
  gpuDevice: 0,
  cudaLibraries: 0,
  tf: 0,
  gpujs: 0,
} satisfies Record<keyof BackendOptions, 0>);

export interface Backend {
  readonly name: string;
  readonly features: readonly Feature[];
  /** Whether a real GPU does the work. `auto` never takes a software one. */
  readonly accelerated: boolean;
  /** The most bytes that an engine could hold, or Infinity if that is not known beforehand. */
  readonly capacity: number;
  /** Throws a `BackendError` that says what to install, or a `MemoryError`. It never changes the plan's arrays. */
  compile(plan: StepPlan): Promise<Engine>;
}

/** Refuses, by name, a plan that needs what the backend cannot do. */
export function checkFeatures(backend: Pick<Backend, 'name' | 'features'>, plan: StepPlan): void {
  for (const projection of plan.projections) {
    const feature = ruleOf(projection) ? 'learning' : projection.wiring.storage;
    if (feature === 'stored' || backend.features.includes(feature)) continue;
    throw new BackendError(
      `the ${backend.name} backend cannot run ${feature} synapses, which "${projection.name}" has; use 'wasm'`,
    );
  }
}
