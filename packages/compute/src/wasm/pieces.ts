/** Splits stored synapses among the threads, by target. */
import type { StoredWiring } from '../plan.ts';
import type { Route } from './arrivals.ts';

/** The synapses onto one thread's targets, in the plan's order. */
export interface Piece {
  /** Its first column, and how many it has. */
  first: number;
  width: number;
  /** Where each row starts within the piece. */
  offsets: Uint32Array;
  count: number;
  /** The address of `offsets`. */
  rows: number;
}

/** Threads own runs of columns, so the synapses of a piece are those with `0 ≤ column − first < width`. */
function countRows({ offsets, columns }: StoredWiring, first: number, width: number): Uint32Array {
  const own = new Uint32Array(offsets.length);
  let count = 0;
  for (let row = 1, i = 0; row < offsets.length; row++) {
    for (const end = offsets[row]; i < end; i++) count += Number((columns[i] - first) >>> 0 < width);
    own[row] = count;
  }
  return own;
}

export function split(route: Route, wiring: StoredWiring): Piece[] {
  let remaining: Uint32Array = wiring.offsets;
  return route.shares.map(({ from, to }, thread) => {
    const first = from - route.shift;
    const offsets = thread === route.shares.length - 1 ? remaining : countRows(wiring, first, to - from);
    if (offsets !== remaining) remaining = remaining.map((offset, row) => offset - offsets[row]);
    return {
      first,
      width: to - from,
      offsets,
      count: offsets[offsets.length - 1],
      rows: route.layout.heap.words(offsets),
    };
  });
}

/** The place in the plan's arrays of each synapse of a piece. */
export function placesOf({ columns }: StoredWiring, { first, width, count }: Piece): Uint32Array {
  const places = new Uint32Array(count);
  for (let i = 0, next = 0; next < count; i++) {
    places[next] = i;
    next += Number((columns[i] - first) >>> 0 < width);
  }
  return places;
}
