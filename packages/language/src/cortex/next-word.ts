import type { Lesson, Teacher } from '@brain/plasticity';
import { Drive, type GrowingSynapses } from '@brain/sparse';
import { mix } from '@brain/text/maths';
import type { Conjunctions } from './conjunctions.ts';
import { CONTEXT_KINDS, contextKeys, PAIR, TRIPLE } from './contexts.ts';
import { deltaTeacher, Volley } from './delta-rule.ts';
import { Gate, ROUTES } from './gate.ts';
import type { Store } from './store.ts';
import { ROOT, type WordCells } from './word-cells.ts';
import { TRACES, type WorkingMemory } from './working-memory.ts';

const RATE = 0.17;
const CAUTION = 0.03;
/** A young cortex learns faster, so that a few sentences are enough to speak. The extra halves after so many words. */
const YOUTH_GAIN = 2;
const YOUTH_WORDS = 5000;
/** The smallest error that weakens a synapse. */
const QUANTUM = 0.03;
/** A context that predicts this well needs no longer one. */
const WELL_PREDICTED = 0.5;
const PRIMING_RATE = 0.12;
/** Rarity and the ages of a unit's last two spikes are each told in this many octaves. */
const OCTAVES = 16;
/** Priming is learned apart for the widest groups, narrower groups and words. */
const PRIMING_CELLS = 3 * OCTAVES ** 3;
/** At this many synapses, about 1.5 million words of prose, the least used context cells are pruned. */
const MAX_SYNAPSES = 12e6;
/** In a cell list: no cell yet, and none may be recruited. */
const BARRED = -2;

const octave = (words: number): number => Math.min(OCTAVES - 1, 32 - Math.clz32(words));

/**
 * Predicts the next word. Context cells drive the units of one group at a time, which compete by softmax; a word's
 * probability is the product along its path. Working memory primes units that fired lately, and has routes of its own.
 */
export class NextWord {
  readonly synapses: GrowingSynapses;
  /** Whether any lasting synapse took part in the last `distribution`. If none did, no word cell can fire. */
  driven = false;
  readonly #cells: WordCells;
  readonly #contexts: Conjunctions;
  readonly #teacher: Teacher;
  readonly #gate: Gate;
  /** In pairs: the excitability of a unit by its rarity and recent spikes, and the error met in learning that. */
  readonly #priming: Float32Array;
  readonly #maxSynapses: number;
  #wordsLearned: number;
  #pool = 0;

  readonly #keys = new Int32Array(CONTEXT_KINDS.length);
  readonly #found = new Int32Array(CONTEXT_KINDS.length);
  readonly #active = new Volley();
  readonly #errors = new Volley();
  readonly #drive = new Drive();
  readonly #credit = new Float64Array(ROUTES);
  /** By place in the group that last competed. */
  #odds = new Float64Array(0);
  #primed = new Int32Array(0);

  constructor(store: Store, cells: WordCells, maxSynapses = MAX_SYNAPSES) {
    this.#cells = cells;
    this.#maxSynapses = maxSynapses;
    this.synapses = store.synapses('next-word');
    this.#contexts = store.conjunctions('context-cells');
    this.#teacher = deltaTeacher(this.synapses, RATE, CAUTION);
    this.#gate = new Gate(store);
    this.#priming = store.floats('priming', () => this.#priming) ?? new Float32Array(2 * PRIMING_CELLS);
    this.#wordsLearned = store.json('words-learned', () => this.#wordsLearned) ?? 0;
  }

  /** How often a word has been learned. */
  uses(word: number): number {
    return this.synapses.state('spikes', 'target')[this.#cells.words[word].path.at(-1) ?? ROOT] ?? 0;
  }

  /** The probability that `word` comes next. */
  probability(memory: WorkingMemory, word: number): number {
    return this.#follow(memory, word, undefined);
  }

  /** Learns that `word` came next, and returns the probability that it had. */
  learn(memory: WorkingMemory, word: number, gain = 1): number {
    const youth = 1 + YOUTH_GAIN / (1 + this.#wordsLearned / YOUTH_WORDS);
    const probability = this.#follow(memory, word, { gain: gain * youth });
    this.#gate.learn(this.#credit);
    const spikes = this.synapses.state('spikes', 'target');
    const rarity = this.synapses.state('rarity', 'target');
    this.#wordsLearned++;
    for (const unit of this.#cells.words[word].path) rarity[unit] = octave(this.#wordsLearned / ++spikes[unit]);
    if (this.synapses.count > this.#maxSynapses) this.#prune();
    return probability;
  }

  /** Each word's probability of coming next. A group under `floor` is passed over; at 0 they sum to 1. */
  distribution(memory: WorkingMemory, floor = 0): Map<number, number> {
    const { members, wordOf } = this.#cells;
    const { shares } = this.#gate;
    const probabilities = new Map<number, number>();
    this.#begin(memory);
    const pending: [group: number, probability: number][] = [[ROOT, 1]];
    for (const [group, above] of pending) {
      const total = this.#compete(memory, group);
      if (group === ROOT) this.driven = this.#drive.count > 0;
      members[group].forEach((unit, place) => {
        const probability = (above * this.#odds[place]) / total;
        if (probability < floor) return;
        if (wordOf[unit] < 0) pending.push([unit, probability]);
        else probabilities.set(wordOf[unit], shares[0] * probability);
      });
    }
    for (let trace = 0; trace < TRACES; trace++) {
      for (const word of memory.followers(trace)) {
        probabilities.set(word, (probabilities.get(word) ?? 0) + shares[1 + trace] * memory.share(trace, word));
      }
    }
    return probabilities;
  }

  #begin(memory: WorkingMemory): void {
    const { members, words } = this.#cells;
    if (members.length > this.synapses.targets) this.synapses.addTargets(members.length - this.synapses.targets);
    memory.reserve();
    contextKeys(memory, words, this.#keys);
    const last = words[memory.recent[0]];
    const familiarity = Number(this.#find(PAIR, ROOT) >= 0) + Number(this.#find(TRIPLE, ROOT) >= 0);
    const rarity = this.synapses.state('rarity', 'target')[last.path[last.path.length - 1]];
    this.#gate.open(memory, rarity, last.narrow, familiarity);
  }

  #follow(memory: WorkingMemory, word: number, lesson: Lesson | undefined): number {
    const { members, words } = this.#cells;
    this.#begin(memory);
    let lasting = 1;
    let group = ROOT;
    for (const unit of words[word].path) {
      if (members[group].length > 1) {
        const total = this.#compete(memory, group);
        const place = members[group].indexOf(unit);
        lasting *= this.#odds[place] / total;
        if (lesson) this.#correct(group, place, total, lesson);
      }
      group = unit;
    }
    const { shares } = this.#gate;
    const credit = this.#credit;
    let probability = 0;
    for (let route = 0; route < ROUTES; route++) {
      credit[route] = shares[route] && shares[route] * (route === 0 ? lasting : memory.share(route - 1, word));
      probability += credit[route];
    }
    for (let route = 0; route < ROUTES; route++) credit[route] /= probability;
    return probability;
  }

  /** Each context has a cell of its own for each group, so that a spike reaches only the units that are competing. */
  #find(kind: number, group: number): number {
    return this.#contexts.find(mix(this.#keys[kind], group));
  }

  /** Fills in the odds of a group's members, and returns their sum. */
  #compete(memory: WorkingMemory, group: number): number {
    const { members, wordOf } = this.#cells;
    const units = members[group];
    const found = this.#found;
    this.#active.count = 0;
    for (let kind = 0; kind < found.length; kind++) {
      const { refines } = CONTEXT_KINDS[kind];
      found[kind] = refines >= 0 && found[refines] < 0 ? BARRED : this.#find(kind, group);
      if (found[kind] >= 0) this.#active.add(found[kind], 1);
    }
    const drive = this.synapses.propagate(this.#active.activity, this.#drive.clear()).values;
    if (units.length > this.#odds.length) {
      this.#odds = new Float64Array(2 * units.length);
      this.#primed = new Int32Array(2 * units.length);
    }
    const { now, fired, firedBefore } = memory;
    const rarities = this.synapses.state('rarity', 'target');
    const priming = this.#priming;
    const odds = this.#odds;
    const primed = this.#primed;
    let total = 0;
    for (let place = 0; place < units.length; place++) {
      const unit = units[place];
      const rarity = rarities[unit] | 0 || OCTAVES - 1;
      // A unit that has not fired since working memory began is taken to have last done so at its usual interval.
      const age = octave((now - (fired[unit] || -1 << rarity)) | 0);
      const ageBefore = octave((now - (firedBefore[unit] || -2 << rarity)) | 0);
      const level = group === ROOT ? 0 : wordOf[unit] < 0 ? 1 : 2;
      primed[place] = 2 * (((level * OCTAVES + rarity) * OCTAVES + age) * OCTAVES + ageBefore);
      odds[place] = Math.exp(drive[unit] + priming[primed[place]]);
      total += odds[place];
    }
    return total;
  }

  /** The delta rule, on the group that has just competed. */
  #correct(group: number, winner: number, total: number, lesson: Lesson): void {
    const units = this.#cells.members[group];
    const priming = this.#priming;
    const odds = this.#odds;
    const primed = this.#primed;
    const errors = this.#errors;
    let pool = this.#pool;
    errors.count = this.#active.count = 0;
    for (let place = 0; place < units.length; place++) {
      const error = Number(place === winner) - odds[place] / total;
      // Small errors are pooled, and the unit that fills the pool takes it all: fewer changes, and no bias.
      const small = error < 0 && error > -QUANTUM;
      if (small) pool += error;
      else errors.add(units[place], error);
      if (pool <= -QUANTUM) {
        errors.add(units[place], -QUANTUM);
        pool += QUANTUM;
      }
      const at = primed[place];
      priming[at + 1] += error * error;
      priming[at] += (PRIMING_RATE * error) / Math.sqrt(1 + priming[at + 1]);
    }
    this.#pool = pool;
    const surprised = odds[winner] < WELL_PREDICTED * total;
    for (let kind = 0; kind < CONTEXT_KINDS.length; kind++) {
      const { gain, refines } = CONTEXT_KINDS[kind];
      let cell = this.#found[kind];
      if (cell === -1 && (surprised || refines < 0)) cell = this.#contexts.recruit(mix(this.#keys[kind], group));
      if (cell >= 0) this.#active.add(cell, gain);
    }
    this.#teacher.teach(this.#active.activity, errors.activity, lesson);
    const uses = this.synapses.state('uses', 'source');
    for (let i = 0; i < this.#active.count; i++) uses[this.#active.cells[i]]++;
  }

  /** Frees the least used cells, until a third of the room is clear. */
  #prune(): void {
    const { synapses } = this;
    const uses = synapses.state('uses', 'source');
    const idle: number[] = [];
    let remaining = synapses.count;
    for (let bar = 0; remaining > (2 / 3) * this.#maxSynapses; bar++) {
      for (let cell = 0; cell < synapses.sources; cell++) {
        if (uses[cell] !== bar) continue;
        remaining -= synapses.fanOut(cell);
        idle.push(cell);
      }
    }
    synapses.removeSources(idle);
    this.#contexts.release(idle);
  }
}
