/**
 * Synapses in and out of other libraries. As a matrix, a projection has a row for each target and a column for each
 * source, so that propagating a vector is multiplying by it.
 */
import { InputError } from '@brain/compute';
import { checkFinite, fitsFloat32 } from '../activity.ts';
import { collect, StoredSynapses } from '../storage/stored.ts';
import type { Synapses } from '../storage/synapses.ts';
import { type Bytes, decodeSafetensors, encodeSafetensors, toBytes } from './safetensors.ts';

/** The part of an ml-matrix `Matrix` that is read here. */
export interface MatrixLike {
  readonly rows: number;
  readonly columns: number;
  get(row: number, column: number): number;
}

/** The part of a TensorFlow.js tensor that is read here. */
export interface TensorLike {
  readonly shape: readonly number[];
  dataSync(): ArrayLike<number>;
}

/** Values row after row, as `readSafetensors` gives them. */
export interface FlatMatrix {
  readonly shape: readonly number[];
  readonly data: ArrayLike<number> | ArrayLike<bigint>;
}

type Dense = readonly ArrayLike<number>[] | MatrixLike | TensorLike | FlatMatrix;

/** Plain arrays of this many numbers take 1 GiB of the JavaScript heap. */
const MAX_DENSE_ENTRIES = 2 ** 27;

/** Nested arrays, for `new Matrix(...)` or `tf.tensor2d(...)`. Synapses between the same two cells add up. */
export function toDense(synapses: Synapses): number[][] {
  const { sources, targets } = synapses;
  if (sources * targets > MAX_DENSE_ENTRIES) {
    throw new InputError(
      `toDense: expected at most ${MAX_DENSE_ENTRIES} entries, got ${targets} × ${sources}; use toCoordinates`,
    );
  }
  const rows = Array.from({ length: targets }, () => new Array<number>(sources).fill(0));
  synapses.each((weight, source, target) => {
    rows[target][source] += weight;
  });
  return rows;
}

/** Sparse form, as `tf.scatterND` takes it: `indices` holds a target and then a source for each synapse. */
export function toCoordinates(synapses: Synapses): {
  indices: Int32Array;
  values: Float32Array;
  shape: [targets: number, sources: number];
} {
  const indices = new Int32Array(2 * synapses.count);
  const values = new Float32Array(synapses.count);
  let i = 0;
  synapses.each((weight, source, target) => {
    indices[2 * i] = target;
    indices[2 * i + 1] = source;
    values[i++] = weight;
  });
  return { indices, values, shape: [synapses.targets, synapses.sources] };
}

/** A synapse for each entry that is not zero, from nested arrays, an ml-matrix `Matrix`, a tensor or flat values. */
export function fromDense(dense: Dense): StoredSynapses {
  const matrix = asMatrix(dense);
  return collect(matrix.columns, matrix.rows, (emit) => {
    for (let target = 0; target < matrix.rows; target++) {
      for (let source = 0; source < matrix.columns; source++) {
        const weight = matrix.get(target, source);
        if (!fitsFloat32(weight)) checkFinite(`matrix[${target}][${source}]`, weight);
        if (weight !== 0) emit(source, target, weight);
      }
    }
  });
}

function asMatrix(dense: Dense): MatrixLike {
  if (typeof dense === 'object' && dense !== null) {
    if ('get' in dense && 'rows' in dense) return dense;
    if ('shape' in dense && ('dataSync' in dense || ('data' in dense && !('stride' in dense)))) {
      if (dense.shape.length !== 2)
        throw new InputError(`matrix: expected a tensor of rank 2, got the shape [${dense.shape}]`);
      const [rows, columns] = dense.shape;
      const data = 'dataSync' in dense ? dense.dataSync() : dense.data;
      if (data?.length !== rows * columns)
        throw new InputError(`matrix: expected ${rows} × ${columns} values, got ${data?.length}`);
      return { rows, columns, get: (row, column) => Number(data[row * columns + column]) };
    }
    if (Array.isArray(dense) && dense.every((row) => row?.length !== undefined)) {
      const columns = dense[0]?.length ?? 0;
      const ragged = dense.findIndex((row) => row.length !== columns);
      if (ragged >= 0)
        throw new InputError(
          `matrix[${ragged}]: expected ${columns} values like the first row, got ${dense[ragged].length}`,
        );
      return { rows: dense.length, columns, get: (row, column) => dense[row][column] };
    }
  }
  throw new InputError('matrix: expected an array of rows, an ml-matrix Matrix, a tensor or { shape, data }');
}

const FORMAT = { format: 'brain-synapses', version: 1 };

/** One projection, with its extra state, as a safetensors file. */
export function saveSynapses(synapses: Synapses): Uint8Array<ArrayBuffer> {
  return encodeSafetensors({ ...FORMAT, arrays: synapses.toArrays() });
}

/** Reads what `saveSynapses` wrote. The synapses are a copy, so learning leaves `bytes` as they were. */
export function loadSynapses(bytes: Bytes): StoredSynapses {
  return StoredSynapses.fromArrays(decodeSafetensors(toBytes(bytes).slice(), FORMAT).arrays);
}
