/** Every projection as a plain list of synapses, for devices that have no bit operations to draw them with. */
import { heldTargets, type ProjectionPlan, type StepPlan, type StoredWiring, wordsFor } from '../plan.ts';
import { bundledSource, proceduralTarget } from '../seeded-wiring.ts';

/** Lists the synapses that a seed stands for, without those onto cells that a shard lacks. */
export function listSynapses(plan: StepPlan, projection: ProjectionPlan): StoredWiring {
  const { wiring, source, target } = projection;
  if (wiring.storage === 'stored') return wiring;
  const { shift, from, to } = heldTargets(plan, projection);
  const each = (visit: (row: number, column: number) => void) => {
    if (wiring.storage === 'procedural') {
      for (let row = 0; row < source.size; row++) {
        for (let k = 0; k < wiring.fanOut; k++) {
          const column = proceduralTarget(wiring, row, k, target.size);
          if (column + shift >= from && column + shift < to) visit(row, column);
        }
      }
      return;
    }
    for (let column = from - shift; column < to - shift; column++) {
      for (let k = 0; k < wiring.fanIn; k++) {
        const { word, rotation } = bundledSource(wiring, column >>> 5, k, wordsFor(source.size));
        const row = 32 * word + ((column - rotation) & 31);
        if (row < source.size) visit(row, column);
      }
    }
  };
  const { offsets, members } = group(source.size, each);
  return { storage: 'stored', offsets, columns: members, weights: wiring.weight };
}

/** Members of group g lie from `offsets[g]` to `offsets[g + 1]`. */
export interface Groups {
  offsets: Uint32Array;
  members: Uint32Array;
}

/** `each` is called twice, and must visit the same pairs both times. */
function group(count: number, each: (visit: (group: number, member: number) => void) => void): Groups {
  const offsets = new Uint32Array(count + 1);
  each((owner) => offsets[owner + 1]++);
  for (let owner = 0; owner < count; owner++) offsets[owner + 1] += offsets[owner];
  const members = new Uint32Array(offsets[count]);
  const next = offsets.slice();
  each((owner, member) => {
    members[next[owner]++] = member;
  });
  return { offsets, members };
}

/** The synapses onto each of `cells` cells, where column c is cell `c + shift`. */
export function byTarget({ columns }: StoredWiring, cells: number, shift = 0): Groups {
  return group(cells, (visit) => {
    for (let synapse = 0; synapse < columns.length; synapse++) visit(columns[synapse] + shift, synapse);
  });
}

export function rowOfEach({ offsets, columns }: StoredWiring): Int32Array {
  const rows = new Int32Array(columns.length);
  for (let row = 0; row < offsets.length - 1; row++) rows.fill(row, offsets[row], offsets[row + 1]);
  return rows;
}

/** The places that some groups span, one group after another. */
export function spans(offsets: Uint32Array, groups: readonly number[]): Int32Array {
  const places = new Int32Array(groups.reduce((sum, owner) => sum + offsets[owner + 1] - offsets[owner], 0));
  let next = 0;
  for (const owner of groups) for (let i = offsets[owner]; i < offsets[owner + 1]; i++) places[next++] = i;
  return places;
}
