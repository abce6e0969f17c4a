/**
 * Delivery through stored synapses that do not learn. It waits on memory, so a synapse is one small record:
 * its target in 16 or 32 bits, then its weight in fixed point unless all share one.
 */
import { quantise, type StoredWiring } from '../plan.ts';
import { arrivals, type Route } from './arrivals.ts';
import { LOG_LIMIT, LOG_NEXT } from './inputs.ts';
import type { Kernel } from './layout.ts';
import { type Piece, split } from './pieces.ts';
import {
  accumulate,
  add,
  func,
  invoke,
  less,
  load,
  mul,
  op,
  repeat,
  repeatWhile,
  set,
  shl,
  sub,
  tally,
} from './wat.ts';

/** Rows whose cache lines are asked for together, so that the misses overlap. */
const ROWS_AHEAD = 16;
/** The processor's own prefetcher takes over a row that is longer than this. */
const BYTES_AHEAD = 512;
const UNROLL = 4;

interface Format {
  targetBytes: 2 | 4;
  weightBytes: 0 | 4;
  /** Whether each sum that is touched goes into a log: see inputs.ts. */
  logged: boolean;
}

const functionName = (format: Format) => `$scatter_${Object.values(format).join('_')}`;

function scatterFunction(format: Format): string {
  const bytes = format.targetBytes + format.weightBytes;
  const ifLogged = (code: string) => (format.logged ? code : '');
  const deliver = (k: number) => {
    const target = op(`i32.load${format.targetBytes === 2 ? '16_u' : ''} offset=${k * bytes}`, '$p');
    const weight = format.weightBytes ? load('$p', k * bytes + format.targetBytes) : '$weight';
    return accumulate(add('$sums', shl(target, 2)), weight) + ifLogged(op(`i32.store offset=${4 * k}`, '$next', '$at'));
  };
  const deliverAll = (count: number) => [
    ...Array.from({ length: count }, (_, k) => deliver(k)),
    ifLogged(set('$next', add('$next', 4 * count))),
  ];
  const findRow = [
    set('$row', add('$rows', shl(load('$entry'), 2))),
    set('$p', add('$records', mul(load('$row'), bytes))),
    set('$end', add('$records', mul(load('$row', 4), bytes))),
  ];
  const smaller = (a: string, b: string) => op('select', a, b, less(a, b));
  return func(
    functionName(format),
    {
      params: ['$list', '$listEnd', '$rows', '$records', '$sums', '$weight', '$log'],
      result: 'i32',
      i32: ['$entry', '$groupEnd', '$row', '$p', '$end', '$at', '$events', '$touched', '$next'],
    },
    ifLogged(set('$next', load('$log', LOG_NEXT))),
    repeatWhile(
      less('$list', '$listEnd'),
      set('$groupEnd', smaller(add('$list', 4 * ROWS_AHEAD), '$listEnd')),
      repeat(
        '$entry',
        '$list',
        '$groupEnd',
        4,
        ...findRow,
        set('$events', add('$events', sub(load('$row', 4), load('$row')))),
        set('$end', smaller(add('$p', BYTES_AHEAD), '$end')),
        set('$touched', add('$touched', load('$end'))),
        repeat('$p', '$p', '$end', 64, set('$touched', add('$touched', load('$p')))),
      ),
      repeat(
        '$entry',
        '$list',
        '$groupEnd',
        4,
        ...findRow,
        repeatWhile(
          less(add('$p', (UNROLL - 1) * bytes), '$end'),
          ...deliverAll(UNROLL),
          set('$p', add('$p', UNROLL * bytes)),
        ),
        repeat('$p', '$p', '$end', bytes, ...deliverAll(1)),
        ifLogged(set('$next', smaller('$next', load('$log', LOG_LIMIT)))),
      ),
      set('$list', '$groupEnd'),
    ),
    ifLogged(op(`i32.store offset=${LOG_NEXT}`, '$log', '$next')),
    op('global.set $sink', '$touched'),
    '(local.get $events)',
  );
}

/** Each synapse is written, and kept only if it is this piece's: a branch here would be mispredicted half the time. */
function writeRecords(records: DataView, wiring: StoredWiring, piece: Piece, format: Format, scale: number): void {
  const { columns, weights } = wiring;
  const { first, width } = piece;
  const { targetBytes } = format;
  const bytes = targetBytes + format.weightBytes;
  for (let i = 0, at = 0, end = piece.count * bytes; at < end; i++) {
    const target = (columns[i] - first) >>> 0;
    if (targetBytes === 2) records.setUint16(at, target, true);
    else records.setUint32(at, target, true);
    if (typeof weights !== 'number') records.setInt32(at + targetBytes, quantise(weights[i], scale), true);
    at += bytes * Number(target < width);
  }
}

export function storedKernel(route: Route, wiring: StoredWiring, logs: readonly number[] | undefined): Kernel {
  const { layout, scale } = route;
  const pieces = split(route, wiring);
  const format: Format = {
    targetBytes: pieces.every(({ width }) => width <= 2 ** 16) ? 2 : 4,
    weightBytes: typeof wiring.weights === 'number' ? 0 : 4,
    logged: logs !== undefined,
  };
  const shared = typeof wiring.weights === 'number' ? quantise(wiring.weights, scale) : 0;
  const onArrival = arrivals(route);
  const calls = pieces.map((piece, thread) => {
    if (piece.count === 0) return '';
    const bytes = piece.count * (format.targetBytes + format.weightBytes);
    const records = layout.heap.reserve(bytes);
    layout.heap.later((buffer) => writeRecords(new DataView(buffer, records, bytes), wiring, piece, format, scale));
    const { scratch, counts } = layout.threads[thread];
    const sums = route.sums + 4 * route.shares[thread].from;
    return onArrival(
      thread,
      tally(
        counts,
        invoke(functionName(format), scratch, '$listEnd', piece.rows, records, sums, shared, logs?.[thread] ?? 0),
      ),
    );
  });
  return { functions: [scatterFunction(format)], step: (thread) => calls[thread] };
}
