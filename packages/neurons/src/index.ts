export {
  type Backend,
  BackendError,
  type BackendName,
  defineSynapse,
  InputError,
  MemoryError,
  NumericError,
  type SynapseDefinition,
  type SynapseModel,
} from '@brain/compute';
export type { Distribution } from '@brain/sparse';
export type { Activity } from './advance.ts';
export type { Cells, ConnectOptions, Delay, NewSynapses, Projection } from './description.ts';
export type { Footprint } from './footprint.ts';
export type { Method } from './integrators.ts';
export {
  defineNeuron,
  type ModelOptions,
  type NeuronDefinition,
  type NeuronFactory,
  type NeuronModel,
} from './model.ts';
export { adex, hodgkinHuxley, izhikevich, lif, poisson, rulkov } from './models.ts';
export { type CompileOptions, Network, type NetworkOptions, type PoissonInputOptions } from './network.ts';
export { type OscillatorOptions, Oscillators } from './oscillators.ts';
export type {
  IntervalOptions,
  RateRecorder,
  Sink,
  SpikeOptions,
  SpikeRecorder,
  StateOptions,
  StateRecorder,
} from './recorders.ts';
export type { Run } from './run.ts';
export type { SpikeTimes } from './spike-list.ts';
export type { TensorLike, Values } from './values.ts';
