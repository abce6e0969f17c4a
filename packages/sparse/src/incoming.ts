import { extended } from './arrays.ts';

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
  private used = 1;

  constructor(targets: number, count: number) {
    this.first = new Uint32Array(targets);
    this.next = new Uint32Array(count + 1);
    this.sources = new Uint32Array(count + 1);
    this.positions = new Uint32Array(count + 1);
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
