import { ActiveCells, type Activity } from '@brain/sparse';

/** The active cells on one side of a projection, each once, with a lookup by cell. */
export class Side extends ActiveCells {
  /** One more than a cell's place in `cells`, or 0 if it is silent. It covers every cell up to the last `load`'s size. */
  places = new Uint32Array(0);
  /** One more than the highest active cell. */
  extent = 0;
  private marked = 0;

  /** A spike that is listed twice counts once, graded values of one cell add up, and a cell at 0 is silent. */
  load(activity: Activity, name: string, size: number, limit: number): void {
    for (let i = 0; i < this.marked; i++) this.places[this.cells[i]] = 0;
    this.marked = 0;
    const { cells, values, count } = this.read(activity, name, limit);
    let extent = 0;
    for (let i = 0; i < count; i++) if (cells[i] >= extent) extent = cells[i] + 1;
    const needed = Math.max(size, extent);
    if (needed > this.places.length) this.places = new Uint32Array(Math.max(needed, 2 * this.places.length));
    const places = this.places;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const cell = cells[i];
      if (places[cell] === 0 && values[i] !== 0) {
        cells[kept] = cell;
        values[kept++] = values[i];
        places[cell] = kept;
      } else if (places[cell] !== 0 && typeof activity === 'object' && 'cells' in activity) {
        values[places[cell] - 1] += values[i];
      }
    }
    this.count = this.marked = kept;
    this.extent = extent;
  }

  valueAt(cell: number): number {
    const place = this.places[cell];
    return place === 0 ? 0 : this.values[place - 1];
  }
}
