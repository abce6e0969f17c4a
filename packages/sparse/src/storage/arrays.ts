export type TypedArray =
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

/** The kinds of array that hold one value a synapse or a cell. */
export type Lane = Uint8Array | Uint16Array | Uint32Array | Float32Array;

function blankLike<T extends Lane>(array: T, length: number): T {
  return new (array.constructor as new (length: number) => T)(length);
}

/** A longer copy, whose first `used` values are kept and whose others are zero. */
export function extended<T extends Lane>(array: T, length: number, used = array.length): T {
  const longer = blankLike(array, length);
  longer.set(array.subarray(0, used));
  return longer;
}

/** Targets take two bytes each where they fit. */
export function allocateColumns(targets: number, count: number): Uint16Array | Uint32Array {
  return targets <= 2 ** 16 ? new Uint16Array(count) : new Uint32Array(count);
}

/** Turns counts, held one place to the right, into offsets. */
export function accumulate(offsets: Uint32Array): void {
  for (let i = 1; i < offsets.length; i++) offsets[i] += offsets[i - 1];
}

/** Below this length a loop copies faster than `set`, which needs a view. */
const SHORT_RUN = 48;

/** Copies row r of `from` to `offsets[r]` in a new array. Rows that stay neighbours move in one piece. */
export function gatherRows<T extends Lane>(
  from: T,
  rows: { starts: Uint32Array; ends: Uint32Array },
  offsets: Uint32Array,
  length: number,
): T {
  const { starts, ends } = rows;
  const into = blankLike(from, length);
  const count = offsets.length - 1;
  for (let row = 0; row < count; ) {
    const start = starts[row];
    const shift = offsets[row] - start;
    let end = ends[row++];
    while (row < count && starts[row] === end && offsets[row] === end + shift) end = ends[row++];
    if (end - start > SHORT_RUN) into.set(from.subarray(start, end), start + shift);
    else for (let slot = start; slot < end; slot++) into[slot + shift] = from[slot];
  }
  return into;
}
