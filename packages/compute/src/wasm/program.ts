/** Puts the kernels and the schedule together as one module. */
import type { StepPlan } from '../plan.ts';
import { createRoute, LIST_SPIKES, type Route } from './arrivals.ts';
import { cellHelpers, cellKernel, initFunction } from './cells.ts';
import { Heap } from './heap.ts';
import { type InputKernel, inputKernel, logKey } from './inputs.ts';
import { createLayout, type Kernel, type Layout } from './layout.ts';
import { type LearningKernel, learningKernel } from './learning.ts';
import { mathFunctions } from './math.ts';
import { type Control, placeControl, scheduleFunctions } from './schedule.ts';
import { bundledKernel, proceduralKernel } from './seeded.ts';
import { storedKernel } from './stored.ts';
import { func, invoke, op, repeat } from './wat.ts';

const PAGE_BYTES = 65536;
/** V8 optimises a function, in the background, once it has run a few thousand times. */
const WARMING_CALLS = 20_000;

export interface Program {
  text: string;
  pages: number;
  layout: Layout;
  control: Control;
  rules: Map<string, LearningKernel>;
}

function projectionKernel(route: Route, inputs: InputKernel, rules: Map<string, LearningKernel>): Kernel {
  const { name, wiring, input } = route.projection;
  if (wiring.storage === 'procedural') return proceduralKernel(route, wiring);
  if (wiring.storage === 'bundled') return bundledKernel(route, wiring);
  if (!wiring.rule) return storedKernel(route, wiring, inputs.logs.get(logKey(route.receivers, input)));
  const kernel = learningKernel(route, wiring, wiring.rule);
  rules.set(name, kernel);
  return kernel;
}

/** Calls each function that loops over ranges, on empty ones, so that the first steps already run optimised code. */
function warmFunction(kernels: string[]): string {
  const calls = kernels.map((text) => {
    const [, name, signature] = /^\(func (\S+)(.*)/.exec(text) ?? [];
    const zeros = [...signature.matchAll(/\(param \S+ (\w+)\)/g)].map(([, type]) => `(${type}.const 0)`);
    return signature.includes('(result') ? op('drop', invoke(name, ...zeros)) : invoke(name, ...zeros);
  });
  return func('(export "warm")', { i32: ['$i'] }, repeat('$i', 0, WARMING_CALLS, 1, ...calls));
}

export function writeProgram(plan: StepPlan, threads: number): Program {
  const heap = new Heap();
  const layout = createLayout(plan, heap, threads);
  const control = placeControl(layout);
  const populations = [...layout.populations.values()];
  const rules = new Map<string, LearningKernel>();
  const inputs = inputKernel(layout);
  const kernels = [
    ...plan.projections.map((projection, id) => projectionKernel(createRoute(layout, projection, id), inputs, rules)),
    inputs,
    ...populations.flatMap((cells) => (cells.plan.spike ? cellKernel(layout, cells, cells.plan.spike) : [])),
  ];
  const hot = [...new Set([LIST_SPIKES, ...cellHelpers(), ...kernels.flatMap((kernel) => kernel.functions)])];
  const functions = [
    ...mathFunctions(heap),
    ...hot,
    warmFunction(hot),
    ...populations.map((cells) => initFunction(layout, cells)),
    func('(export "init")', {}, ...populations.map(({ id }) => invoke(`$init${id}`))),
    ...scheduleFunctions(layout, control, kernels),
  ];
  const pages = Math.ceil(heap.bytes / PAGE_BYTES);
  const integers = ['$step', '$firstStep', '$done', '$sink', ...populations.map(({ id }) => `$slot${id}`)];
  const text = [
    '(module',
    `(import "host" "memory" (memory ${pages} ${pages} ${threads > 1 ? 'shared' : ''}))`,
    '(import "host" "maySleep" (global $maySleep i32))',
    '(import "host" "now" (func $now (result f64)))',
    ...integers.map((global) => `(global ${global} (mut i32) (i32.const 0))`),
    '(global $clock (mut f64) (f64.const 0))',
    '(global $waited (mut f64) (f64.const 0))',
    '(global $time (mut f32) (f32.const 0))',
    ...functions,
    ')',
  ].join('\n');
  return { text, pages, layout, control, rules };
}
