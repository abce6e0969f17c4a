type Columns = Uint16Array | Uint32Array;

/** 2³² divided by the golden ratio, which spreads neighbouring targets over a table. */
const GOLDEN = 0x9e3779b1;
const MAX_LOAD = 0.7;

/**
 * Finds a target in one long row. A row that ascends is bisected and costs no memory; any other gets a hash table.
 * Positions count from the row's start, so the row may move, and appended synapses are taken in at the next search.
 */
export class RowIndex {
  /** Position + 1 by hash of the target; 0 is vacant. Absent while the row ascends. */
  private table: Uint32Array | undefined;
  private shift = 0;
  private indexed = 0;

  get bytes(): number {
    return this.table?.byteLength ?? 0;
  }

  find(columns: Columns, start: number, end: number, target: number): number {
    if (this.indexed < end - start) this.catchUp(columns, start, end - start);
    const table = this.table;
    if (table === undefined) return bisect(columns, start, end, target);
    const mask = table.length - 1;
    for (let bucket = Math.imul(target, GOLDEN) >>> this.shift; table[bucket] !== 0; bucket = (bucket + 1) & mask) {
      const slot = start + table[bucket] - 1;
      if (columns[slot] === target) return slot;
    }
    return -1;
  }

  private catchUp(columns: Columns, start: number, length: number): void {
    let position = this.indexed;
    this.indexed = length;
    if (this.table === undefined) {
      while (position < length && (position === 0 || columns[start + position - 1] <= columns[start + position]))
        position++;
      if (position === length) return;
    }
    if (this.table === undefined || length > MAX_LOAD * this.table.length) {
      this.shift = Math.clz32(Math.ceil(length / MAX_LOAD));
      this.table = new Uint32Array(2 ** (32 - this.shift));
      position = 0;
    }
    const { table, shift } = this;
    const mask = table.length - 1;
    for (; position < length; position++) {
      const target = columns[start + position];
      let bucket = Math.imul(target, GOLDEN) >>> shift;
      while (table[bucket] !== 0 && columns[start + table[bucket] - 1] !== target) bucket = (bucket + 1) & mask;
      if (table[bucket] === 0) table[bucket] = position + 1;
    }
  }
}

function bisect(columns: Columns, start: number, end: number, target: number): number {
  if (columns[end - 1] < target) return -1;
  let low = start;
  let high = end - 1;
  while (low < high) {
    const middle = low + ((high - low) >>> 1);
    if (columns[middle] < target) low = middle + 1;
    else high = middle;
  }
  return columns[low] === target ? low : -1;
}
