import { accumulate, extended } from './arrays.ts';

/** Synapses by source: those of source `s` reach `columns[slot]`, for `starts[s] <= slot < ends[s]`. */
type Rows = Record<'count' | 'sources' | 'targets', number> & Record<'starts' | 'ends' | 'columns', ArrayLike<number>>;

/**
 * The synapses by target, as a linked list each, which takes a new synapse in O(1). Entry 0 ends a list:
 * `for (let entry = first[target]; entry; entry = next[entry])` visits the slots `starts[sources[entry]] + positions[entry]`.
 */
export class Incoming {
  first: Uint32Array;
  next: Uint32Array;
  sources: Uint32Array;
  /** Counted from the start of the row, so they hold when it moves. */
  positions: Uint32Array;
  private used: number;

  /** Each target's entries start out side by side, so that following its list reads memory in order. */
  constructor(synapses: Rows) {
    const { count, targets, starts, ends, columns } = synapses;
    const offsets = new Uint32Array(targets + 1);
    for (let source = 0; source < synapses.sources; source++) {
      for (let slot = starts[source]; slot < ends[source]; slot++) offsets[columns[slot] + 1]++;
    }
    offsets[0] = 1;
    accumulate(offsets);
    this.used = count + 1;
    this.first = offsets.slice(0, targets).map((entry, target) => (entry < offsets[target + 1] ? entry : 0));
    this.next = new Uint32Array(count + 1).map((_, entry) => entry + 1);
    for (let target = 1; target <= targets; target++) this.next[offsets[target] - 1] = 0;
    this.sources = new Uint32Array(count + 1);
    this.positions = new Uint32Array(count + 1);
    for (let source = 0; source < synapses.sources; source++) {
      for (let slot = starts[source]; slot < ends[source]; slot++) {
        const entry = offsets[columns[slot]]++;
        this.sources[entry] = source;
        this.positions[entry] = slot - starts[source];
      }
    }
  }

  get bytes(): number {
    return this.first.byteLength + 3 * this.next.byteLength;
  }

  add(source: number, target: number, position: number): void {
    if (target >= this.first.length) this.first = extended(this.first, Math.ceil(1.5 * (target + 1)));
    const entry = this.used++;
    if (entry === this.next.length) {
      const length = Math.ceil(1.5 * entry);
      this.next = extended(this.next, length);
      this.sources = extended(this.sources, length);
      this.positions = extended(this.positions, length);
    }
    this.next[entry] = this.first[target];
    this.sources[entry] = source;
    this.positions[entry] = position;
    this.first[target] = entry;
  }
}
