/**
 * Gathers a plan's tasks into kernels. Tasks of one phase are independent, so they share a launch, however many
 * populations and projections there are: first all deliveries, then all updates and `onPost`. Only what has to wait
 * for an `onPost` makes a third.
 */
import { BackendError } from '../errors.ts';
import { ruleOf, wordsFor } from '../plan.ts';
import { bundlesOf } from './bundles.ts';
import { startingStatements, startTask, updateTask } from './cells.ts';
import { type Device, type Kernel, type Program, u32 } from './device.ts';
import type { Cells, Layout, Route } from './layout.ts';
import { pageRanges, type Range, sum } from './memory.ts';
import { helperFunctions } from './scope.ts';
import { deliveryTask, everySynapseTask, feedbackTask, readsTarget, sourceSlice } from './synapses.ts';
import { rowLengths, wordsOf } from './walk.ts';
import { MAX_BLOCKS, type Task, Writer } from './writer.ts';

/** The share of the cache that sums can count on, with synapses streaming through it. */
const CACHE_SHARE = 0.4;
/** Past this many passes over the rows, reading them again costs more than adding in main memory. */
const MAX_PASSES = 8;

type Phases = Record<'start' | 'deliver' | 'update' | 'finish', Task[]>;

const length = ([from, to]: Range) => to - from;

function divide([from, to]: Range, parts: number): Range[] {
  const edge = (i: number) => from + Math.floor(((to - from) * i) / parts);
  return Array.from({ length: parts }, (_, i) => [edge(i), edge(i + 1)]);
}

/** Writes work as one task, or as several if one would touch more pages than a kernel may. */
function fitter(layout: Layout, device: Device, owner: string) {
  type Write = (writer: Writer, range: Range, targets: Range) => Task;
  return function fit(write: Write, range: Range, targets: Range = [0, 1]): Task[] {
    if (length(range) === 0 || length(targets) === 0) return [];
    const attempt = (part: Range) => write(new Writer(layout, device), part, targets);
    const fits = ({ pages }: Task) => pages.size <= device.pagesAKernel;
    const whole = attempt(range);
    if (fits(whole)) return [whole];
    if (fits(attempt([range[0], range[0] + 1]))) return divide(range, 2).flatMap((half) => fit(write, half, targets));
    // Each further task reads all of the synapses again, and keeps those that reach its own targets.
    if (length(targets) > 1) return divide(targets, 2).flatMap((half) => fit(write, range, half));
    throw new BackendError(
      `"${owner}" needs more than ${device.pagesAKernel} bindings of ${device.pageBytes} bytes at once on ` +
        `${device.name}; divide it into smaller parts, or use the 'cuda' or 'wasm' backend`,
    );
  };
}

/** Finds a block's task by bisection. */
function dispatch(tasks: readonly Task[], first: number): string {
  if (tasks.length === 1) return `let share = block - ${u32(first)};\n${tasks[0].body}`;
  const left = tasks.slice(0, tasks.length >> 1);
  const middle = first + sum(left.map(({ blocks }) => blocks));
  return `if (block < ${u32(middle)}) {\n${dispatch(left, first)}\n} else {\n${dispatch(tasks.slice(left.length), middle)}\n}`;
}

function kernelsOf(name: string, tasks: readonly Task[], { pagesAKernel }: Device): Kernel[] {
  const pagesOf = (group: readonly Task[]) => [...new Set(group.flatMap(({ pages }) => [...pages]))];
  const blocksOf = (group: readonly Task[]) => sum(group.map(({ blocks }) => blocks));
  const groups: Task[][] = [];
  for (const task of tasks) {
    const last = groups.at(-1);
    if (last && pagesOf([...last, task]).length <= pagesAKernel && blocksOf([...last, task]) <= MAX_BLOCKS)
      last.push(task);
    else groups.push([task]);
  }
  return groups.map((group, i) => ({
    name: `${name}${i}`,
    blocks: blocksOf(group),
    pages: pagesOf(group).sort((a, b) => a - b),
    scratchWords: Math.max(...group.map(({ scratchWords }) => scratchWords)),
    body: dispatch(group, 0),
  }));
}

function lengthsOf({ plan: { wiring } }: Route) {
  if (wiring.storage === 'stored') return rowLengths(wiring.offsets);
  const fanOut = wiring.storage === 'procedural' ? wiring.fanOut : 0;
  return { meanLength: fanOut, typicalLength: fanOut };
}

/** Sums that outgrow the cache are filled a part at a time, since an addition that misses it is several times slower. */
function passesOver(targets: Range, { cacheBytes }: Device): Range[] {
  const passes = Math.ceil((4 * length(targets)) / (CACHE_SHARE * cacheBytes));
  return passes > 1 && passes <= MAX_PASSES ? divide(targets, passes) : [targets];
}

/** Each `share` is the number of spike words that would give every block one tile. */
function addRoute(
  phases: Phases,
  layout: Layout,
  device: Device,
  route: Route,
  share: Record<'sources' | 'cells', number>,
) {
  const { plan, stored, held } = route;
  const fit = fitter(layout, device, plan.name);
  const rule = ruleOf(plan);
  const forward = { ...lengthsOf(route), share: share.sources };
  const words = wordsOf(sourceSlice(route));
  if (!rule || !stored) {
    for (const targets of passesOver(held, device)) {
      phases.deliver.push(...fit((writer, ...part) => deliveryTask(writer, route, forward, ...part), words, targets));
    }
    return;
  }
  if (length(held) < plan.target.size) {
    throw new BackendError(`"${plan.name}" learns, so its targets must all be in the shard`);
  }
  phases.deliver.push(...fit((writer, part) => deliveryTask(writer, route, forward, part, held), words));
  const { transpose, post, columns } = stored;
  const back = { ...(transpose ? rowLengths(transpose.starts) : forward), share: share.cells };
  const feedback = (traces: boolean, synapses?: Range) =>
    fit((writer, part) => feedbackTask(writer, route, { rule, stored, synapses, traces }, back, part), wordsOf(held));
  const parts = transpose ? pageRanges(columns) : [];
  if (parts.length > 1) {
    // A target's synapses lie in every page, so each page gets a task, and the traces wait for all of them.
    phases.update.push(...parts.flatMap((synapses) => feedback(false, synapses)));
    if (post.size > 0) phases.finish.push(...feedback(true));
  } else if (parts.length > 0 || post.size > 0) phases.update.push(...feedback(true, parts[0]));
  if (rule.onStep.length > 0) {
    const tasks = fit((writer, part) => everySynapseTask(writer, route, rule, stored, part), [0, columns.count]);
    phases[transpose ? 'finish' : 'update'].push(...tasks);
  }
}

function addCells(phases: Phases, layout: Layout, device: Device, cells: Cells, share: number) {
  const { name, size, spike } = cells.plan;
  const fit = fitter(layout, device, name);
  const words: Range = [0, wordsFor(size)];
  const incoming = layout.routes.filter(({ target }) => target === cells);
  const bundles = bundlesOf(incoming);
  if (startingStatements(cells).length > 0) {
    phases.start.push(...fit((writer, part) => startTask(writer, cells, part), words));
  }
  if (!spike && bundles.length === 0) return;
  const mustWait = incoming.some((route) => readsTarget(route, ruleOf(route.plan)?.onPost ?? []));
  const tasks = fit((writer, part) => updateTask(writer, cells, bundles, share, part), words);
  phases[mustWait ? 'finish' : 'update'].push(...tasks);
}

export function writeProgram(layout: Layout, device: Device): Program {
  const populations = [...layout.populations.values()];
  const scattered = layout.routes.filter(({ plan }) => plan.wiring.storage !== 'bundled');
  const shareOf = (words: number[]) => Math.ceil(sum(words) / device.parallelism);
  const share = {
    cells: shareOf(populations.map(({ plan }) => wordsFor(plan.size))),
    sources: shareOf(scattered.map(({ plan }) => wordsFor(plan.source.size) * plan.delays.length)),
  };
  const phases: Phases = { start: [], deliver: [], update: [], finish: [] };
  for (const route of scattered) addRoute(phases, layout, device, route, share);
  for (const cells of populations) addCells(phases, layout, device, cells, share.cells);
  const { pages } = layout.memory;
  return {
    pages,
    bytes: sum(pages.map(({ bytes }) => bytes)),
    helpers: helperFunctions(device.language),
    setup: kernelsOf('start', phases.start, device),
    step: (['deliver', 'update', 'finish'] as const).flatMap((phase) => kernelsOf(phase, phases[phase], device)),
    maxBatch: layout.plan.maxBatch,
  };
}
