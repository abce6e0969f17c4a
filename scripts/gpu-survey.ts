/** Runs inside the kit that gpu-host.sh makes. Each measurement is a process of its own, so one failure spoils no other. */
import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { type BackendName, checkNumber, openBackend, unknownName } from '@brain/compute';
import { CASES, type Outcome, runCase, STRESS_CASES } from '@brain/compute/conformance';
import type { Measurement } from '../apps/brain/src/cli/bench/measure.ts';

/** A line of the table. `met` is left out where there is no goal. */
interface Row {
  figure: string;
  goal?: string;
  met?: boolean;
}

const PRODUCTS = [
  [1e6, 1000],
  [4e6, 100],
  [20e6, 30],
];
/** Each share of active cells, and how many times faster than the peer `cuda` is meant to be at it. */
const LEADS = [
  [0.1, 6],
  [0.01, 30],
];
const PARTS = ['conformance', 'agreement', 'cuba', 'propagate', 'brain', 'microcircuit'] as const;

const USAGE = `Runs the conformance suite and the benchmarks, and prints a Markdown table.

  --backends A,B     default: cuda,webgpu
  --only A,B         any of ${PARTS.join(', ')}
  --peer COMMAND     times one product, given --neurons, --fan-out and --activity, and prints JSON with run_seconds
  --scale SHARE      shrinks the networks for a trial, in which no goal is judged
  --timeout SECONDS  for each measurement; default: 900`;

function readOptions() {
  const text = (fallback: string) => ({ type: 'string', default: fallback }) as const;
  const { values } = parseArgs({
    options: {
      backends: text('cuda,webgpu'),
      only: text(PARTS.join()),
      peer: text(''),
      scale: text('1'),
      timeout: text('900'),
      'cases-of': text(''),
      help: { type: 'boolean' },
    },
  });
  const only = values.only.split(',');
  for (const part of only) if (!PARTS.some((known) => known === part)) throw unknownName('--only', part, PARTS);
  const scale = checkNumber('--scale', Number(values.scale), { above: 0 });
  return {
    ...values,
    only,
    scale,
    timeout: checkNumber('--timeout', Number(values.timeout), { above: 0, integer: true }),
  };
}

// The parent takes a failed child's last line as its reason.
process.on('uncaughtException', ({ message }) => {
  console.error(message);
  process.exit(1);
});

const options = readOptions();
const backends = options.backends.split(',');
const isFullSize = options.scale === 1;
const scaled = (size: number, least: number) => Math.max(least, Math.round(size * options.scale));
const limits = { encoding: 'utf8', timeout: 1000 * options.timeout, maxBuffer: 2 ** 26 } as const;
const milliseconds = (seconds: number) => `${Number((1000 * seconds).toPrecision(3))} ms`;

function parsed<Result>({ status, signal, error, stdout, stderr }: SpawnSyncReturns<string>): Result {
  if (status !== 0) throw new Error(error?.message ?? signal ?? (stderr.trim().split('\n').at(-1) || `exit ${status}`));
  return JSON.parse(stdout.slice(stdout.search(/^[[{]/m)));
}

const node = <Result>(script: string, ...args: (string | number)[]) =>
  parsed<Result>(
    spawnSync(process.execPath, [fileURLToPath(new URL(script, import.meta.url)), ...args.map(String)], limits),
  );

const bench = (name: string, backend: string, neurons: number, ...args: (string | number)[]) =>
  node<Measurement>('cli.js', 'bench', name, '--backend', backend, '--neurons', neurons, '--json', ...args);

const table = ['| Measurement | Backend | Result | Goal | |', '| --- | --- | --- | --- | --- |'];

function report(label: string, backend: string, measure: () => Row): void {
  let cells: string[];
  try {
    const { figure, goal = '', met } = measure();
    cells = [figure, goal, met === undefined ? '' : met ? 'met' : 'missed'];
  } catch (error) {
    cells = [(error as Error).message, '', 'failed'];
    process.exitCode = 1;
  }
  table.push(`| ${[label, backend, ...cells].map((cell) => cell.replace(/[|\s]+/g, ' ')).join(' | ')} |`);
  console.error(table.at(-1));
}

const judged = (goal: string, met: boolean | undefined) => (isFullSize ? { goal, met } : {});

function conformance(backend: string): Row {
  const outcomes = node<Outcome[]>('survey.js', '--cases-of', backend);
  const failed = outcomes.filter(({ status }) => status === 'failed');
  if (failed.length > 0) throw new Error(`${failed.length} failed, first "${failed[0].name}": ${failed[0].message}`);
  return { figure: `${outcomes.filter(({ status }) => status === 'passed').length} of ${outcomes.length} cases pass` };
}

/** The cases are small, so this is what shows that a card's widest tiles are right. */
function agreement(backend: string): Row {
  const run = (own: string) => bench('propagate', own, scaled(10e6, 2000), '--fan-out', 4, '--steps', 10);
  const [ours, expected] = [run(backend), run('wasm')];
  if (ours.synapticEvents !== expected.synapticEvents || ours.meanRateHz !== expected.meanRateHz) {
    throw new Error(`${ours.synapticEvents} events a step, and wasm has ${expected.synapticEvents}`);
  }
  return { figure: `${ours.synapticEvents} events a step, as on wasm; on ${ours.device}` };
}

function cuba(backend: string): Row {
  const { runSeconds, meanRateHz } = bench('cuba', backend, 4000, '--steps', scaled(10_000, 100));
  const figure = `${milliseconds(runSeconds)}, ${meanRateHz.toFixed(2)} Hz`;
  return { figure, ...judged('5 to 6.5 Hz', meanRateHz >= 5 && meanRateHz <= 6.5) };
}

function propagate(size: number, fanOut: number, activity: number, lead: number): void {
  const neurons = scaled(size, fanOut);
  const shape = ['--fan-out', fanOut, '--activity', activity];
  const label = `propagate ${neurons.toLocaleString('en')} × ${fanOut}, ${100 * activity}% active`;
  const seconds = new Map<string, number>();
  if (options.peer) {
    report(label, 'peer', () => {
      const command = [options.peer, '--neurons', neurons, ...shape].join(' ');
      const { run_seconds: time } = parsed<{ run_seconds?: number }>(spawnSync(command, { ...limits, shell: true }));
      if (typeof time !== 'number') throw new Error('the peer printed no run_seconds');
      seconds.set('peer', time);
      return { figure: milliseconds(time) };
    });
  }
  for (const backend of backends) {
    report(label, backend, () => {
      const { runSeconds, synapticEvents } = bench('propagate', backend, neurons, ...shape, '--steps', scaled(200, 10));
      seconds.set(backend, runSeconds);
      const [peer, cuda] = [seconds.get('peer'), seconds.get('cuda')];
      const rate = `${(synapticEvents / runSeconds / 1e9).toPrecision(3)} billion events/s`;
      const figure = `${milliseconds(runSeconds)}, ${rate}${peer ? `, ${(peer / runSeconds).toPrecision(2)}× the peer` : ''}`;
      if (backend === 'cuda')
        return { figure, ...judged(`${lead}× the peer`, peer ? peer / runSeconds >= lead : undefined) };
      return { figure, ...(backend === 'webgpu' && cuda ? judged('within 2× of cuda', runSeconds <= 2 * cuda) : {}) };
    });
  }
}

function brain(backend: string, size: number): Row {
  const { runSeconds, steps, deviceBytes, neurons } = bench('brain', backend, scaled(size, 20_000));
  const figure = `${milliseconds(runSeconds)} for ${steps} steps, ${(deviceBytes / neurons).toFixed(2)} bytes a neuron`;
  const isTimed = backend === 'cuda' && size < 1e9;
  return { figure, ...(isTimed ? judged('300 ms, 10 bytes', runSeconds <= 0.3 && deviceBytes <= 10 * neurons) : {}) };
}

function microcircuit(backend: string): Row {
  const { runSeconds, steps, populations } = bench(
    'microcircuit',
    backend,
    scaled(77_169, 400),
    '--steps',
    scaled(10_000, 100),
  );
  const perSecond = (runSeconds * 10_000) / steps;
  const rates = populations.map(({ name, rateHz }) => `${name} ${rateHz.toFixed(2)}`).join(', ');
  const figure = `${perSecond.toPrecision(3)} s a simulated second; ${rates} Hz`;
  return { figure, ...(backend === 'cuda' ? judged('0.27 s', perSecond <= 0.27) : {}) };
}

const forEach = (label: string, measure: (backend: string) => Row) => {
  for (const backend of backends) report(label, backend, () => measure(backend));
};
const cells = (size: number, least: number) => `${scaled(size, least).toLocaleString('en')} cells`;

const SURVEY: Record<(typeof PARTS)[number], () => void> = {
  conformance: () => forEach('conformance', conformance),
  agreement: () => forEach(`agreement, ${cells(10e6, 2000)}`, agreement),
  cuba: () => forEach('cuba', cuba),
  propagate() {
    for (const [size, fanOut] of PRODUCTS)
      for (const [activity, lead] of LEADS) propagate(size, fanOut, activity, lead);
  },
  brain() {
    for (const size of [460e6, 4e9]) forEach(`brain, ${cells(size, 20_000)}`, (backend) => brain(backend, size));
  },
  microcircuit: () => forEach(`microcircuit, ${cells(77_169, 400)}`, microcircuit),
};

if (options.help) console.log(USAGE);
else if (options['cases-of']) {
  const backend = await openBackend(options['cases-of'] as BackendName);
  const outcomes: Outcome[] = [];
  const further = ['cuda', 'webgpu'].includes(backend.name) ? STRESS_CASES : [];
  for (const testCase of [...CASES, ...further]) outcomes.push(await runCase(testCase, backend));
  console.log(JSON.stringify(outcomes));
} else {
  for (const part of PARTS) if (options.only.includes(part)) SURVEY[part]();
  console.log(table.join('\n'));
}
