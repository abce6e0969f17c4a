/** Kernels that initialise, update and reset cells. `$i` is a cell's byte offset in a buffer of floats. */
import { lookUp } from '../plan.ts';
import { assign, call, type Expr, name, namesWritten } from '../tree.ts';
import { findCountdown, stepCountdown } from './countdown.ts';
import { type Kernel, type Layout, type PopulationLayout, roundUp, spikesAt } from './layout.ts';
import { type Slot, VectorPrinter, ZERO } from './vector-printer.ts';
import {
  add,
  and,
  func,
  invoke,
  less,
  load,
  op,
  repeat,
  repeatWhile,
  set,
  shl,
  shr,
  store,
  sub,
  tally,
  when,
} from './wat.ts';

/** Four vectors' spike tests pack into 16 bits with three instructions. */
const VECTORS_A_PASS = 4;
const CELLS_A_PASS = 4 * VECTORS_A_PASS;

/** The variables of the `vector`th four cells from `$i`. */
function slotsAt({ variables, small }: PopulationLayout, vector: number): Map<string, Slot> {
  const slot = (name: string, start: number): Slot =>
    small.has(name)
      ? { address: shr('$i', 2), offset: start + 4 * vector, access: 'bytes' }
      : { address: '$i', offset: start + 16 * vector, access: 'floats' };
  return new Map([...variables].map(([name, start]) => [name, slot(name, start)]));
}

function numberCells({ heap }: Layout, { plan }: PopulationLayout, printer: VectorPrinter, first: number): string {
  const lanes = [0, 1, 2, 3].map((lane) => plan.firstCell + first + lane);
  const offsets = printer.hoist(heap.integers(lanes[0], lanes[1], lanes[2], lanes[3]));
  return set('$cell', op('i32x4.add', op('i32x4.splat', shr('$i', 2)), offsets));
}

export function initFunction(layout: Layout, cells: PopulationLayout): string {
  const printer = new VectorPrinter(layout.heap, cells.params);
  const body = [numberCells(layout, cells, printer, 0), printer.apply(cells.plan.init, slotsAt(cells, 0))];
  const loop = cells.plan.init.length ? repeat('$i', 0, cells.capacity * 4, 16, ...body) : '';
  return func(`$init${cells.id}`, { i32: ['$i'], v128: printer.locals }, ...printer.prologue, loop);
}

/** Writes spike bits from `$bits` on, and returns whether a watched variable may be NaN. */
function updateFunction(layout: Layout, cells: PopulationLayout, spike: Expr): string {
  const { plan } = cells;
  const printer = new VectorPrinter(layout.heap, cells.params);
  const guard = printer.temporary();
  const fired = Array.from({ length: VECTORS_A_PASS }, () => printer.temporary());
  const passing = plan.inputs.filter(({ variable }) => !cells.variables.has(variable));
  const receive = passing.map(({ variable, scale }) =>
    assign(variable, call('mul', name(`sum.${variable}`), 1 / scale)),
  );
  const found = findCountdown(plan);
  const countdown = found && cells.small.has(found.variable) ? found : undefined;
  const ones = layout.heap.integers(0x01010101);
  const stepped = countdown && stepCountdown(printer, lookUp(cells.variables, countdown.variable), printer.hoist(ones));
  const statements = [...receive, ...plan.update.slice(countdown ? 1 : 0)];

  const passes = fired.flatMap((mask, vector) => {
    const slots = slotsAt(cells, vector);
    if (stepped) {
      printer.alias(countdown.test, stepped.masks[vector]);
      slots.delete(countdown.variable);
    }
    const sums = passing.map(({ variable }) => [variable, lookUp(cells.sums, variable) + 16 * vector] as const);
    const given = new Map(
      sums.map(([variable, offset]) => [
        `sum.${variable}`,
        op('f32x4.convert_i32x4_s', op(`v128.load offset=${offset}`, '$i')),
      ]),
    );
    const results = [countdown?.spike ?? spike, ...plan.watch.map(name)];
    return [
      numberCells(layout, cells, printer, 4 * vector),
      printer.apply(statements, slots, { given, results }),
      ...sums.map(([, offset]) => op(`v128.store offset=${offset}`, '$i', ZERO)),
      set(mask, printer.expression(results[0])),
      // A NaN stays in a sum, so one addition watches a variable.
      ...plan.watch.map((variable) => set(guard, op('f32x4.add', guard, printer.local(variable)))),
    ];
  });
  const halves = [0, 2].map((first) => op('i16x8.narrow_i32x4_s', fired[first], fired[first + 1]));
  const packed = op('i8x16.narrow_i16x8_s', ...halves);
  return func(
    `$update${cells.id}`,
    { params: ['$from', '$to', '$bits'], result: 'i32', i32: ['$i'], v128: printer.locals },
    ...printer.prologue,
    repeat(
      '$i',
      '$from',
      '$to',
      4 * CELLS_A_PASS,
      stepped?.code ?? '',
      ...passes,
      op(
        'i32.store16',
        '$bits',
        op('i8x16.bitmask', stepped && countdown.spike ? op('v128.and', packed, stepped.bytes) : packed),
      ),
      set('$bits', add('$bits', 2)),
    ),
    op('v128.any_true', op('f32x4.ne', guard, guard)),
  );
}

/** Resets the cells that fired, four at a time, and returns how many did. */
function resetFunction(layout: Layout, cells: PopulationLayout): string {
  const printer = new VectorPrinter(layout.heap, cells.params);
  const mask = printer.temporary();
  const laneBits = printer.hoist(layout.heap.integers(1, 2, 4, 8));
  const wide = (value: string | number) => op('i64.extend_i32_u', value);
  const nibble = op('i32x4.splat', op('i32.wrap_i64', op('i64.shr_u', '$word', wide('$bit'))));
  const resets = repeatWhile(
    op('i64.ne', '$word', '(i64.const 0)'),
    set('$bit', and(op('i32.wrap_i64', op('i64.ctz', '$word')), ~3)),
    set('$i', shl(add(shl('$byte', 3), '$bit'), 2)),
    set(mask, op('i32x4.eq', op('v128.and', nibble, laneBits), laneBits)),
    numberCells(layout, cells, printer, 0),
    printer.apply(cells.plan.reset, slotsAt(cells, 0), { mask }),
    set('$word', op('i64.and', '$word', op('i64.shl', '(i64.const -16)', wide('$bit')))),
  );
  return func(
    `$reset${cells.id}`,
    {
      params: ['$from', '$to', '$bits'],
      result: 'i32',
      i32: ['$byte', '$bit', '$i', '$count'],
      i64: ['$word'],
      v128: printer.locals,
    },
    ...printer.prologue,
    repeat(
      '$byte',
      '$from',
      '$to',
      8,
      set('$word', op('i64.load', add('$bits', '$byte'))),
      set('$count', add('$count', op('i32.wrap_i64', op('i64.popcnt', '$word')))),
      cells.plan.reset.length ? resets : '',
    ),
    '(local.get $count)',
  );
}

/** Helpers that all populations share. */
export function cellHelpers(): string[] {
  const value = op('f32.load', '$i');
  return [
    func(
      '$hasNaN',
      { params: ['$i', '$to'], result: 'i32' },
      repeat('$i', '$i', '$to', 4, when(op('f32.ne', value, value), '(return (i32.const 1))')),
      '(i32.const 0)',
    ),
    // Arithmetic on denormals is many times slower on some processors, and a decaying value would stay there for good.
    func(
      '$flush',
      { params: ['$i', '$to', '$stride'] },
      repeatWhile(
        less('$i', '$to'),
        store('$i', op('select', 0, load('$i'), op('f32.lt', op('f32.abs', value), `(f32.const ${2 ** -100})`))),
        set('$i', add('$i', '$stride')),
      ),
    ),
  ];
}

export function cellKernel(layout: Layout, cells: PopulationLayout, spike: Expr): Kernel {
  const { plan, id, bounds } = cells;
  const over = (variable: string, from: number, to: number) =>
    [from, to].map((cell) => lookUp(cells.variables, variable) + 4 * cell);
  const changing = plan.variables.filter((v) => namesWritten(plan.update).has(v.name) && !v.transient && !v.small);
  return {
    functions: [updateFunction(layout, cells, spike), resetFunction(layout, cells)],
    step(thread) {
      const from = bounds[thread];
      const to = Math.min(bounds[thread + 1], plan.size);
      if (from >= to) return '';
      const { counts, fault } = layout.threads[thread];
      const lastWord = add('$bits', Math.floor(to / 64) * 8);
      const realCells = `(i64.const ${(1n << BigInt(to % 64)) - 1n})`;
      // The guard is also tripped by opposite infinities and by the cells that pad the buffer, so look again.
      const report = plan.watch.map((variable) =>
        when(
          and(op('i32.eqz', load(fault)), invoke('$hasNaN', ...over(variable, from, to))),
          store(fault, add(sub('(global.get $step)', '(global.get $firstStep)'), 1)),
          store(fault + 4, id),
        ),
      );
      return [
        set('$bits', spikesAt(cells, 0)),
        when(invoke(`$update${id}`, 4 * from, 4 * roundUp(to, CELLS_A_PASS), add('$bits', from / 8)), ...report),
        to % 64 ? op('i64.store', lastWord, op('i64.and', op('i64.load', lastWord), realCells)) : '',
        tally(counts + 8 * (1 + id), invoke(`$reset${id}`, from / 8, roundUp(to, 64) / 8, '$bits')),
      ].join('\n');
    },
    sweep: (thread) =>
      changing.map((v) => invoke('$flush', ...over(v.name, bounds[thread], bounds[thread + 1]), 4)).join('\n'),
  };
}
