import { lookUp, ringSlots, type SlicePlan, type StepPlan, slotOf, wordsFor } from './plan.ts';

/** Each population's recent spikes as bits, for backends that keep them on the host. */
export class SpikeHistory {
  readonly #rings: Map<string, Uint32Array[]>;

  constructor(plan: StepPlan) {
    const ring = (name: string, size: number) =>
      Array.from({ length: ringSlots(plan, name) }, () => new Uint32Array(wordsFor(size)));
    this.#rings = new Map(plan.populations.map(({ name, size }) => [name, ring(name, size)]));
  }

  bits(population: string, step: number): Uint32Array {
    const ring = lookUp(this.#rings, population);
    return ring[slotOf(step, ring.length)];
  }

  /** The cells of a slice that fired, counted from its start. */
  firedIn({ population, start, size }: SlicePlan, step: number): number[] {
    const bits = this.bits(population, step);
    const cells: number[] = [];
    for (let i = start >>> 5; i < wordsFor(start + size); i++) {
      for (let word = bits[i] | 0; word !== 0; word &= word - 1) {
        const cell = 32 * i + 31 - Math.clz32(word & -word) - start;
        if (cell >= 0 && cell < size) cells.push(cell);
      }
    }
    return cells;
  }

  readonly readSpikes = async (population: string, step: number, steps: number): Promise<Uint32Array> => {
    const words = this.bits(population, 0).length;
    const bits = new Uint32Array(words * steps);
    for (let i = 0; i < steps; i++) bits.set(this.bits(population, step + i), i * words);
    return bits;
  };

  readonly writeSpikes = (population: string, step: number, bits: Uint32Array): void => {
    const words = this.bits(population, 0).length;
    for (let i = 0; i * words < bits.length; i++)
      this.bits(population, step + i).set(bits.subarray(i * words, (i + 1) * words));
  };
}
