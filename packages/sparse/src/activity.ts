import { checkNumber, InputError } from '@brain/compute';

/** Active cells with a value each, in parallel arrays. */
export interface GradedActivity {
  cells: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** One spiking cell, a list of spiking cells, or cells with graded values. A spike has the value 1. */
export type Activity = number | ArrayLike<number> | GradedActivity;

/** Cells on either side of a projection. A drive over this many takes 9 GiB. */
export const MAX_CELLS = 2 ** 30;

/** The largest float32. */
const MAX_WEIGHT = 3.4028234663852886e38;

// These run for every synapse, so each makes a cheap test and leaves the wording of a failure to `checkNumber`.

export function checkCell(name: string, cell: number, limit: number): void {
  if (cell >>> 0 !== cell || cell >= limit) checkNumber(name, cell, { integer: true, min: 0, max: limit - 1 });
}

export const fitsFloat32 = (value: number): boolean => typeof value === 'number' && Math.abs(value) <= MAX_WEIGHT;

export function checkFinite(name: string, value: number): void {
  if (!fitsFloat32(value)) checkNumber(name, checkNumber(name, value), { min: -MAX_WEIGHT, max: MAX_WEIGHT });
}

export function checkCount(name: string, count: number, most = MAX_CELLS): void {
  checkNumber(name, count, { integer: true, min: 0, max: most });
}

/** Any form of activity, checked and copied into reusable typed arrays, so that inner loops see one shape. */
export class ActiveCells {
  cells = new Uint32Array(16);
  values = new Float64Array(16);
  count = 0;

  /** `name` is what errors call the activity, and `limit` is the number of cells that it may name. */
  read(activity: Activity, name: string, limit: number): this {
    if (typeof activity === 'number') {
      checkCell(name, activity, limit);
      this.cells[0] = activity;
      this.values[0] = 1;
      this.count = 1;
      return this;
    }
    const graded = (activity as GradedActivity | undefined)?.cells !== undefined;
    const cells = graded ? (activity as GradedActivity).cells : (activity as ArrayLike<number>);
    const values = graded ? (activity as GradedActivity).values : undefined;
    const count = cells?.length;
    if (count === undefined) throw new InputError(`${name}: expected a cell, an array of cells, or { cells, values }`);
    if (graded && values?.length !== count) {
      throw new InputError(`${name}: expected one value a cell, got ${count} cells and ${values?.length ?? 0} values`);
    }
    if (count > this.cells.length) {
      this.cells = new Uint32Array(2 * count);
      this.values = new Float64Array(2 * count);
    }
    for (let i = 0; i < count; i++) {
      const cell = cells[i];
      const value = values === undefined ? 1 : values[i];
      if (cell >>> 0 !== cell || cell >= limit) checkCell(`${name}[${i}]`, cell, limit);
      if (!Number.isFinite(value)) checkFinite(`${name}.values[${i}]`, value);
      this.cells[i] = cell;
      this.values[i] = value;
    }
    this.count = count;
    return this;
  }
}

/** The cells of a dense vector that are not zero, with their values. */
export function activityOf(vector: ArrayLike<number>): { cells: number[]; values: number[] } {
  const cells: number[] = [];
  const values: number[] = [];
  for (let cell = 0; cell < vector.length; cell++) {
    if (vector[cell] === 0) continue;
    cells.push(cell);
    values.push(vector[cell]);
  }
  return { cells, values };
}
