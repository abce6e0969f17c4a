import { type Activity, GrowingSynapses, MAX_CELLS, type Synapses } from '@brain/sparse';
import { BATCH_SIZE, Batch, type Kernel, Settings } from './kernel.ts';
import { Side } from './side.ts';

/** Beside the pairs that are both active, the synapses that an update can change. */
export interface Reach {
  /** Those from a silent source to an active target. */
  silentSources: boolean;
  /** Those from an active source to a silent target. */
  silentTargets: boolean;
  /** Those between two silent cells. */
  everywhere: boolean;
}

/** Scanning this many synapses of a row costs about as much as one search in it. */
const SEARCH_COST = 8;

/** Reaching a synapse from its target costs as much as scanning this many, while they fit the cache and once they do not. */
const WALK_COST = { cached: 2, uncached: 16 };
const CACHED_SYNAPSES = 2 ** 19;

/** Finds the synapses that one presentation touches, grows those that are missing, and feeds them to a kernel. */
export class Presenter {
  readonly pre = new Side();
  readonly post = new Side();
  readonly settings = new Settings();
  private readonly synapses: Synapses;
  /** The same synapses, if they can grow, whether or not they may. */
  private readonly growing: GrowingSynapses | undefined;
  private readonly grow: boolean;
  private readonly batch = new Batch();
  /** By place in `post`: whether the row in hand reaches that cell. */
  private reached = new Uint8Array(0);
  private kernel: Kernel | undefined;

  constructor(synapses: Synapses, grow: boolean) {
    this.synapses = synapses;
    this.growing = synapses instanceof GrowingSynapses ? synapses : undefined;
    this.grow = grow;
  }

  /** Checks and takes in both activities. Nothing changes if either is refused. */
  load(pre: Activity, post: Activity, postName: string): void {
    const { synapses, growing } = this;
    this.pre.load(pre, 'pre', synapses.sources, growing ? MAX_CELLS : synapses.sources);
    this.post.load(post, postName, synapses.targets, growing ? MAX_CELLS : synapses.targets);
    if (this.post.count >= this.reached.length) this.reached = new Uint8Array(2 * this.post.count + 1);
  }

  /** `fresh` is the caller's promise that no active pair has a synapse yet. */
  apply(kernel: Kernel, reach: Reach, fresh: boolean): void {
    const { pre, post, synapses, growing } = this;
    if (growing && this.grow) {
      if (pre.extent > growing.sources) growing.addSources(pre.extent - growing.sources);
      if (post.extent > growing.targets) growing.addTargets(post.extent - growing.targets);
    }
    this.begin(kernel);
    for (let i = 0; i < pre.count; i++) {
      const source = pre.cells[i];
      if (source >= synapses.sources) continue;
      // Stored rows are always scanned: they may join a pair twice, and an index would double their size.
      const scans = reach.silentTargets || !growing || (!fresh && synapses.fanOut(source) <= SEARCH_COST * post.count);
      if (scans) this.scanRow(source, i, reach.silentTargets);
      else this.searchRow(source, i, fresh);
    }
    const walkCost = synapses.count <= CACHED_SYNAPSES ? WALK_COST.cached : WALK_COST.uncached;
    if (reach.everywhere || (reach.silentSources && post.count * walkCost > synapses.targets))
      this.scanSilentRows(reach.everywhere);
    else if (reach.silentSources) this.walkInputs();
    this.flush();
  }

  /** Runs a kernel that reads no activity on every synapse. */
  applyToAll(kernel: Kernel): void {
    this.begin(kernel);
    for (let source = 0; source < this.synapses.sources; source++) {
      const length = this.synapses.fanOut(source);
      for (let position = 0; position < length; position++) this.push(source, position, 0, 0);
    }
    this.flush();
  }

  private begin(kernel: Kernel): void {
    this.kernel = kernel;
    this.batch.count = 0;
  }

  private push(source: number, position: number, x: number, y: number): void {
    const batch = this.batch;
    const i = batch.count++;
    batch.sources[i] = source;
    batch.positions[i] = position;
    batch.x[i] = x;
    batch.y[i] = y;
    if (i === BATCH_SIZE - 1) this.flush();
  }

  private flush(): void {
    if (this.batch.count > 0) this.kernel?.(this.synapses, this.batch, this.settings);
    this.batch.count = 0;
  }

  private scanRow(source: number, index: number, silentTargets: boolean): void {
    const { synapses, post, reached } = this;
    const { places, values, count } = post;
    const x = this.pre.values[index];
    const columns = synapses.columns;
    const start = synapses.starts[source];
    for (let i = 0; i <= count; i++) reached[i] = 0;
    for (let slot = start, end = synapses.ends[source]; slot < end; slot++) {
      const place = places[columns[slot]];
      if (place === 0 && !silentTargets) continue;
      reached[place] = 1;
      this.push(source, slot - start, x, place === 0 ? 0 : values[place - 1]);
    }
    if (this.grow) for (let i = 0; i < count; i++) if (reached[i + 1] === 0) this.sprout(source, index, i);
  }

  private searchRow(source: number, index: number, fresh: boolean): void {
    const { synapses, post } = this;
    for (let i = 0; i < post.count; i++) {
      const slot = fresh ? -1 : synapses.find(source, post.cells[i]);
      if (slot >= 0) this.push(source, slot - synapses.starts[source], this.pre.values[index], post.values[i]);
      else if (this.grow) this.sprout(source, index, i);
    }
  }

  /** Grows a synapse from 0. A negative y is an error signal, not a cell that fired, so it grows none. */
  private sprout(source: number, preIndex: number, postIndex: number): void {
    const { growing, post } = this;
    if (!growing || post.values[postIndex] <= 0) return;
    const slot = growing.append(source, post.cells[postIndex], 0);
    this.push(source, slot - growing.starts[source], this.pre.values[preIndex], post.values[postIndex]);
  }

  private scanSilentRows(silentTargets: boolean): void {
    const { sources, starts, ends, columns } = this.synapses;
    for (let source = 0; source < sources; source++) {
      if (this.pre.places[source] !== 0) continue;
      for (let slot = starts[source]; slot < ends[source]; slot++) {
        const y = this.post.valueAt(columns[slot]);
        if (y !== 0 || silentTargets) this.push(source, slot - starts[source], 0, y);
      }
    }
  }

  private walkInputs(): void {
    const { first, next, sources, positions } = this.synapses.incoming();
    const { cells, values, count } = this.post;
    for (let i = 0; i < count; i++) {
      if (cells[i] >= first.length) continue;
      for (let entry = first[cells[i]]; entry !== 0; entry = next[entry]) {
        if (this.pre.places[sources[entry]] === 0) this.push(sources[entry], positions[entry], 0, values[i]);
      }
    }
  }
}
