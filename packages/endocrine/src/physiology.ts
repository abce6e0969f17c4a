import { EndocrineError, lookUp, parse } from './checks.ts';
import type { Curve } from './curve.ts';
import { BRAIN_EFFECTS, EFFECT_COUNT, toVector } from './effects.ts';
import { EVENTS, HORMONES, MOODS } from './hormones.ts';
import {
  type CheckedPhysiology,
  type ChemicalData,
  type Habit,
  type PhysiologyData,
  physiologySchema,
} from './schema.ts';
import { HABITS, INTERACTIONS, SUBSTANCES } from './substances.ts';

/** What a mood may weigh besides brain effects and chemicals. `constant` is always 1. */
export const MOOD_SIGNALS = ['constant', 'chronic', 'load', 'withdrawal', 'strain', 'craving'] as const;

export type Chemical<Kind extends ChemicalData['kind'] = ChemicalData['kind']> = Extract<
  ChemicalData,
  { kind: Kind }
> & {
  name: string;
  index: number;
  curves: ReadonlyMap<string, Curve>;
};

const BUILT_IN = {
  chemicals: { ...HORMONES, ...SUBSTANCES },
  events: EVENTS,
  interactions: INTERACTIONS,
  habits: HABITS,
  moods: MOODS,
};

/** Checked, read-only data about chemicals, events, habits and moods. Any number of characters can share one. */
export class Physiology {
  readonly chemicals: ReadonlyMap<string, Chemical>;
  readonly list: readonly Chemical[];
  /** By chemical index: the level at which it has no effect, and its effects at 1 above that. */
  readonly rests: Float64Array;
  readonly vectors: readonly Float64Array[];
  readonly tonic: readonly Chemical<'tonic'>[];
  readonly cyclic: readonly Chemical<'cyclic'>[];
  readonly substances: ReadonlyMap<string, Chemical<'substance'>>;
  readonly events: ReadonlyMap<string, { chemical: Chemical; amount: number }[]>;
  readonly interactions: readonly { first: number; second: number; risk: number; vector: Float64Array }[];
  readonly habits: readonly (Habit & { name: string })[];
  /** Terms index a reading's signals: effects, then `MOOD_SIGNALS`, then chemicals. */
  readonly moods: readonly { name: string; terms: { signal: number; weight: number }[] }[];

  /** Adds `extra` to the built-in data. An entry with a built-in name replaces that entry. */
  constructor(extra: PhysiologyData = {}) {
    const data = merge(parse(physiologySchema, BUILT_IN, 'physiology'), parse(physiologySchema, extra, 'physiology'));
    this.list = Object.entries(data.chemicals).map(([name, chemical], index) => ({
      ...chemical,
      name,
      index,
      curves: new Map(Object.entries(routesOf(chemical))),
    }));
    this.chemicals = byName(this.list);
    this.rests = Float64Array.from(this.list, (chemical) => (chemical.kind === 'tonic' ? chemical.rest : 0));
    this.vectors = this.list.map(({ effects, speech }) => toVector(effects, speech));
    this.tonic = this.list.filter((chemical) => chemical.kind === 'tonic');
    this.cyclic = this.list.filter((chemical) => chemical.kind === 'cyclic');
    this.substances = byName(this.list.filter((chemical) => chemical.kind === 'substance'));
    this.events = new Map(Object.entries(data.events).map(([name, doses]) => [name, this.#releases(name, doses)]));
    this.interactions = data.interactions.map(({ pair, risk, effects, speech }) => {
      const [first, second] = pair.map((name) => lookUp(this.chemicals, name, 'chemical in interactions').index);
      return { first, second, risk, vector: toVector(effects, speech) };
    });
    this.habits = Object.entries(data.habits).map(([name, habit]) => ({ name, ...habit }));
    this.moods = this.#moods(data.moods);
    this.#checkNames();
  }

  #releases(event: string, doses: Record<string, number>) {
    const hormones = byName(this.list.filter(({ kind }) => kind === 'phasic' || kind === 'tonic'));
    return Object.entries(doses).map(([name, amount]) => {
      const chemical = lookUp(hormones, name, `hormone in events.${event}`);
      if (amount < 0 && chemical.kind === 'phasic') {
        throw new EndocrineError(`physiology.events.${event}.${name}: a phasic dose cannot be negative, got ${amount}`);
      }
      return { chemical, amount };
    });
  }

  #moods(moods: CheckedPhysiology['moods']) {
    const signals = new Map<string, number>(BRAIN_EFFECTS.map((name, i) => [name, i]));
    for (const [i, name] of [...MOOD_SIGNALS, ...this.chemicals.keys()].entries()) {
      if (signals.has(name))
        throw new EndocrineError(`physiology.chemicals.${name}: that name belongs to an effect or a signal`);
      signals.set(name, EFFECT_COUNT + i);
    }
    return Object.entries(moods).map(([name, weights]) => ({
      name,
      terms: Object.entries(weights).map(([signal, weight]) => ({
        signal: lookUp(signals, signal, `signal in moods.${name}`),
        weight,
      })),
    }));
  }

  #checkNames(): void {
    for (const [name, { kind }] of Object.entries(HORMONES)) {
      if (this.chemicals.get(name)?.kind !== kind)
        throw new EndocrineError(`physiology.chemicals.${name}.kind: expected "${kind}"`);
    }
    for (const { name, shifts } of this.substances.values()) {
      for (const hormone of Object.keys(shifts))
        lookUp(byName(this.tonic), hormone, `tonic hormone in chemicals.${name}.shifts`);
    }
    for (const { name, triggers, schedule } of this.habits) {
      for (const trigger of triggers)
        if (typeof trigger === 'string') lookUp(this.events, trigger, `event in habits.${name}`);
      for (const { substance, route } of schedule) {
        const { curves } = lookUp(this.substances, substance, `substance in habits.${name}`);
        if (route !== undefined) lookUp(curves, route, `route in habits.${name}`);
      }
    }
  }
}

/** The route by which the body's own hormones arrive. */
export const RELEASED = 'released';

function routesOf(chemical: ChemicalData): Record<string, Curve> {
  if (chemical.kind === 'substance') return chemical.routes;
  return chemical.kind === 'phasic' ? { [RELEASED]: chemical.curve } : {};
}

const byName = <Item extends { name: string }>(items: readonly Item[]) =>
  new Map(items.map((item) => [item.name, item]));

function merge(base: CheckedPhysiology, extra: CheckedPhysiology): CheckedPhysiology {
  const pairs = [...base.interactions, ...extra.interactions].map(
    (item) => [JSON.stringify(item.pair.toSorted()), item] as const,
  );
  return {
    chemicals: { ...base.chemicals, ...extra.chemicals },
    events: { ...base.events, ...extra.events },
    interactions: [...new Map(pairs).values()],
    habits: { ...base.habits, ...extra.habits },
    moods: { ...base.moods, ...extra.moods },
  };
}

export const DEFAULT_PHYSIOLOGY: Physiology = /* @__PURE__ */ new Physiology();
