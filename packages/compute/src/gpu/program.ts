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
import type { Layout, Route } from './layout.ts';
import { type Range, sum } from './memory.ts';
import { helperFunctions } from './scope.ts';
import { deliveryTask, everySynapseTask, feedbackTask, readsTarget, sourceSlice } from './synapses.ts';
import { rowLengths, wordsOf } from './walk.ts';
import { MAX_BLOCKS, type Task, Writer } from './writer.ts';

const length = ([from, to]: Range) => to - from;

function halves([from, to]: Range): Range[] {
  const middle = Math.floor((from + to) / 2);
  return [
    [from, middle],
    [middle, to],
  ];
}

/** Writes work as one task, or as several if one would touch more pages than a kernel may. */
function fitter(layout: Layout, device: Device) {
  type Write = (writer: Writer, range: Range, targets: Range) => Task;
  return function fit(owner: string, write: Write, range: Range, targets: Range = [0, 1]): Task[] {
    if (length(range) === 0 || length(targets) === 0) return [];
    const attempt = (part: Range) => write(new Writer(layout, device), part, targets);
    const fits = ({ pages }: Task) => pages.size <= device.pagesAKernel;
    const whole = attempt(range);
    if (fits(whole)) return [whole];
    if (fits(attempt([range[0], range[0] + 1])))
      return halves(range).flatMap((half) => fit(owner, write, half, targets));
    // Each further task reads all of the synapses again, and keeps those that reach its own targets.
    if (length(targets) > 1) return halves(targets).flatMap((half) => fit(owner, write, range, half));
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

export function writeProgram(layout: Layout, device: Device): Program {
  const fit = fitter(layout, device);
  const populations = [...layout.populations.values()];
  const scattered = layout.routes.filter(({ plan }) => plan.wiring.storage !== 'bundled');
  const shareOf = (words: number[]) => Math.ceil(sum(words) / device.parallelism);
  const cellShare = shareOf(populations.map(({ plan }) => wordsFor(plan.size)));
  const spikeShare = shareOf(scattered.map(({ plan }) => wordsFor(plan.source.size) * plan.delays.length));
  const phases: Record<'start' | 'deliver' | 'update' | 'finish', Task[]> = {
    start: [],
    deliver: [],
    update: [],
    finish: [],
  };

  let updatePhase = phases.update;
  for (const route of scattered) {
    const { plan, stored, held } = route;
    const rule = ruleOf(plan);
    const shape = { ...lengthsOf(route), share: spikeShare };
    const words = wordsOf(sourceSlice(route));
    if (!rule || !stored) {
      phases.deliver.push(
        ...fit(plan.name, (writer, ...part) => deliveryTask(writer, route, shape, ...part), words, held),
      );
      continue;
    }
    if (length(held) < plan.target.size)
      throw new BackendError(`"${plan.name}" learns, so its targets must all be in the shard`);
    phases.deliver.push(...fit(plan.name, (writer, part) => deliveryTask(writer, route, shape, part, held), words));
    const { transpose } = stored;
    if (transpose || stored.post.size > 0) {
      const back = { ...(transpose ? rowLengths(transpose.starts) : shape), share: cellShare };
      phases.update.push(
        ...fit(plan.name, (writer, part) => feedbackTask(writer, route, rule, stored, back, part), wordsOf(held)),
      );
    }
    if (readsTarget(route, rule.onPost)) updatePhase = phases.finish;
    if (rule.onStep.length === 0) continue;
    const sweeps = fit(plan.name, (writer, part) => everySynapseTask(writer, route, rule, stored, part), [
      0,
      stored.columns.count,
    ]);
    (transpose ? phases.finish : phases.update).push(...sweeps);
  }
  for (const cells of populations) {
    const { name, size, spike } = cells.plan;
    const words: Range = [0, wordsFor(size)];
    const bundles = bundlesOf(layout.routes.filter(({ target }) => target === cells));
    if (startingStatements(cells).length > 0)
      phases.start.push(...fit(name, (writer, part) => startTask(writer, cells, part), words));
    if (!spike && bundles.length === 0) continue;
    updatePhase.push(...fit(name, (writer, part) => updateTask(writer, cells, bundles, cellShare, part), words));
  }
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
