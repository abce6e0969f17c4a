/** What the host keeps so that it can lose any shard: a checkpoint, and every input since. */
import {
  historyDepth,
  type PopulationPlan,
  type ProjectionPlan,
  type StepPlan,
  type VariablePlan,
} from '@brain/compute';
import type { Edit } from '../plans/edits.ts';

/** Edits, and then steps if there are any. */
export interface Entry {
  edits: Edit[];
  step: number;
  steps: number;
}

export interface Reader {
  read(owner: string, variable: string, start: number, count: number): Promise<Float32Array>;
  readSpikes(population: string, step: number, steps: number): Promise<Uint32Array>;
}

/** What an edit or an entry costs beside its arrays. */
const OBJECT_BYTES = 100;

const arrayBytes = (edit: Edit) =>
  edit.kind === 'param' ? 0 : (edit.kind === 'values' ? edit.values : edit.bits).byteLength;

export class Journal {
  /** Starts an engine at the checkpoint. */
  plan: StepPlan;
  entries: Entry[] = [];
  bytes = 0;
  /** The step after the last that was run, if any was since the checkpoint. */
  #next: number | undefined;

  /** The caller may go on to change the arrays of its cells, so those are copied. */
  constructor(plan: StepPlan) {
    const copy = ({ initial, ...variable }: VariablePlan) => ({
      ...variable,
      initial: typeof initial === 'number' ? initial : initial.slice(),
    });
    this.plan = {
      ...plan,
      populations: plan.populations.map((own) => ({ ...own, variables: own.variables.map(copy) })),
    };
  }

  record(entry: Entry): void {
    if (entry.steps === 0 && entry.edits.length === 0) return;
    this.entries.push(entry);
    this.bytes += entry.edits.reduce((sum, edit) => sum + OBJECT_BYTES + arrayBytes(edit), OBJECT_BYTES);
    if (entry.steps > 0) this.#next = entry.step + entry.steps;
  }

  /** Reads the whole state. Until all of it has come, the old checkpoint stands. */
  async checkpoint(reader: Reader): Promise<void> {
    const next = this.#next;
    if (next === undefined) return;
    const history: Edit[] = [];
    const populations: PopulationPlan[] = [];
    const projections: ProjectionPlan[] = [];
    const edits = this.entries.flatMap((entry) => entry.edits);
    const params = (owner: string, old: Readonly<Record<string, number>>) => {
      const changes = edits.flatMap((edit) =>
        edit.kind === 'param' && edit.owner === owner ? [[edit.param, edit.value]] : [],
      );
      return { ...old, ...Object.fromEntries(changes) };
    };
    const current = async (owner: string, variables: readonly VariablePlan[], count: number) => {
      const values: VariablePlan[] = [];
      for (const old of variables) {
        values.push(old.transient ? old : { ...old, initial: await reader.read(owner, old.name, 0, count) });
      }
      return values;
    };

    for (const population of this.plan.populations) {
      const { name, size } = population;
      const depth = historyDepth(this.plan, name);
      history.push({
        kind: 'spikes',
        owner: name,
        step: next - depth,
        bits: await reader.readSpikes(name, next - depth, depth),
      });
      const variables = await current(name, population.variables, size);
      populations.push({ ...population, variables, params: params(name, population.params), init: [] });
    }
    for (const projection of this.plan.projections) {
      const { name, target, wiring } = projection;
      if (wiring.storage !== 'stored' || !wiring.rule) {
        projections.push(projection);
        continue;
      }
      const { rule, offsets, columns } = wiring;
      const [w, ...variables] = await current(name, [{ name: 'w', initial: 0 }, ...rule.variables], columns.length);
      const pre = { ...rule.pre, variables: await current(name, rule.pre.variables, offsets.length - 1) };
      const post = { ...rule.post, variables: await current(name, rule.post.variables, target.size) };
      const learned = { ...rule, params: params(name, rule.params), variables, pre, post };
      projections.push({ ...projection, wiring: { ...wiring, weights: w.initial, rule: learned } });
    }

    // Spikes that were written for steps still to come are in no history.
    const unused = this.entries.slice(this.entries.findLastIndex(({ steps }) => steps > 0) + 1);
    const coming = unused.flatMap((entry) => entry.edits).filter(({ kind }) => kind === 'spikes');
    this.plan = { ...this.plan, populations, projections };
    this.entries = [{ edits: [...history, ...coming], step: next, steps: 0 }];
    this.bytes = 0;
    this.#next = undefined;
  }
}
