/**
 * The engine of the backends that work on whole arrays: `tfjs` and `gpujs`. Neither can pack bits or hash integers, so
 * the host keeps the spike history and draws the random numbers, while state and synapses stay on the device.
 */
import type { BatchResult, Engine } from '../backend.ts';
import { heldTargets, type PopulationPlan, type StepPlan, type StoredWiring } from '../plan.ts';
import { hash, uniform } from '../random.ts';
import { SpikeHistory } from '../spike-history.ts';

export interface CellResult {
  /** Not 0 for each cell that fired. */
  fired: ArrayLike<number>;
  hasNaN: boolean;
}

/** What differs between those backends. Populations and projections go by their place in the plan. */
export interface Stepper
  extends Pick<Engine, 'device' | 'bytes' | 'read' | 'write' | 'setParam' | 'dispose' | 'tensors'> {
  /** Takes the rows whose spikes arrive, and the columns whose cells fired in the step before. */
  deliver(projection: number, rows: number[], firedColumns: () => number[]): void;
  update(population: number, step: number): Promise<CellResult>;
}

export function drawUniform({ size, firstCell }: PopulationPlan, key: number, step: number): Float32Array {
  const stream = hash(key, step);
  const values = new Float32Array(size);
  for (let cell = 0; cell < size; cell++) values[cell] = uniform(stream, firstCell + cell);
  return values;
}

export function createEngine(plan: StepPlan, wirings: readonly StoredWiring[], stepper: Stepper): Engine {
  const history = new SpikeHistory(plan);

  async function runStep(step: number, result: BatchResult): Promise<void> {
    plan.projections.forEach((projection, id) => {
      const { source, target, delays } = projection;
      const rows = delays.flatMap((delay, slot) =>
        history.firedIn(source, step - 1 - delay).map((cell) => cell * delays.length + slot),
      );
      for (const row of rows) result.events += wirings[id].offsets[row + 1] - wirings[id].offsets[row];
      stepper.deliver(id, rows, () =>
        history.firedIn({ ...target, start: heldTargets(plan, projection).shift }, step - 1),
      );
    });
    for (const [id, { name, size, spike }] of plan.populations.entries()) {
      if (!spike) continue;
      const { fired, hasNaN } = await stepper.update(id, step);
      if (hasNaN) result.fault ??= { population: name, step };
      const bits = history.bits(name, step).fill(0);
      for (let cell = 0; cell < size; cell++) {
        if (!fired[cell]) continue;
        bits[cell >>> 5] |= 1 << cell;
        result.spikes[id]++;
      }
    }
  }

  const { deliver: _deliver, update: _update, ...state } = stepper;
  return {
    ...state,
    async run(first, steps) {
      const result: BatchResult = { spikes: plan.populations.map(() => 0), events: 0 };
      for (let step = first; step < first + steps; step++) await runStep(step, result);
      return result;
    },
    readSpikes: history.readSpikes,
    writeSpikes: history.writeSpikes,
  };
}
