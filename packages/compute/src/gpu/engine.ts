/** The engine of both `cuda` and `webgpu`. A batch is one small upload, its kernels, and one small download. */
import type { BatchResult, Engine } from '../backend.ts';
import { BackendError } from '../errors.ts';
import { lookUp, type StepPlan, slotOf } from '../plan.ts';
import type { Device, Machine } from './device.ts';
import { asElements, COUNTERS, createLayout, FIRST_STEP, type Layout, type Owner, paramsOf } from './layout.ts';
import { type Column, type HostArray, joined, TRANSFER_BYTES, type Transfer, transfers } from './memory.ts';
import { writeProgram } from './program.ts';

class GpuEngine implements Engine {
  readonly device: string;
  readonly bytes: number;
  readonly #layout: Layout;
  readonly #owners = new Map<string, Owner>();
  readonly #control: Uint32Array;
  readonly #controlFloats: Float32Array;
  /** The counters as the last batch left them. They only rise, which saves clearing them. */
  #counted: Uint32Array;
  #machine?: Machine;

  constructor(layout: Layout, machine: Machine, device: string, bytes: number) {
    this.device = device;
    this.bytes = bytes;
    this.#layout = layout;
    this.#machine = machine;
    this.#control = new Uint32Array(layout.control.count);
    this.#controlFloats = new Float32Array(this.#control.buffer);
    this.#counted = new Uint32Array(layout.counters.count);
    for (const owner of [...layout.populations.values(), ...layout.routes]) {
      this.#owners.set(owner.plan.name, owner);
      for (const [param, value] of Object.entries(paramsOf(owner.plan))) this.setParam(owner.plan.name, param, value);
    }
  }

  async start(): Promise<void> {
    const machine = this.#live();
    let staged = 0;
    for (const make of this.#layout.contents.splice(0)) {
      for (const transfer of make().flatMap(([column, values]) => transfers(column, 0, values))) {
        machine.write(transfer);
        staged += transfer.bytes.length;
        if (staged < TRANSFER_BYTES) continue;
        await machine.settle();
        staged = 0;
      }
    }
    this.#upload(this.#layout.control, 0, this.#control);
    machine.runSetup();
    await machine.settle();
  }

  async run(step: number, steps: number): Promise<BatchResult> {
    const { plan, control, times, counters, populations } = this.#layout;
    if (steps > plan.maxBatch) throw new RangeError(`expected at most ${plan.maxBatch} steps, got ${steps}`);
    this.#control[FIRST_STEP] = step;
    for (const { firstSlot, ring } of populations.values()) this.#control[firstSlot] = slotOf(step, ring.length);
    for (let tick = 0; tick < steps; tick++) this.#controlFloats[times + tick] = (step + tick) * plan.dt;
    this.#upload(control, 0, this.#control.subarray(0, times + steps));
    this.#live().runSteps(steps);
    const [before, now] = [this.#counted, new Uint32Array(counters.count)];
    await this.#live().read(transfers(counters, 0, now));
    this.#counted = now;

    const rise = (word: number) => now[word] - before[word] + 2 ** 32 * (now[word + 1] - before[word + 1]);
    const result: BatchResult = { spikes: [], events: 0 };
    for (const owner of this.#owners.values()) result.events += rise(owner.counters + COUNTERS.events);
    for (const [population, cells] of populations) {
      result.spikes.push(rise(cells.counters + COUNTERS.spikes));
      const stepsLeft = now[cells.counters + COUNTERS.fault];
      if (stepsLeft === 0) continue;
      this.#upload(counters, cells.counters + COUNTERS.fault, new Uint32Array(1));
      const faultStep = step + plan.maxBatch - stepsLeft;
      if (faultStep < (result.fault?.step ?? Infinity)) result.fault = { population, step: faultStep };
    }
    return result;
  }

  async read(owner: string, variable: string, start: number, count: number): Promise<Float32Array> {
    if (this.#isTransient(owner, variable)) return new Float32Array(count);
    const column = lookUp(lookUp(this.#owners, owner).variables, variable);
    const values = column.type === 'u8' ? new Uint8Array(count) : new Float32Array(count);
    await this.#live().read(transfers(column, start, values));
    return values instanceof Float32Array ? values : new Float32Array(values);
  }

  write(population: string, variable: string, start: number, values: Float32Array): void {
    if (this.#isTransient(population, variable)) return;
    const column = lookUp(lookUp(this.#owners, population).variables, variable);
    this.#upload(column, start, asElements(column, values));
  }

  writeSynapses(projection: string, variable: string, values: Float32Array): void {
    this.write(projection, variable, 0, values);
  }

  setParam(owner: string, param: string, value: number): void {
    this.#controlFloats[lookUp(lookUp(this.#owners, owner).params, param)] = value;
  }

  async readSpikes(population: string, step: number, steps: number): Promise<Uint32Array> {
    const bits = new Uint32Array(steps * lookUp(this.#layout.populations, population).ring[0].count);
    await this.#live().read(this.#spikeTransfers(population, step, bits));
    return bits;
  }

  writeSpikes(population: string, step: number, bits: Uint32Array): void {
    for (const transfer of this.#spikeTransfers(population, step, bits)) this.#live().write(transfer);
  }

  dispose(): void {
    this.#machine?.dispose();
    this.#machine = undefined;
  }

  #live(): Machine {
    if (!this.#machine) throw new BackendError('the engine has been disposed; compile the network again');
    return this.#machine;
  }

  #upload(column: Column, start: number, values: HostArray): void {
    for (const transfer of transfers(column, start, values)) this.#live().write(transfer);
  }

  #isTransient(owner: string, variable: string): boolean {
    const variables = this.#layout.populations.get(owner)?.plan.variables ?? [];
    return variables.some(({ name, transient }) => name === variable && transient);
  }

  #spikeTransfers(population: string, step: number, bits: Uint32Array): Transfer[] {
    const { ring } = lookUp(this.#layout.populations, population);
    const words = ring[0].count;
    const perStep = Array.from({ length: Math.ceil(bits.length / words) }, (_, i) =>
      transfers(ring[slotOf(step + i, ring.length)], 0, bits.subarray(i * words, (i + 1) * words)),
    );
    return joined(perStep.flat());
  }
}

export async function createEngine(plan: StepPlan, device: Device): Promise<Engine> {
  const layout = createLayout(plan, device);
  const program = writeProgram(layout, device);
  const engine = new GpuEngine(layout, await device.load(program), device.name, program.bytes);
  try {
    await engine.start();
  } catch (error) {
    engine.dispose();
    throw error;
  }
  return engine;
}
