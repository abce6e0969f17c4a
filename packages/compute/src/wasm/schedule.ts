/** The loops that run a batch of steps, and keep the threads together. */
import type { Kernel, Layout } from './layout.ts';
import { add, and, func, invoke, less, load, type Operand, op, repeat, repeatWhile, set, sub, when } from './wat.ts';

/** Steps between flushes of tiny values. A power of two. */
const SWEEP_STEPS = 512;
/** A wait shorter than this many polls, about a microsecond, is not worth timing. */
const BRIEF_POLLS = 4000;
/** About 100 µs of polling, which is what it can cost to wake a sleeping thread. */
const POLLS = 300_000;

/** Addresses through which the caller directs a batch. */
export interface Control {
  /** The first step, as a float64. */
  step: number;
  /** How many steps to run; −1 tells the workers to end. */
  steps: number;
  /** Each population's ring slot for the first step. */
  slots: number;
  /** Counts the batches that the workers have been given. */
  batches: number;
}

export function placeControl({ heap, plan }: Layout): Control {
  const slots = heap.reserve(4 * plan.populations.length);
  return { step: heap.reserve(8), steps: heap.reserve(4), slots, batches: heap.reserve(4) };
}

const get = (global: string) => `(global.get ${global})`;
const put = (global: string, value: Operand) => op(`global.set ${global}`, value);

/** Counters that only rise: one thread publishes, and the others poll, then sleep. */
function counterFunctions(sleepers: number): string[] {
  const isBehind = op('i32.lt_s', sub(op('local.tee $seen', op('i32.atomic.load', '$counter')), '$value'), 0);
  const poll = set('$polls', add('$polls', 1));
  return [
    func(
      '$publish',
      { params: ['$counter', '$value'] },
      op('i32.atomic.store', '$counter', '$value'),
      when(op('i32.atomic.load', sleepers), op('drop', op('memory.atomic.notify', '$counter', -1))),
    ),
    func(
      '$await',
      { params: ['$counter', '$value'], i32: ['$seen', '$polls'] },
      repeatWhile(less('$polls', BRIEF_POLLS), when(op('i32.eqz', isBehind), '(return)'), poll),
      put('$waited', op('f64.sub', get('$waited'), invoke('$now'))),
      repeatWhile(
        isBehind,
        poll,
        when(
          and(less(POLLS, '$polls'), get('$maySleep')),
          op('drop', op('i32.atomic.rmw.add', sleepers, 1)),
          op('drop', op('memory.atomic.wait32', '$counter', '$seen', '(i64.const -1)')),
          op('drop', op('i32.atomic.rmw.sub', sleepers, 1)),
        ),
      ),
      put('$waited', op('f64.add', get('$waited'), invoke('$now'))),
    ),
  ];
}

/**
 * Exports `alone`, which does every thread's share; `together`, the first thread's part, which returns the ms that it
 * waited; and `serve1`, `serve2`… for the workers.
 */
export function scheduleFunctions(layout: Layout, control: Control, kernels: Kernel[]): string[] {
  const { plan, heap } = layout;
  const populations = [...layout.populations.values()];
  const threads = [...layout.threads.keys()];
  const setTime = put('$time', op('f32.demote_f64', op('f64.mul', get('$clock'), `(f64.const ${Number(plan.dt)})`)));
  const clock = [
    func(
      '$begin',
      {},
      put('$clock', op('f64.load', control.step)),
      put('$step', op('i32.wrap_i64', op('i64.trunc_f64_s', get('$clock')))),
      put('$firstStep', get('$step')),
      setTime,
      ...populations.map(({ id }) => put(`$slot${id}`, load(control.slots + 4 * id))),
    ),
    func(
      '$tick',
      {},
      put('$clock', op('f64.add', get('$clock'), '(f64.const 1)')),
      put('$step', add(get('$step'), 1)),
      setTime,
      ...populations.map(({ id, ring }) => put(`$slot${id}`, op('i32.rem_u', add(get(`$slot${id}`), 1), ring.slots))),
    ),
  ];
  const shares = threads.map((thread) =>
    func(
      `$share${thread}`,
      { i32: ['$bits', '$delay', '$listEnd'] },
      when(op('i32.eqz', and(get('$step'), SWEEP_STEPS - 1)), ...kernels.map((kernel) => kernel.sweep?.(thread) ?? '')),
      ...kernels.map((kernel) => kernel.step(thread)),
    ),
  );
  const locals = { i32: ['$i', '$steps', '$batch'] };
  const batch = (...step: string[]) =>
    [invoke('$begin'), set('$steps', load(control.steps)), repeat('$i', 0, '$steps', 1, ...step, invoke('$tick'))].join(
      '\n',
    );
  const alone = func('(export "alone")', locals, batch(...threads.map((thread) => invoke(`$share${thread}`))));
  if (threads.length === 1) return [...clock, ...shares, alone];

  // `$done` counts the steps that a thread has run with the others. It may lead them by the shortest delay.
  const progress = threads.map(() => heap.reserve(4));
  const lead = Math.min(plan.maxBatch, ...plan.projections.map(({ delays }) => delays[0]));
  const awaitOthers = (thread: number, value: Operand) =>
    progress.flatMap((counter, other) => (other === thread ? [] : invoke('$await', counter, value))).join('\n');
  const inStep = (thread: number) =>
    batch(
      awaitOthers(thread, sub(get('$done'), lead)),
      invoke(`$share${thread}`),
      put('$done', add(get('$done'), 1)),
      invoke('$publish', progress[thread], get('$done')),
    );
  const together = func(
    '(export "together")',
    { ...locals, result: 'f64' },
    put('$waited', '(f64.const 0)'),
    invoke('$publish', control.batches, add(load(control.batches), 1)),
    inStep(0),
    awaitOthers(0, get('$done')),
    get('$waited'),
  );
  const serve = (thread: number) =>
    func(
      `(export "serve${thread}")`,
      locals,
      '(loop $batches',
      set('$batch', add('$batch', 1)),
      invoke('$await', control.batches, '$batch'),
      when(op('i32.lt_s', load(control.steps), 0), '(return)'),
      inStep(thread),
      '(br $batches))',
    );
  return [...clock, ...shares, alone, ...counterFunctions(heap.reserve(4)), together, ...threads.slice(1).map(serve)];
}
