import type { Teacher } from '@brain/plasticity';
import { Drive } from '@brain/sparse';
import { mix } from '@brain/text/maths';
import type { Conjunctions } from './conjunctions.ts';
import { deltaTeacher, Volley } from './delta-rule.ts';
import type { Store } from './store.ts';
import { TRACE_WORDS, TRACES, type WorkingMemory } from './working-memory.ts';

/** The lasting synapses, then each trace of working memory. */
export const ROUTES = 1 + TRACES;
/** Before it has learned anything, the gate gives a trace e⁻³ of what it gives the lasting synapses. */
const TRACE_BIAS = -3;

const octave = (strength: number): number => 32 - Math.clz32(100 * strength);

/** Learns how far to trust what was just heard against what is known, from how strong and how familiar each is. */
export class Gate {
  /** Each route's share of the next word, as of the last `open`. They sum to 1. */
  readonly shares = new Float64Array(ROUTES);
  readonly #cells: Conjunctions;
  readonly #teacher: Teacher;
  readonly #keys = new Int32Array(4);
  readonly #active = new Volley();
  readonly #errors = new Volley();
  readonly #drive = new Drive(ROUTES);

  constructor(store: Store) {
    this.#cells = store.conjunctions('gate-cells');
    this.#teacher = deltaTeacher(store.synapses('gate'), 0.1, 1);
  }

  /** `rarity` and `kind` are the last word's, and `familiarity` counts the long contexts that have cells. */
  open(memory: WorkingMemory, rarity: number, kind: number, familiarity: number): void {
    const { shares } = this;
    const keys = this.#keys;
    const pair = octave(memory.strength(1));
    const triple = octave(memory.strength(2));
    keys[0] = mix(mix(1, pair), rarity);
    keys[1] = mix(mix(2, triple), familiarity);
    keys[2] = mix(mix(3, pair), triple);
    keys[3] = mix(4, kind);
    this.#active.count = 0;
    for (const key of keys) {
      const cell = this.#cells.find(key);
      if (cell >= 0) this.#active.add(cell, 1);
    }
    const { values } = this.#teacher.synapses.propagate(this.#active.activity, this.#drive.clear());
    shares[0] = Math.exp(values[0]);
    // The first trace is as trustworthy as it is full: after three words it says little.
    shares[1] = (Math.exp(values[1] + TRACE_BIAS) * memory.strength(0)) / TRACE_WORDS;
    shares[2] = pair > 0 ? Math.exp(values[2] + TRACE_BIAS) : 0;
    shares[3] = triple > 0 ? Math.exp(values[3] + TRACE_BIAS) : 0;
    const total = shares[0] + shares[1] + shares[2] + shares[3];
    for (let route = 0; route < ROUTES; route++) shares[route] /= total;
  }

  /** `credit` is each route's part in the probability of the word that came. */
  learn(credit: Float64Array): void {
    this.#active.count = this.#errors.count = 0;
    for (const key of this.#keys) this.#active.add(this.#cells.recruit(key), 1);
    for (let route = 0; route < ROUTES; route++) this.#errors.add(route, credit[route] - this.shares[route]);
    this.#teacher.teach(this.#active.activity, this.#errors.activity);
  }
}
