/** From the whole plan's names and places to one shard's. */
import { populationOf, type StepPlan } from '@brain/compute';
import type { Route } from '../wire/messages.ts';
import { overlap, sliceSpikes } from '../wire/spikes.ts';
import type { Held, Shard } from './cut.ts';
import type { Edit, Field } from './edits.ts';

const of = (population: string, list: readonly Held[]) => list.filter((held) => held.population === population);

export function editsFor(whole: StepPlan, { pieces, ghosts, parts }: Omit<Shard, 'plan'>, edit: Edit): Edit[] {
  if (edit.kind === 'param') {
    const owners = [...of(edit.owner, pieces), ...parts.filter(({ projection }) => projection === edit.owner)];
    return owners.map(({ name }) => ({ ...edit, owner: name }));
  }
  if (edit.kind === 'spikes') {
    const { size } = populationOf(whole, edit.owner);
    const holders = of(edit.owner, [...pieces, ...ghosts]);
    return holders.map((held) => ({ ...edit, owner: held.name, bits: sliceSpikes(edit.bits, size, held) }));
  }
  return of(edit.owner, pieces).flatMap((piece) => {
    const range = overlap(piece, { from: edit.start, to: edit.start + edit.values.length });
    if (!range) return [];
    const values = edit.values.subarray(range.from - edit.start, range.to - edit.start);
    return [{ ...edit, owner: piece.name, start: range.from - piece.from, values }];
  });
}

/** Some values of a variable in a shard. */
export interface Span {
  piece: Held;
  owner: string;
  start: number;
  count: number;
  /** Where the first lies in the whole variable, or where each does. */
  places: number | Uint32Array;
}

/** How many of some ascending places are under `limit`. */
function rank(places: Uint32Array, limit: number): number {
  let [low, high] = [0, places.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (places[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What a shard holds of `count` values from `start`. Every part of a projection holds all its rows' traces. */
export function spansOf(shard: Omit<Shard, 'plan'>, owner: string, field: Field, start: number, count: number): Span[] {
  const stretch = (piece: Held, name: string, from: number, to: number): Span[] => {
    const range = overlap({ from, to }, { from: start, to: start + count });
    if (!range) return [];
    return [{ piece, owner: name, start: range.from - from, count: range.to - range.from, places: range.from }];
  };
  if (field.of === 'cell')
    return of(owner, shard.pieces).flatMap((held) => stretch(held, held.name, held.from, held.to));
  return shard.parts
    .filter(({ projection }) => projection === owner)
    .flatMap(({ piece, name, from, to, places }) => {
      if (field.of === 'target') return stretch(piece, name, from, to);
      if (field.of === 'row' || !places) return stretch(piece, name, 0, field.length);
      const [first, end] = [rank(places, start), rank(places, start + count)];
      return first < end
        ? [{ piece, owner: name, start: first, count: end - first, places: places.subarray(first, end) }]
        : [];
    });
}

export const placeOf = ({ places }: Span, i: number): number => (typeof places === 'number' ? places + i : places[i]);

/** Who sends which spikes to whom, a shard to its own ghosts too, and how many steps may pass between exchanges. */
export function routesOf(whole: StepPlan, shards: readonly Shard[], ends: readonly Omit<Route, 'cells'>[]) {
  const routes = shards.map(() => ({ sends: [] as Route[], hears: [] as Route[] }));
  let window = whole.maxBatch;
  for (const [receiver, { plan, ghosts }] of shards.entries()) {
    // The host writes the spikes of cells that are not stepped.
    const stepped = ghosts.filter(({ population }) => populationOf(whole, population).spike);
    for (const { source, delays } of plan.projections) {
      if (stepped.some(({ name }) => name === source.population)) window = Math.min(window, 1 + delays[0]);
    }
    for (const [sender, { pieces }] of shards.entries()) {
      const crossings = stepped.flatMap((ghost) =>
        of(ghost.population, pieces).flatMap((piece) => {
          const range = overlap(piece, ghost);
          if (!range) return [];
          const within = ({ name, from }: Held) => ({ owner: name, from: range.from - from, to: range.to - from });
          return [{ sent: within(piece), heard: within(ghost) }];
        }),
      );
      if (crossings.length === 0) continue;
      routes[sender].sends.push({ ...ends[receiver], cells: crossings.map(({ sent }) => sent) });
      routes[receiver].hears.push({ ...ends[sender], cells: crossings.map(({ heard }) => heard) });
    }
  }
  return { routes, window };
}
