/**
 * Wiring that is drawn target by target, and stored source by source. Placing each draw straight into its row would
 * miss the cache every time, so the matrix is cut into tiles: a band of targets by a band of sources.
 */
import { hash } from '@brain/compute';
import { accumulate, allocateColumns } from '../storage/arrays.ts';
import type { Layout, Sides } from './layout.ts';
import { SubsetSampler } from './sampling.ts';

/** The synapses of a band stay in the cache together. */
const BAND_SYNAPSES = 2 ** 16;
/** A synapse in a tile is its source's place in its band, above these bits of its target's. */
const PLACE_BITS = 16;
const PLACE_MASK = 2 ** PLACE_BITS - 1;

export function drawFanIn({ sources, targets, selfOffset }: Sides, fan: number, key: number): Layout {
  const count = targets * fan;
  // Bands widen in a very large matrix, so that tiles stay far fewer than synapses.
  const bandSynapses = Math.max(BAND_SYNAPSES, 16 * Math.sqrt(count));
  const bandBits = (cells: number) =>
    Math.min(PLACE_BITS, Math.max(0, Math.round(Math.log2((bandSynapses * cells) / count)) || 0));
  const [sourceBits, targetBits] = [bandBits(sources), bandBits(targets)];
  const [sourceBands, targetBands] = [Math.ceil(sources / 2 ** sourceBits), Math.ceil(targets / 2 ** targetBits)];

  const tiled = new Uint32Array(count);
  const tileStarts = new Uint32Array(targetBands * sourceBands + 1);
  const sampler = new SubsetSampler(sources);
  const drawn = allocateColumns(sources, Math.min(targets, 2 ** targetBits) * fan);
  for (let band = 0; band < targetBands; band++) {
    const first = band << targetBits;
    const size = Math.min(2 ** targetBits, targets - first);
    for (let i = 0; i < size; i++)
      sampler.draw(hash(key, first + i), first + i - selfOffset, drawn, i * fan, (i + 1) * fan);
    const starts = tileStarts.subarray(band * sourceBands, (band + 1) * sourceBands + 1);
    sortIntoTiles(drawn.subarray(0, size * fan), fan, sourceBits, starts, tiled);
  }

  const offsets = new Uint32Array(sources + 1);
  const columns = allocateColumns(targets, count);
  for (let band = 0; band < sourceBands; band++) {
    const rows = offsets.subarray(band << sourceBits, ((band + 1) << sourceBits) + 1);
    const tiles = Array.from({ length: targetBands }, (_, i) => i * sourceBands + band);
    for (const tile of tiles) countRows(tiled, tileStarts[tile], tileStarts[tile + 1], rows);
    accumulate(rows);
    const next = rows.slice();
    for (const [i, tile] of tiles.entries())
      placeInRows(tiled, tileStarts[tile], tileStarts[tile + 1], i << targetBits, next, columns);
  }
  return { offsets, columns };
}

function sortIntoTiles(drawn: Layout['columns'], fan: number, bits: number, starts: Uint32Array, tiled: Uint32Array) {
  for (let i = 0; i < drawn.length; i++) starts[(drawn[i] >>> bits) + 1]++;
  accumulate(starts);
  const next = starts.slice();
  const mask = (1 << bits) - 1;
  for (let target = 0, i = 0; i < drawn.length; target++) {
    for (const end = i + fan; i < end; i++)
      tiled[next[drawn[i] >>> bits]++] = ((drawn[i] & mask) << PLACE_BITS) | target;
  }
}

function countRows(tiled: Uint32Array, start: number, end: number, rows: Uint32Array): void {
  for (let i = start; i < end; i++) rows[(tiled[i] >>> PLACE_BITS) + 1]++;
}

function placeInRows(
  tiled: Uint32Array,
  start: number,
  end: number,
  firstTarget: number,
  next: Uint32Array,
  columns: Layout['columns'],
): void {
  for (let i = start; i < end; i++) columns[next[tiled[i] >>> PLACE_BITS]++] = firstTarget + (tiled[i] & PLACE_MASK);
}
