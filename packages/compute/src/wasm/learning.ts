/**
 * Synapses with a rule. Each thread has one block of records for its piece, and its own copy of the presynaptic traces.
 * A record is the target's byte offset, then the synapse's variables, so an event touches one cache line.
 */
import { lookUp, type RulePlan, type StoredWiring, type VariablePlan } from '../plan.ts';
import { namesWritten, type Statement } from '../tree.ts';
import { arrivals, type Route } from './arrivals.ts';
import { type Kernel, placeParams, roundUp, spikesAt } from './layout.ts';
import { type Piece, placesOf, split } from './pieces.ts';
import { type Slot, VectorPrinter } from './vector-printer.ts';
import { accumulate, add, func, invoke, load, mul, op, repeat, set, shl, shr, sub, tally } from './wat.ts';

export interface LearningKernel extends Kernel {
  params: Map<string, number>;
  /** A variable of the synapses or traces, in the plan's order. */
  read(buffer: ArrayBufferLike, variable: string): Float32Array;
  /** Overwrites a variable of the synapses. */
  write(buffer: ArrayBufferLike, variable: string, values: Float32Array): void;
}

function writeRecords(
  records: Uint32Array,
  wiring: StoredWiring,
  places: Uint32Array,
  variables: VariablePlan[],
  shift: number,
) {
  const stride = 1 + variables.length;
  const floats = new Float32Array(records.buffer, records.byteOffset, records.length);
  for (let i = 0; i < places.length; i++) records[i * stride] = 4 * (wiring.columns[places[i]] + shift);
  variables.forEach(({ initial }, v) => {
    for (let i = 0; i < places.length; i++) {
      floats[i * stride + 1 + v] = typeof initial === 'number' ? initial : initial[places[i]];
    }
  });
}

/** Lists each target's synapses as pairs of a record's address and its row's byte offset. */
function writeIncoming(starts: Uint32Array, pairs: Uint32Array, records: Uint32Array, piece: Piece, from: number) {
  const { byteOffset } = records;
  const stride = (records.length / piece.count) | 0;
  for (let i = 0; i < piece.count; i++) starts[(records[i * stride] >>> 2) - from + 1]++;
  for (let cell = 1; cell < starts.length; cell++) starts[cell] += starts[cell - 1];
  const next = starts.slice();
  for (let row = 0, i = 0; i < piece.count; row++) {
    for (; i < piece.offsets[row + 1]; i++) {
      const at = 2 * next[(records[i * stride] >>> 2) - from]++;
      pairs[at] = byteOffset + 4 * i * stride;
      pairs[at + 1] = 4 * row;
    }
  }
}

export function learningKernel(route: Route, wiring: StoredWiring, rule: RulePlan): LearningKernel {
  const { layout, receivers, shift, id } = route;
  const { heap } = layout;
  const params = placeParams(heap, rule.params);
  const variables = [{ name: 'w', initial: wiring.weights }, ...rule.variables];
  const recordWords = 1 + variables.length;
  const recordBytes = 4 * recordWords;
  const rows = wiring.offsets.length - 1;
  const traceBytes = 4 * roundUp(rows, 4);
  const postTraces = new Map(
    rule.post.variables.map((v) => [v.name, heap.values(Float32Array, receivers.capacity, v.initial, shift)]),
  );

  const slotsFor = (access: Slot['access']) => {
    const slots = new Map<string, Slot>();
    const place = (name: string, address: string, offset: number) => slots.set(name, { address, offset, access });
    for (const [v, { name }] of variables.entries()) place(name, '$record', 4 + 4 * v);
    for (const [v, { name }] of rule.pre.variables.entries()) place(name, '$trace', v * traceBytes);
    for (const [name, offset] of postTraces) place(name, '$cell4', offset);
    for (const [name, offset] of receivers.variables) {
      // Only the first lane of a synapse's result is used, so the bytes of the next cells do no harm.
      if (receivers.small.has(name)) slots.set(`post.${name}`, { address: shr('$cell4', 2), offset, access: 'bytes' });
      else place(`post.${name}`, '$cell4', offset);
    }
    return slots;
  };
  const [single, vector] = [slotsFor('float'), slotsFor('floats')];

  const routine = (name: string, args: string[], write: (printer: VectorPrinter) => string[]) => {
    const printer = new VectorPrinter(heap, params);
    const body = write(printer);
    const i32 = ['$record', '$trace', '$cell4', '$row', '$pair', '$end', '$at', '$events'];
    return func(
      `$${name}${id}`,
      { params: args, result: 'i32', i32, v128: printer.locals },
      ...printer.prologue,
      ...body,
      '(local.get $events)',
    );
  };
  const sweeping = (name: string, local: string, statements: readonly Statement[], stride: number) =>
    routine(name, ['$from', '$to'], (printer) => [
      repeat(local, '$from', '$to', stride, printer.apply(statements, local === '$record' ? single : vector)),
    ]);

  const onPre = routine('onPre', ['$list', '$listEnd', '$rows', '$records', '$traces'], (printer) => {
    const update = printer.apply(rule.onPre, single);
    const amount = op('f32x4.mul', printer.local('output'), printer.constant(route.scale));
    return [
      repeat(
        '$list',
        '$list',
        '$listEnd',
        4,
        set('$trace', add('$traces', shl(load('$list'), 2))),
        set('$row', add('$rows', shl(load('$list'), 2))),
        set('$events', add('$events', sub(load('$row', 4), load('$row')))),
        set('$end', add('$records', mul(load('$row', 4), recordBytes))),
        repeat(
          '$record',
          add('$records', mul(load('$row'), recordBytes)),
          '$end',
          recordBytes,
          set('$cell4', load('$record')),
          update,
          accumulate(add('$cell4', route.sums), op('i32.trunc_sat_f32_s', op('f32x4.extract_lane 0', amount))),
        ),
        printer.apply(rule.pre.onSpike, single),
      ),
    ];
  });
  const onPost = routine('onPost', ['$list', '$listEnd', '$from', '$starts', '$pairs', '$traces'], (printer) => [
    repeat(
      '$list',
      '$list',
      '$listEnd',
      4,
      set('$cell4', shl(add(load('$list'), '$from'), 2)),
      set('$row', add('$starts', shl(load('$list'), 2))),
      set('$end', add('$pairs', shl(load('$row', 4), 3))),
      repeat(
        '$pair',
        add('$pairs', shl(load('$row'), 3)),
        '$end',
        8,
        set('$record', load('$pair')),
        set('$trace', add('$traces', load('$pair', 4))),
        printer.apply(rule.onPost, single),
      ),
      printer.apply(rule.post.onSpike, single),
    ),
  ]);

  const onArrival = arrivals(route);
  const division = split(route, wiring);
  const blocks = division.pieces.map((piece, thread) => {
    const { from, to } = route.shares[thread];
    const records = heap.reserve(piece.count * recordBytes);
    const traces = heap.reserve(rule.pre.variables.length * traceBytes);
    const starts = heap.reserve(4 * (to - from + 1));
    const pairs = heap.reserve(rule.onPost.length ? 8 * piece.count : 0);
    // Whole vectors of the thread's own cells, which may reach past the slice into traces that nothing reads.
    const cells4 = from < to ? [4 * (from - (from % 4)), 4 * roundUp(to, 4)] : [0, 0];
    return { piece, from, to, records, recordsEnd: records + piece.count * recordBytes, traces, starts, pairs, cells4 };
  });

  heap.later((buffer) => {
    for (const [thread, places] of placesOf(wiring, division).entries()) {
      const { piece, from, to, records, traces, starts, pairs } = blocks[thread];
      const words = new Uint32Array(buffer, records, piece.count * recordWords);
      writeRecords(words, wiring, places, variables, shift);
      if (rule.onPost.length && piece.count) {
        const index = new Uint32Array(buffer, starts, to - from + 1);
        writeIncoming(index, new Uint32Array(buffer, pairs, 2 * piece.count), words, piece, from);
      }
      rule.pre.variables.forEach(({ initial }, v) => {
        const values = new Float32Array(buffer, traces + v * traceBytes, rows);
        if (typeof initial === 'number') values.fill(initial);
        else values.set(initial);
      });
    }
  });

  const fields = new Map(variables.map(({ name }, v) => [name, 1 + v]));
  /** Each piece's values of a variable, a record apart, and their places in the plan's order. */
  const columnsOf = (buffer: ArrayBufferLike, variable: string) =>
    placesOf(wiring, division).map((places, thread) => {
      const records = new Float32Array(buffer, blocks[thread].records, places.length * recordWords);
      return { floats: records.subarray(lookUp(fields, variable)), places };
    });

  const discard = (name: string, ...args: (string | number)[]) => op('drop', invoke(`$${name}${id}`, ...args));
  return {
    params,
    functions: [
      onPre,
      onPost,
      sweeping('decayPre', '$trace', rule.pre.onStep, 16),
      sweeping('decayPost', '$cell4', rule.post.onStep, 16),
      sweeping('onStep', '$record', rule.onStep, recordBytes),
    ],
    step(thread) {
      const { piece, from, to, records, recordsEnd, traces, starts, pairs, cells4 } = blocks[thread];
      const { scratch, counts } = layout.threads[thread];
      const fired = invoke('$listSpikes', spikesAt(receivers, 1), from, to - from, 1, 0, scratch);
      return [
        rule.pre.onStep.length ? discard('decayPre', traces, traces + traceBytes) : '',
        rule.post.onStep.length ? discard('decayPost', ...cells4) : '',
        onArrival(thread, tally(counts, invoke(`$onPre${id}`, scratch, '$listEnd', piece.rows, records, traces))),
        rule.onPost.length + rule.post.onSpike.length
          ? discard('onPost', scratch, fired, from, starts, pairs, traces)
          : '',
        rule.onStep.length ? discard('onStep', records, recordsEnd) : '',
      ].join('\n');
    },
    sweep(thread) {
      const { records, recordsEnd, traces, cells4 } = blocks[thread];
      const decaying = variables.flatMap(({ name }, v) => (namesWritten(rule.onStep).has(name) ? [4 + 4 * v] : []));
      return [
        invoke('$flush', traces, traces + rule.pre.variables.length * traceBytes, 4),
        ...[...postTraces.values()].map((address) => invoke('$flush', address + cells4[0], address + cells4[1], 4)),
        ...decaying.map((offset) => invoke('$flush', records + offset, recordsEnd, recordBytes)),
      ].join('\n');
    },
    read(buffer, variable) {
      const pre = rule.pre.variables.findIndex(({ name }) => name === variable);
      if (pre >= 0) return new Float32Array(buffer, blocks[0].traces + pre * traceBytes, rows);
      const post = postTraces.get(variable);
      if (post !== undefined) return new Float32Array(buffer, post + 4 * shift, route.projection.target.size);
      const values = new Float32Array(wiring.columns.length);
      for (const { floats, places } of columnsOf(buffer, variable)) {
        for (let i = 0; i < places.length; i++) values[places[i]] = floats[i * recordWords];
      }
      return values;
    },
    write(buffer, variable, values) {
      for (const { floats, places } of columnsOf(buffer, variable)) {
        for (let i = 0; i < places.length; i++) floats[i * recordWords] = values[places[i]];
      }
    },
  };
}
