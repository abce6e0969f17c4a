export { InputError, MemoryError } from '@brain/compute';
export { ActiveCells, type Activity, activityOf, type GradedActivity, MAX_CELLS } from './activity.ts';
export type { TypedArray } from './arrays.ts';
export { type Distribution, samplerOf } from './distribution.ts';
export { Drive } from './drive.ts';
export {
  type FlatMatrix,
  fromDense,
  loadSynapses,
  type MatrixLike,
  saveSynapses,
  type TensorLike,
  toCoordinates,
  toDense,
} from './exchange.ts';
export { GrowingSynapses } from './growing.ts';
export type { Incoming } from './incoming.ts';
export { fromMatrixMarket, toMatrixMarket } from './matrix-market.ts';
export {
  clampWeights,
  digest,
  keepStrongest,
  normalise,
  rescale,
  type Statistics,
  statistics,
  transpose,
} from './operations.ts';
export {
  arrayOf,
  type Bytes,
  decodeSafetensors,
  encodeSafetensors,
  type Format,
  readSafetensors,
  type SavedState,
  toBytes,
} from './safetensors.ts';
export { StoredSynapses } from './stored.ts';
export { type CompressedRows, type Owner, Synapses } from './synapses.ts';
export { countSynapses, type Weight, type WireOptions, wire } from './wire.ts';
export { type Pairs, type Topography, WIRING_KINDS, type Wiring } from './wiring.ts';
