/** Writes the whole module: the kernels, each thread's step, and the loop that keeps the threads together. */
import type { StepPlan } from '../plan.ts';
import { createRoute, LIST_SPIKES, type Route } from './arrivals.ts';
import { cellHelpers, cellKernel, initFunction } from './cells.ts';
import { Heap } from './heap.ts';
import { createLayout, type Kernel, type Layout } from './layout.ts';
import { type LearningKernel, learningKernel } from './learning.ts';
import { mathFunctions } from './math.ts';
import { bundledKernel, proceduralKernel } from './seeded.ts';
import { storedKernel } from './stored.ts';
import { add, and, func, invoke, less, load, type Operand, op, repeat, repeatWhile, set, sub, when } from './wat.ts';

const PAGE_BYTES = 65536;
/** Steps between flushes of tiny values. A power of two. */
const SWEEP_STEPS = 1024;
/** About 50 µs of polling, which is what it costs to wake a sleeping thread. */
const SPINS = 100_000;

/** Addresses through which the caller directs a batch. */
export interface Control {
  /** The first step, as a float64. */
  step: number;
  /** How many steps to run; −1 tells the workers to end. */
  steps: number;
  /** Each population's ring slot for the first step. */
  slots: number;
  /** Counts the batches begun. */
  batches: number;
}

export interface Program {
  text: string;
  pages: number;
  layout: Layout;
  control: Control;
  rules: Map<string, LearningKernel>;
}

function projectionKernel(route: Route, rules: Map<string, LearningKernel>): Kernel {
  const { name, wiring } = route.projection;
  if (wiring.storage === 'procedural') return proceduralKernel(route, wiring);
  if (wiring.storage === 'bundled') return bundledKernel(route, wiring);
  if (!wiring.rule) return storedKernel(route, wiring);
  const kernel = learningKernel(route, wiring, wiring.rule);
  rules.set(name, kernel);
  return kernel;
}

/** Counters that only rise: one thread publishes, and the others poll, then sleep. */
function counterFunctions(sleepers: number): string[] {
  return [
    func(
      '$publish',
      { params: ['$counter', '$value'] },
      op('i32.atomic.store', '$counter', '$value'),
      when(op('i32.atomic.load', sleepers), op('drop', op('memory.atomic.notify', '$counter', -1))),
    ),
    func(
      '$await',
      { params: ['$counter', '$value'], i32: ['$seen', '$spins'] },
      repeatWhile(
        op('i32.lt_s', sub(op('local.tee $seen', op('i32.atomic.load', '$counter')), '$value'), 0),
        set('$spins', add('$spins', 1)),
        when(
          and(less(SPINS, '$spins'), '(global.get $maySleep)'),
          op('drop', op('i32.atomic.rmw.add', sleepers, 1)),
          op('drop', op('memory.atomic.wait32', '$counter', '$seen', '(i64.const -1)')),
          op('drop', op('i32.atomic.rmw.sub', sleepers, 1)),
        ),
      ),
    ),
  ];
}

/**
 * A thread may run ahead of the others by the shortest delay, since it needs none of their later spikes.
 * `$done` counts the steps that this thread has ever run.
 */
function threadFunctions(layout: Layout, control: Control, kernels: Kernel[], progress: number[], thread: number) {
  const { plan } = layout;
  const populations = [...layout.populations.values()];
  const others = progress.filter((_, other) => other !== thread);
  const lead = Math.min(plan.maxBatch, ...plan.projections.map(({ delays }) => delays[0]));
  const awaitOthers = (value: Operand) => others.map((counter) => invoke('$await', counter, value)).join('\n');
  const increment = (global: string) => op(`global.set ${global}`, add(`(global.get ${global})`, 1));
  const step = func(
    `$step${thread}`,
    { i32: ['$bits', '$delay', '$listEnd'] },
    op(
      'global.set $time',
      op('f32.demote_f64', op('f64.mul', '(global.get $clock)', `(f64.const ${Number(plan.dt)})`)),
    ),
    awaitOthers(sub('(global.get $done)', lead)),
    when(op('i32.eqz', and('(global.get $step)', SWEEP_STEPS - 1)), ...kernels.map((k) => k.sweep?.(thread) ?? '')),
    ...kernels.map((kernel) => kernel.step(thread)),
    increment('$done'),
    others.length ? invoke('$publish', progress[thread], '(global.get $done)') : '',
    increment('$step'),
    op('global.set $clock', op('f64.add', '(global.get $clock)', '(f64.const 1)')),
    ...populations.map(({ id, ring }) =>
      op(`global.set $slot${id}`, op('i32.rem_u', add(`(global.get $slot${id})`, 1), ring.slots)),
    ),
  );
  const runBatch = [
    op('global.set $clock', op('f64.load', control.step)),
    op('global.set $step', op('i32.wrap_i64', op('i64.trunc_f64_s', '(global.get $clock)'))),
    op('global.set $firstStep', '(global.get $step)'),
    ...populations.map(({ id }) => op(`global.set $slot${id}`, load(control.slots + 4 * id))),
    set('$steps', load(control.steps)),
    repeat('$i', 0, '$steps', 1, invoke(`$step${thread}`)),
  ];
  const signature = { i32: ['$i', '$steps', '$batch'] };
  if (thread === 0) {
    const begin = others.length ? invoke('$publish', control.batches, add(load(control.batches), 1)) : '';
    return [step, func('(export "run")', signature, begin, ...runBatch, awaitOthers('(global.get $done)'))];
  }
  const serve = func(
    `(export "serve${thread}")`,
    signature,
    '(loop $batches',
    set('$batch', add('$batch', 1)),
    invoke('$await', control.batches, '$batch'),
    when(op('i32.lt_s', load(control.steps), 0), '(return)'),
    ...runBatch,
    '(br $batches))',
  );
  return [step, serve];
}

export function writeProgram(plan: StepPlan, threads: number): Program {
  const heap = new Heap();
  const control = {
    step: heap.reserve(8),
    steps: heap.reserve(4),
    slots: heap.reserve(4 * plan.populations.length),
    batches: heap.reserve(4),
  };
  const progress = Array.from({ length: threads }, () => heap.reserve(4));
  const layout = createLayout(plan, heap, threads);
  const populations = [...layout.populations.values()];
  const rules = new Map<string, LearningKernel>();
  const kernels = [
    ...plan.projections.map((projection, id) => projectionKernel(createRoute(layout, projection, id), rules)),
    ...populations.filter((cells) => cells.plan.spike).map((cells) => cellKernel(layout, cells)),
  ];
  const functions = new Set([
    ...mathFunctions(heap),
    ...cellHelpers(),
    LIST_SPIKES,
    ...(threads > 1 ? counterFunctions(heap.reserve(4)) : []),
    ...kernels.flatMap((kernel) => kernel.functions),
    ...populations.map((cells) => initFunction(layout, cells)),
    func('(export "init")', {}, ...populations.map(({ id }) => invoke(`$init${id}`))),
    ...progress.flatMap((_, thread) => threadFunctions(layout, control, kernels, progress, thread)),
  ]);
  const pages = Math.ceil(heap.bytes / PAGE_BYTES);
  const integers = ['$step', '$firstStep', '$done', '$sink', ...populations.map(({ id }) => `$slot${id}`)];
  const text = [
    '(module',
    `(import "host" "memory" (memory ${pages} ${pages} ${threads > 1 ? 'shared' : ''}))`,
    '(import "host" "maySleep" (global $maySleep i32))',
    ...integers.map((global) => `(global ${global} (mut i32) (i32.const 0))`),
    '(global $clock (mut f64) (f64.const 0))',
    '(global $time (mut f32) (f32.const 0))',
    ...functions,
    ')',
  ].join('\n');
  return { text, pages, layout, control, rules };
}
