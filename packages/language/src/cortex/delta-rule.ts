import { defineRule, Teacher } from '@brain/plasticity';
import type { GrowingSynapses } from '@brain/sparse';

/**
 * The delta rule, where y is the target cell's own error: whether it fired, less how likely it was to.
 * Each synapse slows by the error that it has already met (AdaGrad; Duchi, Hazan and Singer 2011), and `caution` is
 * the error that it starts with. A synapse grows only toward a cell that fired.
 */
export function deltaTeacher(synapses: GrowingSynapses, rate: number, caution: number): Teacher {
  const rule = defineRule({
    name: 'delta',
    rate,
    bounds: Number.POSITIVE_INFINITY,
    params: { caution },
    state: { met: 0 },
    update: 'met += y * y; w += rate * x * y / sqrt(caution + met)',
  });
  return new Teacher(synapses, rule, { coactiveOnly: true });
}

/** A short list of active cells that is refilled millions of times without allocating. */
export class Volley {
  cells = new Uint32Array(16);
  values = new Float32Array(16);
  count = 0;
  #views: { cells: Uint32Array; values: Float32Array }[] = [];

  add(cell: number, value: number): void {
    if (this.count === this.cells.length) {
      this.cells = Uint32Array.from([...this.cells, ...this.cells]);
      this.values = Float32Array.from([...this.values, ...this.values]);
      this.#views = [];
    }
    this.cells[this.count] = cell;
    this.values[this.count++] = value;
  }

  get activity(): { cells: Uint32Array; values: Float32Array } {
    const { count } = this;
    this.#views[count] ??= { cells: this.cells.subarray(0, count), values: this.values.subarray(0, count) };
    return this.#views[count];
  }
}
