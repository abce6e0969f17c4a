import loadWabt from 'wabt';
import { type Backend, type BackendOptions, type BatchResult, type Engine, FEATURES } from '../backend.ts';
import { checkNumber, MemoryError } from '../errors.ts';
import { coreCount, hostMemory } from '../host.ts';
import { lookUp, type StepPlan, slotOf, synapseCount, wordsFor, workOf } from '../plan.ts';
import { type Program, writeProgram } from './program.ts';
import { canShareMemory, maySleep, startWorker } from './workers.ts';

type Wabt = Awaited<ReturnType<typeof loadWabt>>;

/** All that 32-bit addresses reach, less a page so that an end address never wraps. */
const MAX_BYTES = 2 ** 32 - 65536;
/** Cell updates a step that repay a thread: several microseconds, against a fraction of one to keep in step. */
const WORK_A_THREAD = 8000;
/** Each thread reads every spike, so past this more of them gain little. */
const MAX_DEFAULT_THREADS = 8;
const MAX_THREADS = 64;

function defaultThreads(plan: StepPlan): number {
  const cells = plan.populations.reduce((sum, { size }) => sum + size, 0);
  const synapses = plan.projections.reduce((sum, projection) => sum + synapseCount(projection), 0);
  return Math.max(1, Math.min(coreCount(), MAX_DEFAULT_THREADS, Math.floor(workOf(cells, synapses) / WORK_A_THREAD)));
}

function assemble(wabt: Wabt, text: string): Promise<WebAssembly.Module> {
  const parsed = wabt.parseWat('step.wat', text, { simd: true, threads: true });
  try {
    return WebAssembly.compile(new Uint8Array(parsed.toBinary({}).buffer));
  } finally {
    parsed.destroy();
  }
}

class WasmEngine implements Engine {
  readonly device: string;
  readonly bytes: number;
  readonly #program: Program;
  readonly #runBatch: () => void;
  readonly #words: Uint32Array;
  readonly #floats: Float32Array;
  readonly #doubles: Float64Array;

  constructor(program: Program, { buffer }: WebAssembly.Memory, runBatch: () => void, device: string) {
    this.device = device;
    this.bytes = buffer.byteLength;
    this.#program = program;
    this.#runBatch = runBatch;
    this.#words = new Uint32Array(buffer);
    this.#floats = new Float32Array(buffer);
    this.#doubles = new Float64Array(buffer);
  }

  async run(step: number, steps: number): Promise<BatchResult> {
    const { layout, control } = this.#program;
    const words = this.#words;
    this.#doubles[control.step / 8] = step;
    words[control.steps / 4] = steps;
    for (const { id, ring } of layout.populations.values()) words[control.slots / 4 + id] = slotOf(step, ring.slots);
    this.#runBatch();

    const { populations } = layout.plan;
    const result: BatchResult = { spikes: populations.map(() => 0), events: 0 };
    for (const { counts, fault } of layout.threads) {
      const count = (k: number) => words[counts / 4 + 2 * k] + 2 ** 32 * words[counts / 4 + 2 * k + 1];
      result.events += count(0);
      for (let id = 0; id < populations.length; id++) result.spikes[id] += count(1 + id);
      words.fill(0, counts / 4, counts / 4 + 2 * (1 + populations.length));
      const faultStep = step + words[fault / 4] - 1;
      if (faultStep >= step && faultStep < (result.fault?.step ?? Infinity)) {
        result.fault = { population: populations[words[fault / 4 + 1]].name, step: faultStep };
      }
      words[fault / 4] = 0;
    }
    return result;
  }

  async read(owner: string, variable: string, start: number, count: number): Promise<Float32Array> {
    const rule = this.#program.rules.get(owner);
    if (rule) return rule.read(this.#floats.buffer, variable).slice(start, start + count);
    const first = this.#indexOf(owner, variable) + start;
    return this.#floats.slice(first, first + count);
  }

  write(population: string, variable: string, start: number, values: Float32Array): void {
    this.#floats.set(values, this.#indexOf(population, variable) + start);
  }

  setParam(owner: string, param: string, value: number): void {
    const { params } = this.#program.rules.get(owner) ?? lookUp(this.#program.layout.populations, owner);
    this.#floats[lookUp(params, param) / 4] = value;
  }

  async readSpikes(population: string, step: number, steps: number): Promise<Uint32Array> {
    const { words, slot } = this.#ring(population);
    const bits = new Uint32Array(words * steps);
    for (let i = 0; i < steps; i++) bits.set(slot(step + i), i * words);
    return bits;
  }

  writeSpikes(population: string, step: number, bits: Uint32Array): void {
    const { words, slot } = this.#ring(population);
    for (let i = 0; i * words < bits.length; i++) slot(step + i).set(bits.subarray(i * words, (i + 1) * words));
  }

  dispose(): void {
    const { control, layout } = this.#program;
    if (layout.threads.length === 1) return;
    const integers = new Int32Array(this.#words.buffer);
    Atomics.store(integers, control.steps / 4, -1);
    Atomics.add(integers, control.batches / 4, 1);
    Atomics.notify(integers, control.batches / 4);
  }

  #indexOf(population: string, variable: string): number {
    return lookUp(lookUp(this.#program.layout.populations, population).variables, variable) / 4;
  }

  #ring(population: string) {
    const { plan, ring } = lookUp(this.#program.layout.populations, population);
    const words = wordsFor(plan.size);
    const slot = (step: number) => {
      const first = (ring.address + slotOf(step, ring.slots) * ring.slotBytes) / 4;
      return this.#words.subarray(first, first + words);
    };
    return { words, slot };
  }
}

async function compile(wabt: Wabt, plan: StepPlan, wanted: number, capacity: number): Promise<Engine> {
  const threads = canShareMemory() ? wanted : 1;
  const program = writeProgram(plan, threads);
  const { heap } = program.layout;
  if (heap.bytes > capacity) throw new MemoryError('the wasm backend', heap.bytes, capacity);
  const module = await assemble(wabt, program.text);
  const memory = new WebAssembly.Memory({ initial: program.pages, maximum: program.pages, shared: threads > 1 });
  const { exports } = await WebAssembly.instantiate(module, { host: { memory, maySleep: Number(maySleep()) } });
  const { init, run } = exports as Record<string, () => void>;

  const device =
    threads < wanted
      ? '1 thread, as the page is not cross-origin isolated'
      : `${threads} thread${threads > 1 ? 's' : ''}`;
  const engine = new WasmEngine(program, memory, run, device);
  const workers = Array.from({ length: threads - 1 }, (_, i) => startWorker({ module, memory, thread: i + 1 }));
  try {
    heap.fill(memory.buffer);
    init();
    await Promise.all(workers);
  } catch (error) {
    engine.dispose();
    throw error;
  }
  return engine;
}

export async function open({ threads }: BackendOptions): Promise<Backend> {
  if (threads !== undefined) checkNumber('threads', threads, { integer: true, min: 1, max: MAX_THREADS });
  const wabt = await loadWabt();
  const capacity = Math.min(MAX_BYTES, hostMemory());
  return {
    name: 'wasm',
    features: FEATURES,
    accelerated: false,
    capacity,
    compile: (plan) => compile(wabt, plan, threads ?? defaultThreads(plan), capacity),
  };
}
