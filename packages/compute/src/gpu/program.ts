/**
 * Gathers a plan's tasks into kernels. Tasks of one phase are independent, so they share a launch, however many
 * populations and projections there are: first all deliveries, then all updates and `onPost`. Only what has to wait
 * for an `onPost` makes a third, and only a network that is spread over many pages makes more.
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

type Phases = Record<'start' | 'deliver' | 'trace' | 'update' | 'finish', Task[]>;

const length = ([from, to]: Range) => to - from;

/** The end of the longest start of a range that passes `test`, given that the whole range does not. */
function longest([from, to]: Range, test: (start: Range) => boolean): number {
  let [passes, fails] = [from, to];
  while (fails - passes > 1) {
    const middle = Math.floor((passes + fails) / 2);
    if (test([from, middle])) passes = middle;
    else fails = middle;
  }
  return passes;
}

/** Writes work as one task, or as several if one would touch more pages than a kernel may. */
function fitter(layout: Layout, device: Device, owner: string) {
  type Write = (writer: Writer, range: Range, targets: Range) => Task;
  return function fit(write: Write, range: Range, targets: Range = [0, 1]): Task[] {
    if (length(range) === 0 || length(targets) === 0) return [];
    const attempt = (part: Range, reached: Range) => write(new Writer(layout, device), part, reached);
    const fits = ({ pages }: Task) => pages.size <= device.pagesAKernel;
    const whole = attempt(range, targets);
    if (fits(whole)) return [whole];
    const [from, to] = range;
    const end = longest(range, (part) => fits(attempt(part, targets)));
    if (end > from) return [attempt([from, end], targets), ...fit(write, [end, to], targets)];
    // Each further task reads all of the synapses again, and keeps those that reach its own targets.
    const cut = longest(targets, (reached) => fits(attempt([from, from + 1], reached)));
    if (cut > targets[0]) return [...fit(write, range, [targets[0], cut]), ...fit(write, range, [cut, targets[1]])];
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
    const roomy = groups.find(
      (group) => pagesOf([...group, task]).length <= pagesAKernel && blocksOf([...group, task]) <= MAX_BLOCKS,
    );
    if (roomy) roomy.push(task);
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
  if (passes <= 1 || passes > MAX_PASSES) return [targets];
  const edge = (pass: number) => targets[0] + Math.floor((length(targets) * pass) / passes);
  return Array.from({ length: passes }, (_, pass) => [edge(pass), edge(pass + 1)]);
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
  const delivery = (traces: boolean, all: Range) =>
    fit((writer, part, targets) => deliveryTask(writer, route, { targets, traces }, forward, part), words, all);
  if (!rule || !stored) {
    phases.deliver.push(...passesOver(held, device).flatMap((targets) => delivery(false, targets)));
    return;
  }
  if (length(held) < plan.target.size) {
    throw new BackendError(`"${plan.name}" learns, so its targets must all be in the shard`);
  }
  const { transpose, pre, post, columns } = stored;
  if (layout.memory.pages.length <= device.pagesAKernel) phases.deliver.push(...delivery(true, held));
  else {
    // A row may then be visited by several tasks, so its traces wait for all of them.
    phases.deliver.push(...delivery(false, held));
    if (pre.size > 0)
      phases.trace.push(...fit((writer, part) => deliveryTask(writer, route, { traces: true }, forward, part), words));
  }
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
  const phases: Phases = { start: [], deliver: [], trace: [], update: [], finish: [] };
  for (const route of scattered) addRoute(phases, layout, device, route, share);
  for (const cells of populations) addCells(phases, layout, device, cells, share.cells);
  const { pages } = layout.memory;
  return {
    pages,
    bytes: sum(pages.map(({ bytes }) => bytes)),
    helpers: helperFunctions(device.language),
    setup: kernelsOf('start', phases.start, device),
    step: (['deliver', 'trace', 'update', 'finish'] as const).flatMap((phase) =>
      kernelsOf(phase, phases[phase], device),
    ),
    maxBatch: layout.plan.maxBatch,
  };
}
