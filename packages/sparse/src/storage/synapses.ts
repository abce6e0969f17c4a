import { InputError } from '@brain/compute';
import { type Activity, checkFinite } from '../activity.ts';
import { Drive } from '../drive.ts';
import { arrayOf } from '../exchange/safetensors.ts';
import { gatherRows, type TypedArray } from './arrays.ts';
import { Incoming } from './incoming.ts';
import { RowIndex } from './row-index.ts';

/** What a piece of extra state belongs to. */
export type Owner = 'synapse' | 'source' | 'target';
const OWNERS: readonly Owner[] = ['synapse', 'source', 'target'];

/** Slots are 32-bit indices. */
export const MAX_SYNAPSES = 2 ** 32 - 1;

/** Up to this length, scanning a row is as fast as consulting an index. */
const SHORT_ROW = 32;

/**
 * A projection from `sources` cells onto `targets` cells, a row for each source.
 * The synapses of source s lie in the slots `starts[s] <= slot < ends[s]` of `columns` and `weights`.
 */
export abstract class Synapses {
  abstract readonly sources: number;
  abstract readonly targets: number;
  /** The number of synapses. */
  abstract readonly count: number;
  abstract readonly starts: Uint32Array;
  abstract readonly ends: Uint32Array;
  /** The target of each slot. */
  abstract readonly columns: Uint16Array | Uint32Array;
  /** The weight of each slot, or the one that all share. */
  abstract weights: Float32Array | number;
  /** A lesion. While it is set, the weights are kept but `propagate`, `get`, `row` and `strongest` see none. */
  silenced = false;

  protected readonly extras: Record<Owner, Map<string, Float32Array>> = {
    synapse: new Map(),
    source: new Map(),
    target: new Map(),
  };
  protected readonly indices = new Map<number, RowIndex>();
  protected byTarget: Incoming | undefined;

  /** How many values an array of extra state holds. */
  protected abstract capacity(per: Owner): number;
  /** Activity may name sources below this. */
  protected abstract get sourceLimit(): number;

  /** Memory held, with spare room, extra state and search indices. */
  get bytes(): number {
    let bytes = this.columns.byteLength + (typeof this.weights === 'number' ? 0 : this.weights.byteLength);
    bytes += this.starts.byteLength + (this.ends.buffer === this.starts.buffer ? 4 : this.ends.byteLength);
    for (const per of OWNERS) for (const values of this.extras[per].values()) bytes += values.byteLength;
    for (const index of this.indices.values()) bytes += index.bytes;
    return bytes + (this.byTarget?.bytes ?? 0);
  }

  /** The weights as an array that may be written. A shared weight is first copied to every synapse. */
  ownWeights(): Float32Array {
    if (typeof this.weights === 'number') this.weights = new Float32Array(this.count).fill(this.weights);
    return this.weights;
  }

  weightAt(slot: number): number {
    return typeof this.weights === 'number' ? this.weights : this.weights[slot];
  }

  fanOut(source: number): number {
    return source >= 0 && source < this.sources ? this.ends[source] - this.starts[source] : 0;
  }

  /** The slot of the first synapse from `source` to `target`, or −1. */
  find(source: number, target: number): number {
    if (!(source < this.sources)) return -1;
    const columns = this.columns;
    const start = this.starts[source];
    const end = this.ends[source];
    if (end - start > SHORT_ROW) {
      let index = this.indices.get(source);
      if (index === undefined) {
        index = new RowIndex();
        this.indices.set(source, index);
      }
      return index.find(columns, start, end, target);
    }
    for (let slot = start; slot < end; slot++) if (columns[slot] === target) return slot;
    return -1;
  }

  /** The weight from `source` to `target`, or 0 where there is no synapse. */
  get(source: number, target: number): number {
    const slot = this.silenced ? -1 : this.find(source, target);
    return slot < 0 ? 0 : this.weightAt(slot);
  }

  /** The targets and weights of one source. Views, valid until the next change. */
  row(source: number): { cells: Uint16Array | Uint32Array; values: Float32Array } {
    const length = this.silenced ? 0 : this.fanOut(source);
    const start = length > 0 ? this.starts[source] : 0;
    const weights = this.weights;
    return {
      cells: this.columns.subarray(start, start + length),
      values:
        typeof weights === 'number' ? new Float32Array(length).fill(weights) : weights.subarray(start, start + length),
    };
  }

  /** The target of the source's largest weight, or −1 if it has no synapse. A tie goes to the older synapse. */
  strongest(source: number): number {
    if (this.silenced || !(this.fanOut(source) > 0)) return -1;
    let best = this.starts[source];
    for (let slot = best + 1, end = this.ends[source]; slot < end; slot++) {
      if (this.weightAt(slot) > this.weightAt(best)) best = slot;
    }
    return this.columns[best];
  }

  /** Adds `gain · Σ weight · activity` to each target of `into`. The cost is that of the active rows. */
  propagate(activity: Activity, into: Drive = new Drive(this.targets), gain = 1): Drive {
    checkFinite('gain', gain);
    const { cells, values, count } = into.senders.read(activity, 'activity', this.sourceLimit);
    into.reserve(this.targets);
    if (this.silenced) return into;
    const { starts, ends, columns, weights, sources } = this;
    for (let i = 0; i < count; i++) {
      const source = cells[i];
      if (source < sources && values[i] !== 0)
        into.deliver(columns, weights, starts[source], ends[source], gain * values[i]);
    }
    return into;
  }

  /** An index of each target's synapses, at 12 bytes each. It is built on first use, and again after a removal. */
  incoming(): Incoming {
    this.byTarget ??= new Incoming(this);
    return this.byTarget;
  }

  /** Visits every synapse, row by row. */
  each(visit: (weight: number, source: number, target: number, slot: number) => void): void {
    const { starts, ends, columns, sources } = this;
    for (let source = 0; source < sources; source++) {
      for (let slot = starts[source], end = ends[source]; slot < end; slot++) {
        visit(this.weightAt(slot), source, columns[slot], slot);
      }
    }
  }

  /**
   * Extra state by slot, source or target, which moves with its owner and is saved with it.
   * It starts at zero, and the array may be longer than what it describes.
   */
  state(name: string, per: Owner = 'synapse'): Float32Array {
    if (!OWNERS.includes(per)) throw new InputError(`state is kept per ${OWNERS.join(', ')}; got "${per}"`);
    let values = this.extras[per].get(name);
    if (values === undefined) {
      values = new Float32Array(this.capacity(per));
      this.extras[per].set(name, values);
    }
    return values;
  }

  /** A packed copy of everything, as named arrays for `encodeSafetensors`. */
  toArrays(prefix = ''): Record<string, TypedArray> {
    const { sources, targets, count, weights } = this;
    const offsets = new Uint32Array(sources + 1);
    for (let source = 0; source < sources; source++) offsets[source + 1] = offsets[source] + this.fanOut(source);
    const arrays: Record<string, TypedArray> = {
      [`${prefix}shape`]: Uint32Array.of(sources, targets),
      [`${prefix}offsets`]: offsets,
      [`${prefix}columns`]: gatherRows(this.columns, this, offsets, count),
      [`${prefix}weights`]:
        typeof weights === 'number' ? Float32Array.of(weights) : gatherRows(weights, this, offsets, count),
    };
    for (const [name, values] of this.extras.synapse)
      arrays[`${prefix}synapse:${name}`] = gatherRows(values, this, offsets, count);
    for (const [name, values] of this.extras.source) arrays[`${prefix}source:${name}`] = values.slice(0, sources);
    for (const [name, values] of this.extras.target) arrays[`${prefix}target:${name}`] = values.slice(0, targets);
    return arrays;
  }

  protected adoptState(arrays: Record<string, TypedArray>, prefix: string): this {
    for (const per of OWNERS) {
      const start = `${prefix}${per}:`;
      for (const key of Object.keys(arrays).filter((name) => name.startsWith(start))) {
        this.extras[per].set(key.slice(start.length), arrayOf(arrays, key, Float32Array, this.capacity(per)));
      }
    }
    return this;
  }
}

/** Compressed rows: the synapses of source s lie from `offsets[s]` up to `offsets[s + 1]`, in any order. */
export interface CompressedRows {
  sources: number;
  targets: number;
  offsets: Uint32Array;
  columns: Uint16Array | Uint32Array;
  weights: Float32Array | number;
}

/** Picks the rows out of what `toArrays` made, and checks their sizes. */
export function readRows(arrays: Record<string, TypedArray>, prefix: string): CompressedRows {
  const [sources, targets] = arrayOf(arrays, `${prefix}shape`, Uint32Array, 2);
  const offsets = arrayOf(arrays, `${prefix}offsets`, Uint32Array, sources + 1);
  const count = offsets[sources];
  const columns =
    arrays[`${prefix}columns`] instanceof Uint16Array
      ? arrayOf(arrays, `${prefix}columns`, Uint16Array, count)
      : arrayOf(arrays, `${prefix}columns`, Uint32Array, count);
  const shared = count !== 1 && arrays[`${prefix}weights`]?.length === 1;
  const weights = arrayOf(arrays, `${prefix}weights`, Float32Array, shared ? 1 : count);
  return { sources, targets, offsets, columns, weights: shared ? weights[0] : weights };
}
