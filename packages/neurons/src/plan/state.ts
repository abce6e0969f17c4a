/** All that a running network holds, as host data: its first value, and the plan that starts an engine from it. */
import {
  deriveKey,
  type Engine,
  historyDepth,
  InputError,
  lookUp,
  type NumberRange,
  type StepPlan,
  synapseCount,
  workOf,
} from '@brain/compute';
import { carryOf } from '../models/carry.ts';
import { slowVariables } from '../models/slow.ts';
import { countDelays } from '../network/delays.ts';
import type { Description, NewSynapses, Population, Projection } from '../network/description.ts';
import { wireOptions } from '../network/wire-options.ts';
import { type Resolved, resolve, type Values } from '../values.ts';
import { type Lowered, lowerPopulation, type PopulationState } from './population-plan.ts';
import { inputScale, LEARNING, type ProjectionState, projectionPlan } from './projection-plan.ts';
import { createTable, type SynapseTable } from './synapse-table.ts';

export interface NetworkState {
  /** Of the synapses that are drawn again at each spike. */
  seed: number;
  /** Of all that is random from here on. It starts as `seed`. */
  noiseSeed: number;
  step: number;
  populations: Map<string, PopulationState>;
  projections: Map<string, ProjectionState>;
  /** Each population's spike bits in the steps just before `step`: the spikes in flight. */
  history: Map<string, Uint32Array>;
}

export interface Built {
  plan: StepPlan;
  populations: Map<string, Lowered>;
}

/** A batch is short enough that the event loop is never held for long, and that its spikes stay in cache. */
const BATCH_WORK = 2e7;
/** A GPU is that much faster, and each batch costs it a round trip. */
const GPU_SPEEDUP = 100;
const MAX_BATCH = 500;
/** Long enough for a GPU to gain from running many steps a launch. */
const MIN_BATCH = 4;

export function rangeOf({ model }: Population, param: string, dt: number): NumberRange {
  const range = model.equations.ranges[param] ?? {};
  return typeof range === 'function' ? range(dt) : range;
}

export function checkBounds({ name, options }: Projection, weights: Resolved): void {
  if (!options.learn) return;
  const [low, high] = options.learn.bounds;
  const [least, most] = [Math.fround(low), Math.fround(high)];
  const stray = (typeof weights === 'number' ? Float32Array.of(weights) : weights).find((w) => w < least || w > most);
  if (stray === undefined) return;
  throw new InputError(
    `${name}.weight: expected ${low} to ${high}, the rule's bounds, got ${stray}; change one or the other`,
  );
}

/** Draws synapses for a projection, with its rule's variables at their first values. */
export function drawSynapses(projection: Projection, options: NewSynapses, dt: number, key: number): SynapseTable {
  const { name, source, target } = projection;
  countDelays(`${name}.delay`, options.delay ?? 0, dt);
  const table = createTable(name, wireOptions(source, target, options, key), options.delay ?? 0, dt);
  checkBounds(projection, table.variables.w);
  return { ...table, variables: { ...projection.options.learn?.state, ...table.variables } };
}

export function firstState({ dt, seed, populations, projections }: Description): NetworkState {
  const populationState = (population: Population): PopulationState => {
    const draw = (given: Readonly<Record<string, Values | undefined>>) =>
      Object.fromEntries(
        Object.entries(given).flatMap(([name, values]) => {
          if (values === undefined) return [];
          const key = deriveKey(seed, 'values', population.name, name);
          return [
            [name, resolve(`${population.name}.${name}`, values, population.size, key, rangeOf(population, name, dt))],
          ];
        }),
      );
    const params = draw(population.model.params);
    const carries = slowVariables(population, params, dt).map((variable) => [carryOf(variable), 0]);
    return { params, variables: { ...draw(population.initial), ...Object.fromEntries(carries) } };
  };
  const projectionState = (projection: Projection): ProjectionState => {
    const { learn, weight, storage = 'stored' } = projection.options;
    const state = { params: learn ? { ...learn.params, [LEARNING]: 1 } : {}, traces: {} };
    if (storage !== 'stored') return { ...state, weight: weight as number };
    return {
      ...state,
      table: drawSynapses(projection, projection.options, dt, deriveKey(seed, 'synapses', projection.name)),
    };
  };
  return {
    seed,
    noiseSeed: seed,
    step: 0,
    populations: new Map(populations.map((population) => [population.name, populationState(population)])),
    projections: new Map(projections.map((projection) => [projection.name, projectionState(projection)])),
    history: new Map(),
  };
}

export function buildPlan(network: Description, state: NetworkState, accelerated: boolean): Built {
  const description = { ...network, seed: state.seed };
  const noisy = { ...network, seed: state.noiseSeed };
  const populations = new Map(
    description.populations.map((p) => [p.name, lowerPopulation(noisy, p, lookUp(state.populations, p.name))]),
  );
  const wired = description.projections.map((p) => [p, lookUp(state.projections, p.name)] as const);
  const receiverOf = ({ target, input }: Projection) => lookUp(lookUp(populations, target.name).receivers, input);
  const projections = wired.map(([projection, own]) =>
    projectionPlan(description, projection, own, receiverOf(projection)),
  );
  const inputsOf = (population: string) => {
    const incoming = wired.filter(([{ target }]) => target.name === population);
    return [...new Set(incoming.map(([projection]) => receiverOf(projection)))].map((variable) => ({
      variable,
      scale: inputScale(incoming.filter(([projection]) => receiverOf(projection) === variable)),
    }));
  };
  const work = workOf(
    description.populations.reduce((sum, { size }) => sum + size, 0),
    projections.reduce((sum, projection) => sum + synapseCount(projection), 0),
  );
  const plan: StepPlan = {
    dt: description.dt,
    maxBatch: Math.max(
      MIN_BATCH,
      Math.min(MAX_BATCH, Math.floor((BATCH_WORK * (accelerated ? GPU_SPEEDUP : 1)) / work)),
    ),
    populations: [...populations].map(([name, lowered]) => ({ ...lowered.plan, inputs: inputsOf(name) })),
    projections,
  };
  return { plan, populations };
}

/** `state`, brought up to date with what the engine has changed. */
export async function capture(description: Description, state: NetworkState, built: Built, engine: Engine) {
  const current: NetworkState = { ...state, populations: new Map(), projections: new Map(), history: new Map() };
  for (const { name, size } of description.populations) {
    const variables: Record<string, Resolved> = {};
    for (const variable of lookUp(built.populations, name).kept)
      variables[variable] = await engine.read(name, variable, 0, size);
    current.populations.set(name, { params: lookUp(state.populations, name).params, variables });
    const depth = historyDepth(built.plan, name);
    current.history.set(name, await engine.readSpikes(name, state.step - depth, depth));
  }
  for (const { name, target, options } of description.projections) {
    const own = lookUp(state.projections, name);
    current.projections.set(name, own);
    if (!options.learn || !own.table) continue;
    const readAll = async (names: object, count: number) => {
      const values: Record<string, Resolved> = {};
      for (const variable of Object.keys(names)) values[variable] = await engine.read(name, variable, 0, count);
      return values;
    };
    const variables = await readAll(own.table.variables, own.table.columns.length);
    const pre = await readAll(options.learn.pre.initial, own.table.offsets.length - 1);
    const post = await readAll(options.learn.post.initial, target.size);
    current.projections.set(name, { ...own, table: { ...own.table, variables }, traces: { ...pre, ...post } });
  }
  return current;
}
