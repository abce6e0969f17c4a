/** The tasks that start cells, and that take their input, update, test, reset and pack them in one pass. */
import { BackendError } from '../errors.ts';
import { assign, call, convert, name, namesWritten, number } from '../tree.ts';
import { type Bundle, gather, type PlaneAt, received } from './bundles.ts';
import { BLOCK, lines, u32 } from './device.ts';
import { type Cells, COUNTERS } from './layout.ts';
import { type Range, roundUp, sum } from './memory.ts';
import { namesUsed, Scope } from './scope.ts';
import { FIRST_SCRATCH, type Index, MAX_SCRATCH, type Task, type Writer } from './writer.ts';

const FIRED = 'spike.fired';

const cellIndex = ({ plan }: Cells, [from, to]: Range) =>
  ({ code: 'cell', within: [32 * from, Math.min(plan.size, 32 * to)] }) satisfies Index;

const cellScope = (writer: Writer, cells: Cells) => new Scope(writer, cells, `cell + ${u32(cells.plan.firstCell)}`);

/** Pages start as zeros, so only other values have to be set. */
export const startingStatements = ({ plan }: Cells) => [
  ...plan.variables.flatMap((v) =>
    typeof v.initial === 'number' && v.initial ? [assign(v.name, number(v.initial))] : [],
  ),
  ...plan.init,
];

/** Runs `body` on each element of a range, which it sees as `name`. */
export function denseTask(writer: Writer, element: string, [from, to]: Range, body: string): Task {
  const code = `let ${element} = ${u32(from)} + tile * ${u32(BLOCK)} + thread;\nif (${element} < ${u32(to)}) {\n${body}\n}`;
  return writer.finish(Math.ceil((to - from) / BLOCK), 0, code);
}

export function startTask(writer: Writer, cells: Cells, words: Range): Task {
  const statements = startingStatements(cells);
  const index = cellIndex(cells, words);
  const scope = cellScope(writer, cells);
  const body = lines(
    scope.load(cells.variables, index, namesUsed(statements)),
    scope.run(statements),
    scope.store(cells.variables, index, namesWritten(statements)),
  );
  return denseTask(writer, 'cell', index.within, body);
}

/** One cell's step, which sets `fired`. */
function stepCell(writer: Writer, cells: Cells, index: Index, bundles: readonly Bundle[], planeAt: PlaneAt): string {
  const { plan, variables } = cells;
  if (!plan.spike) return '';
  const { language } = writer;
  const scope = cellScope(writer, cells);
  const update = [
    ...plan.inputs.map(({ variable, scale }) =>
      assign(variable, call('add', name(variable), call('mul', name(`sum.${variable}`), 1 / scale))),
    ),
    ...plan.update,
    assign(FIRED, convert(plan.spike, 'number')),
  ];
  const changed = namesWritten(update);
  const clears: string[] = [];
  const arrivals = plan.inputs.map(({ variable }, i) => {
    const column = cells.sums.get(variable);
    const own = bundles.filter(({ route }) => route.plan.input === variable);
    const parts = [`sum${i}`, ...own.map((bundle) => received(writer, bundle, planeAt))];
    if (column) clears.push(`if (sum${i} != 0u) { ${writer.store(column, index, '0u')} }`);
    return lines(
      `let sum${i} = ${column ? writer.load(column, index) : '0u'};`,
      scope.declare(`sum.${variable}`, `f32(i32(${parts.join(' + ')}))`),
    );
  });
  const loads = lines(
    scope.load(variables, index, new Set([...namesUsed(update), ...plan.watch])),
    ...plan.variables.filter(({ transient }) => transient).map((variable) => scope.declare(variable.name)),
  );
  const [updating, resetting] = [scope.inner(), scope.inner()];
  const stepsLeft = `${u32(writer.layout.plan.maxBatch)} - tick`;
  const faulty = plan.watch.map((variable) => `isNan(${scope.print(name(variable))})`).join(' || ');
  return lines(
    loads,
    ...arrivals,
    ...clears,
    updating.run(update),
    faulty && `if (${faulty}) { ${language.atomicMax(writer.counter(cells.counters + COUNTERS.fault), stepsLeft)}; }`,
    `fired = ${updating.print(name(FIRED))} != 0.0f;`,
    'if (fired) {',
    resetting.load(variables, index, namesUsed(plan.reset)),
    resetting.run(plan.reset),
    resetting.store(variables, index, new Set([...namesWritten(plan.reset)].filter((own) => !changed.has(own)))),
    '}',
    scope.store(variables, index, changed),
  );
}

/** `share` is how many words a block should take if the device is to be kept just busy. */
export function updateTask(
  writer: Writer,
  cells: Cells,
  bundles: readonly Bundle[],
  share: number,
  words: Range,
): Task {
  const { scratch, barrier, store } = writer.language;
  const [from, to] = words;
  const planes = sum(bundles.map((bundle) => bundle.planes.length));
  const room = Math.floor((MAX_SCRATCH - FIRST_SCRATCH) / (1 + planes));
  if (room === 0) throw new BackendError(`"${cells.plan.name}" has too many bundled projections for a GPU; use 'wasm'`);
  const width = Math.min(BLOCK, room, roundUp(share, BLOCK / 32));
  const spikesAt = (word: string) => `${u32(FIRST_SCRATCH)} + ${word}`;
  const planeAt: PlaneAt = (plane, word) => `${u32(FIRST_SCRATCH + (1 + plane) * width)} + ${word}`;
  const index = cellIndex(cells, words);
  const body = lines(
    `let firstWord = ${u32(from)} + tile * ${u32(width)};
    let word = firstWord + thread;
    if (thread < ${u32(width)}) {`,
    scratch.store(spikesAt('thread'), '0u'),
    ...bundles.map((bundle) => gather(writer, bundle, to, planeAt)),
    '}',
    barrier,
    `for (var spot = thread; spot < ${u32(32 * width)}; spot += ${u32(BLOCK)}) {
      let cell = firstWord * 32u + spot;
      var fired = false;
      if (cell < ${u32(index.within[1])}) {\n${stepCell(writer, cells, index, bundles, planeAt)}\n}
      ${scratch.vote(spikesAt('(spot >> 5u)'), 'fired')}
    }`,
    barrier,
    cells.plan.spike !== null &&
      `if (thread < ${u32(width)} && word < ${u32(to)}) {
        let bits = ${scratch.load(spikesAt('thread'))};
        ${store(writer.spikes(cells, 0, { code: 'word', within: words }), 'bits')}
        ${writer.tally(cells, 'spikes', 'countOneBits(bits)')}
      }`,
  );
  return writer.finish(Math.ceil((to - from) / width), (1 + planes) * width, body);
}
