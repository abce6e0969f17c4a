import type { Role } from '../hippocampus/hippocampus.ts';
import type { Sense } from '../senses/sense.ts';
import type { Word } from '../senses/word.ts';
import type { Probe, Term } from './cue.ts';
import { sum } from './evidence.ts';

/** How strongly a term reaches an engram and what surrounds it. Each scale includes those before it. */
export interface Presence {
  exact: number;
  own: number;
  /** The headings and the lead-in above it. */
  titled: number;
  /** The sentences on either side, in its paragraph. */
  near: number;
  passage: number;
  section: number;
  /** Its section, fading with the distance. */
  around: number;
  /** All of these in one number. */
  reach: number;
}

/** The first place in an ascending list that holds `value` or more. */
export function bisect(list: ArrayLike<number>, value: number): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (list[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const holds = (list: ArrayLike<number>, value: number): boolean => list[bisect(list, value)] === value;

/** Word vectors nearer than this begin to count as a match. */
const SIMILAR = 0.3;
const SAME_ROOT = 0.75;
/** At this many sentences away a term counts half. */
const AROUND = 4;

/** An engram that a cue has woken. It replays only when its words are needed. */
export class Trace {
  readonly role: Role;
  /** Whether its paragraph has other sentences. */
  readonly inProse: boolean;
  /** The nearest first. */
  readonly ancestors: number[] = [];
  #senses: Sense[] | undefined;
  #words: Word[] | undefined;
  readonly #presences = new Map<Term, Presence>();
  readonly #likenesses = new Map<Term, number>();

  constructor(
    readonly probe: Probe,
    readonly engram: number,
  ) {
    const { role, parent, passage } = probe.memory.tags;
    this.role = role[engram] as Role;
    this.inProse = passage[engram - 1] === passage[engram] || passage[engram + 1] === passage[engram];
    for (let above = parent[engram]; above; above = parent[above]) this.ancestors.push(above);
  }

  /** Its words without their tags, which cost far more. */
  get senses(): Sense[] {
    this.#senses ??= this.probe.memory.forms(this.engram).map((form) => this.probe.senses.of(form.trimStart()));
    return this.#senses;
  }

  get words(): Word[] {
    this.#words ??= this.probe.senses.tag(this.probe.memory.forms(this.engram));
    return this.#words;
  }

  get text(): string {
    return this.probe.memory.text(this.engram);
  }

  /** The sentence that many places away in its paragraph. */
  neighbour(offset: number): Trace | undefined {
    const { passage } = this.probe.memory.tags;
    const other = this.engram + offset;
    return passage[other] === passage[this.engram] ? this.probe.trace(other) : undefined;
  }

  presence(term: Term): Presence {
    let found = this.#presences.get(term);
    if (found) return found;
    let [exact, own, titled, near, inPassage, section, around] = [0, 0, 0, 0, 0, 0, 0];
    const { engram, ancestors } = this;
    const { passage, parent, owner } = this.probe.memory.tags;
    for (const { engrams, gain } of term.routes) {
      if (gain <= own) continue;
      const place = bisect(engrams, engram);
      if (engrams[place] === engram) own = gain;
      if (own === 1) exact = 1;
      for (let i = 0; i < ancestors.length && gain > Math.max(own, titled); i++)
        if (holds(engrams, ancestors[i])) titled = gain;
      // A row ascends, so the nearest engrams that the term reaches lie on either side of this one.
      for (let side = Math.max(0, place - 1); side <= place && side < engrams.length; side++) {
        const other = engrams[side];
        if (owner[other] !== owner[engram] || parent[other] !== parent[engram]) continue;
        const apart = Math.abs(other - engram);
        section = Math.max(section, gain);
        if (this.inProse) around = Math.max(around, gain / (1 + apart / AROUND));
        if (passage[other] !== passage[engram]) continue;
        inPassage = Math.max(inPassage, gain);
        if (apart === 1) near = Math.max(near, gain);
      }
    }
    titled = Math.max(own, titled);
    near = Math.max(titled, near);
    inPassage = Math.max(near, inPassage);
    // The neighbours of a lone fact are about other things.
    section = this.inProse || ancestors.length > 0 ? Math.max(inPassage, section) : inPassage;
    around = Math.max(near, around);
    const reach = 0.38 * own + 0.1 * titled + 0.15 * near + 0.15 * inPassage + 0.17 * around + 0.05 * section;
    found = { exact, own, titled, near, passage: inPassage, around, section, reach };
    this.#presences.set(term, found);
    return found;
  }

  reach(term: Term): number {
    return this.presence(term).reach;
  }

  /** The term's match with the nearest word in meaning. */
  likeness(term: Term): number {
    let likeness = this.#likenesses.get(term);
    if (likeness !== undefined) return likeness;
    likeness = this.presence(term).own;
    const { sense, tag } = term.word;
    if (likeness < 1 && tag !== 'CD' && !term.second) {
      for (const other of this.senses) {
        const match =
          other.stem === ''
            ? 0
            : sense.sharesRoot(other)
              ? SAME_ROOT
              : (sense.similarity(other) - SIMILAR) / (1 - SIMILAR);
        if (match > likeness && !sense.opposes(other)) likeness = match;
      }
    }
    this.#likenesses.set(term, likeness);
    return likeness;
  }

  /** Where the term, or failing that a word of like meaning, stands. */
  places(term: Term): number[] {
    const { exact, own } = this.presence(term);
    const places: number[] = [];
    if (own === 0) return places;
    const { stem, sense } = term.word;
    this.senses.forEach((other, place) => {
      if (exact ? other.stem === stem : sense.alike.has(other.stem)) places.push(place);
    });
    return places;
  }

  /** The weighted share of the terms that it has in the same order. */
  alignment(terms: readonly Term[]): number {
    const row = new Float32Array(terms.length + 1);
    for (const { stem } of this.senses) {
      let diagonal = 0;
      for (let i = 0; i < terms.length && stem !== ''; i++) {
        const matched = terms[i].word.stem === stem ? diagonal + terms[i].weight : 0;
        diagonal = row[i + 1];
        row[i + 1] = Math.max(matched, row[i], diagonal);
      }
    }
    return row[terms.length] / (sum(terms, (term) => term.weight) || 1);
  }

  /** Whether it has the opposite of a term in place of the term. */
  contradicts(term: Term): boolean {
    return !this.presence(term).exact && this.senses.some((other) => term.word.sense.opposes(other));
  }
}
