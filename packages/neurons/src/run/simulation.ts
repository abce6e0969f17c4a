import { type Backend, checkFeatures, type Engine, historyDepth, lookUp, wordsFor } from '@brain/compute';
import { derive } from '../models/derived.ts';
import type { Cells, Description } from '../network/description.ts';
import { type Built, buildPlan, capture, type NetworkState } from '../plan/state.ts';
import { place, type Resolved } from '../values.ts';

async function startEngine(description: Description, state: NetworkState, backend: Backend) {
  const built = buildPlan(description, state, backend.accelerated);
  checkFeatures(backend, built.plan);
  const engine = await backend.compile(built.plan);
  for (const { name, size } of description.populations) {
    const words = wordsFor(size);
    const bits = state.history.get(name)?.subarray(-words * historyDepth(built.plan, name));
    if (bits) engine.writeSpikes(name, state.step - bits.length / words, bits);
  }
  return { built, engine };
}

/**
 * Keeps an engine and the host's state in step. The host owns parameters and wiring, and the engine owns what steps
 * change. A change that alters the plan's shape replaces the engine, which the user never sees.
 */
export class Simulation {
  readonly description: Description;
  readonly backend: Backend;
  state: NetworkState;
  built: Built;
  engine: Engine;
  #stale = false;

  private constructor(description: Description, state: NetworkState, backend: Backend, built: Built, engine: Engine) {
    this.description = description;
    this.backend = backend;
    this.state = state;
    this.built = built;
    this.engine = engine;
  }

  static async start(description: Description, state: NetworkState, backend: Backend): Promise<Simulation> {
    const { built, engine } = await startEngine(description, state, backend);
    return new Simulation(description, state, backend, built, engine);
  }

  capture(): Promise<NetworkState> {
    return capture(this.description, this.state, this.built, this.engine);
  }

  /** Goes on from `state`. If that fails, the old engine and state stand. */
  async replace(state: NetworkState): Promise<void> {
    const { built, engine } = await startEngine(this.description, state, this.backend);
    this.engine.dispose();
    this.state = state;
    this.built = built;
    this.engine = engine;
    this.#stale = false;
  }

  /** Call before stepping. */
  async refresh(): Promise<void> {
    if (this.#stale) await this.replace(await this.capture());
  }

  setCellParam({ name, start, size, population }: Cells, param: string, values: Resolved): void {
    const { params } = lookUp(this.state.populations, name);
    const old = params[param];
    if (typeof old === 'number' && typeof values === 'number' && size === population.size) {
      params[param] = values;
    } else {
      const column = typeof old === 'number' ? new Float32Array(population.size).fill(old) : old;
      place(column, values, start, size);
      params[param] = column;
    }
    const { plan, derivations, isOutgrown } = lookUp(this.built.populations, name);
    this.#stale ||= typeof old !== typeof params[param] || isOutgrown(params, param, { start, size });
    if (this.#stale) return;

    const affected = derivations.filter(({ reads }) => reads.includes(param));
    const own = params[param];
    const changes = [
      [param, typeof own === 'number' ? own : own.subarray(start, start + size)] as const,
      ...affected.flatMap((derivation) => [...derive(derivation, params, { start, size })]),
    ];
    for (const [changed, value] of changes) {
      if (typeof value === 'number') this.engine.setParam(name, changed, value);
      else if (plan.variables.some((variable) => variable.name === changed))
        this.engine.write(name, changed, start, value);
    }
  }

  setRuleParam(projection: string, param: string, value: number): void {
    lookUp(this.state.projections, projection).params[param] = value;
    this.engine.setParam(projection, param, value);
  }
}
