import { type Backend, type BackendOptions, type BatchResult, type Engine, FEATURES } from '../backend.ts';
import { checkNumber, MemoryError } from '../errors.ts';
import { coreCount, hostMemory } from '../host.ts';
import { lookUp, type StepPlan, slotOf, synapseCount, wordsFor, workOf } from '../plan.ts';
import { assemble } from './assemble.ts';
import { Pacer } from './pacer.ts';
import { type Program, writeProgram } from './program.ts';
import { canShareMemory, maySleep, startWorker } from './workers.ts';

type Exports = Record<'warm' | 'init' | 'alone', () => undefined> & { together(): number };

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

class WasmEngine implements Engine {
  readonly device: string;
  readonly bytes: number;
  readonly #program: Program;
  readonly #exports: Exports;
  readonly #pacer: Pacer;
  readonly #words: Uint32Array;
  readonly #floats: Float32Array;
  readonly #doubles: Float64Array;

  constructor(program: Program, { buffer }: WebAssembly.Memory, exports: Exports, device: string) {
    this.device = device;
    this.bytes = buffer.byteLength;
    this.#program = program;
    this.#exports = exports;
    this.#pacer = new Pacer(program.layout.threads.length);
    this.#words = new Uint32Array(buffer);
    this.#floats = new Float32Array(buffer);
    this.#doubles = new Float64Array(buffer);
  }

  async run(first: number, steps: number): Promise<BatchResult> {
    const result: BatchResult = { spikes: this.#program.layout.plan.populations.map(() => 0), events: 0 };
    for (let done = 0; done < steps; ) {
      const stretch = Math.min(steps - done, this.#pacer.patience);
      this.#runStretch(first + done, stretch, result);
      done += stretch;
    }
    return result;
  }

  #runStretch(step: number, steps: number, result: BatchResult): void {
    const { layout, control } = this.#program;
    const words = this.#words;
    this.#doubles[control.step / 8] = step;
    words[control.steps / 4] = steps;
    for (const { id, ring } of layout.populations.values()) words[control.slots / 4 + id] = slotOf(step, ring.slots);
    const start = performance.now();
    const waitedMs = this.#pacer.alone ? this.#exports.alone() : this.#exports.together();
    this.#pacer.observe(steps, performance.now() - start, waitedMs ?? 0);

    const { populations } = layout.plan;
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
  }

  async read(owner: string, variable: string, start: number, count: number): Promise<Float32Array> {
    const rule = this.#program.rules.get(owner);
    if (rule) return rule.read(this.#floats.buffer, variable).slice(start, start + count);
    return new Float32Array(this.#values(owner, variable).subarray(start, start + count));
  }

  write(population: string, variable: string, start: number, values: Float32Array): void {
    this.#values(population, variable).set(values, start);
  }

  writeSynapses(projection: string, variable: string, values: Float32Array): void {
    lookUp(this.#program.rules, projection).write(this.#floats.buffer, variable, values);
  }

  setParam(owner: string, param: string, value: number): void {
    const { params } = this.#program.rules.get(owner) ?? lookUp(this.#program.layout.populations, owner);
    this.#floats[lookUp(params, param) / 4] = value;
  }

  async readSpikes(population: string, step: number, steps: number): Promise<Uint32Array> {
    const { plan, ring } = lookUp(this.#program.layout.populations, population);
    const [words, stride] = [wordsFor(plan.size), ring.slotBytes / 4];
    const slots = this.#words.subarray(ring.address / 4, ring.address / 4 + ring.slots * stride);
    const bits = new Uint32Array(stride * steps);
    const first = slotOf(step, ring.slots) * stride;
    const untilEnd = slots.subarray(first, first + bits.length);
    bits.set(untilEnd);
    bits.set(slots.subarray(0, bits.length - untilEnd.length), untilEnd.length);
    for (let i = 1; words < stride && i < steps; i++) bits.copyWithin(i * words, i * stride, i * stride + words);
    return bits.subarray(0, words * steps);
  }

  writeSpikes(population: string, step: number, bits: Uint32Array): void {
    const { plan, ring } = lookUp(this.#program.layout.populations, population);
    const words = wordsFor(plan.size);
    for (let i = 0; i * words < bits.length; i++) {
      const slot = ring.address + slotOf(step + i, ring.slots) * ring.slotBytes;
      this.#words.set(bits.subarray(i * words, (i + 1) * words), slot / 4);
    }
  }

  dispose(): void {
    const { control, layout } = this.#program;
    if (layout.threads.length === 1) return;
    const integers = new Int32Array(this.#words.buffer);
    Atomics.store(integers, control.steps / 4, -1);
    Atomics.add(integers, control.batches / 4, 1);
    Atomics.notify(integers, control.batches / 4);
  }

  #values(population: string, variable: string): Float32Array | Uint8Array {
    const { plan, variables, small } = lookUp(this.#program.layout.populations, population);
    const type = small.has(variable) ? Uint8Array : Float32Array;
    return new type(this.#words.buffer as ArrayBuffer, lookUp(variables, variable), plan.size);
  }
}

async function compile(plan: StepPlan, wanted: number, capacity: number): Promise<Engine> {
  const threads = canShareMemory() ? wanted : 1;
  const program = writeProgram(plan, threads);
  const { heap } = program.layout;
  if (heap.bytes > capacity) throw new MemoryError('the wasm backend', heap.bytes, capacity);
  const module = await assemble(program.text);
  const memory = new WebAssembly.Memory({ initial: program.pages, maximum: program.pages, shared: threads > 1 });
  const host = { memory, maySleep: Number(maySleep()), now: () => performance.now() };
  const exports = (await WebAssembly.instantiate(module, { host })).exports as Exports;
  exports.warm();

  const device =
    threads < wanted
      ? '1 thread, as the page is not cross-origin isolated'
      : `${threads} thread${threads > 1 ? 's' : ''}`;
  const engine = new WasmEngine(program, memory, exports, device);
  const workers = Array.from({ length: threads - 1 }, (_, i) => startWorker({ module, memory, thread: i + 1 }));
  try {
    heap.fill(memory.buffer);
    exports.init();
    await Promise.all(workers);
  } catch (error) {
    engine.dispose();
    throw error;
  }
  return engine;
}

export async function open({ threads }: BackendOptions): Promise<Backend> {
  if (threads !== undefined) checkNumber('threads', threads, { integer: true, min: 1, max: MAX_THREADS });
  const capacity = Math.min(MAX_BYTES, hostMemory());
  return {
    name: 'wasm',
    features: FEATURES,
    accelerated: false,
    capacity,
    compile: (plan) => compile(plan, threads ?? defaultThreads(plan), capacity),
  };
}
