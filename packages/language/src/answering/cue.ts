import { Drive, type GrowingSynapses } from '@brain/sparse';
import { wordSet } from '@brain/text';
import { type Field, type Hippocampus, Role } from '../hippocampus/hippocampus.ts';
import type { Senses } from '../senses/senses.ts';
import type { Word } from '../senses/word.ts';

import { bisect, holds, Trace } from './trace.ts';

/** A stem cell that a key word fires, and the engrams that it reaches, in ascending order. */
export interface Route {
  cell: number;
  /** 1 for the word's own stem, and less for one of like meaning. */
  gain: number;
  engrams: ArrayLike<number>;
}

/** A key word, as one field knows it. */
export interface Term {
  word: Word;
  /** Its surprise in nats, scaled by its part of speech. */
  weight: number;
  /** How many engrams its own stem reaches. */
  count: number;
  routes: Route[];
  /** For a conjunction, the word that must follow. */
  second?: Word;
}

const GRAMMAR = /^(DT|WH|CC|TO|EX|BE|DO|MD|HAVE|NOT|POS|PUNCT|SYM|PRP\$?)$/;
const EMPTY = wordSet(`also just ever really actually exactly usually typically generally often please so very too then
  than if while because about into such own else many much some still now here whether`);
/** Words that frame a question more than they say what it is about. */
const FRAME = wordSet(`following statement statements best true false correct correctly accurately accurate describe
  describes described example examples type types kind kinds sort name named call called calls known know term termed refer
  refers referred mean means meaning meant define defined definition word considered according happen happens happened
  likely most main thing things someone something somebody people person one other another use used uses get gets got
  make makes made take takes took go goes come comes came located say says tell tells give gives gave see find
  visit lie lies appear appears seem seems help helps lets nickname letters exist exists text try tries tried`);

export const isFrame = (word: Word): boolean => FRAME.has(word.lower) && word.tag !== 'NNP';
export const isPerson = ({ stem, tag }: Word): boolean => (stem === 'i' || stem === 'you') && tag !== 'NNP';

export const isKey = (word: Word): boolean =>
  word.stem !== '' && (isPerson(word) || (!GRAMMAR.test(word.tag) && !EMPTY.has(word.lower)));

function emphasis(word: Word): number {
  if (isFrame(word) || isPerson(word)) return 0.35;
  if (word.tag === 'IN' || word.tag === 'RP') return 0.3;
  if (word.tag.startsWith('RB')) return 0.6;
  return word.tag.startsWith('VB') ? 0.8 : 1;
}

/** How many sentences of general English weigh in beside a field's own counts. */
const PRIOR_SENTENCES = 200;
const RAREST_RANK = 30_000;
/** Two words that each reach more engrams than this are not worth pairing. */
const COMMON = 2000;
const PAIR_GAIN = 0.35;

/** Asks one field. It lives for one question, and keeps the engrams that it has replayed. */
export class Probe {
  readonly cues: GrowingSynapses;
  /** How many engrams it attends to. */
  readonly size: number;
  private readonly traces = new Map<number, Trace>();

  constructor(
    readonly memory: Hippocampus,
    readonly senses: Senses,
    readonly field: Field,
    /** Attends to these engrams alone, as if nothing else had been read. */
    private readonly only?: { first: number; end: number },
  ) {
    this.cues = memory.projections[field];
    this.size = only ? only.end - only.first : memory.sizes[field];
  }

  /** The key words, each stem once. */
  terms(words: readonly Word[]): Term[] {
    const terms = new Map<string, Term>();
    for (const word of words) if (isKey(word) && !terms.has(word.stem)) terms.set(word.stem, this.term(word));
    return [...terms.values()];
  }

  /** A conjunction for each two key words side by side. It reaches the engrams that replay them in that order. */
  conjunctions(words: readonly Word[], terms: readonly Term[]): Term[] {
    const { stemCells } = this.memory.lexicon;
    const bound = words.filter((word) =>
      word.tag === 'PUNCT' ? word.text !== '-' : word.stem !== '' && word.tag !== 'DT',
    );
    const termOf = (word: Word) =>
      isKey(word) && !isFrame(word) ? terms.find((term) => term.word.stem === word.stem) : undefined;
    return bound.slice(1).flatMap((second, i): Term[] => {
      const [a, b] = [termOf(bound[i]), termOf(second)];
      if (!a?.count || !b?.count || Math.min(a.count, b.count) > COMMON) return [];
      const [rare, common] = a.count < b.count ? [a, b] : [b, a];
      const engrams = Array.from(rare.routes[0].engrams).filter((engram) => {
        if (!holds(common.routes[0].engrams, engram)) return false;
        let last = 0;
        for (const word of this.memory.replay(engram)) {
          if (last === a.routes[0].cell && stemCells[word] === b.routes[0].cell) return true;
          last = stemCells[word] || last;
        }
        return false;
      });
      if (engrams.length === 0) return [];
      const weight = PAIR_GAIN * this.surprise(engrams.length, -1);
      return [{ word: bound[i], second, weight, count: engrams.length, routes: [{ cell: 0, gain: 1, engrams }] }];
    });
  }

  /** Homeostatic scaling: the more engrams a cell reaches, the less each of its synapses counts. */
  surprise(count: number, rank: number): number {
    // By Zipf's law the word of rank r is in about 2/r of all sentences.
    const general = 2 / (10 + (rank < 0 ? RAREST_RANK : Math.min(rank, RAREST_RANK)));
    const local = (Math.max(1, count) + PRIOR_SENTENCES * general) / (this.size + PRIOR_SENTENCES);
    return -(0.8 * Math.log(local) + 0.2 * Math.log(general));
  }

  /** Fires the terms' stem cells. */
  drive(terms: readonly Term[], into: Drive): Drive {
    into.clear();
    for (const { routes, weight, second } of terms) {
      for (const { cell, gain, engrams } of routes) {
        const strength = weight * (gain < 1 ? gain / 2 : 1);
        if (second || this.only) for (let i = 0; i < engrams.length; i++) into.add(engrams[i], strength);
        else this.cues.propagate(cell, into, strength);
      }
    }
    return into;
  }

  /** An engram's own drive, with what spreads to it from its neighbours and its heading. */
  spread(drive: Drive, engram: number): number {
    const { passage, parent } = this.memory.tags;
    const { values } = drive;
    let beside = 0;
    for (let other = Math.max(1, engram - 2); other <= engram + 2 && other < values.length; other++) {
      if (other === engram || passage[other] !== passage[engram]) continue;
      beside = Math.max(beside, values[other] * (Math.abs(other - engram) === 1 ? 0.35 : 0.2));
    }
    const above = parent[engram];
    return drive.get(engram) + beside + (above ? 0.3 * (drive.get(above) + drive.get(parent[above])) : 0);
  }

  /** Whether the engram holds something that can be stated. */
  states(engram: number): boolean {
    const { role, muted } = this.memory.tags;
    return !muted[engram] && role[engram] !== Role.heading && role[engram] !== Role.prompt;
  }

  stating(engrams: Iterable<number>): Trace[] {
    return [...engrams].filter((engram) => this.states(engram)).map((engram) => this.trace(engram));
  }

  trace(engram: number): Trace {
    let trace = this.traces.get(engram);
    if (!trace) {
      trace = new Trace(this, engram);
      this.traces.set(engram, trace);
    }
    return trace;
  }

  private term(word: Word): Term {
    const route = (stem: string, gain: number): Route => {
      const cell = this.memory.lexicon.stems.find(stem);
      const { cells } = this.cues.row(cell);
      const { only } = this;
      return { cell, gain, engrams: only ? cells.subarray(bisect(cells, only.first), bisect(cells, only.end)) : cells };
    };
    const own = route(word.stem, 1);
    const surprise = this.surprise(own.engrams.length, word.sense.rank);
    const routes = [own];
    if (!isPerson(word) && word.tag !== 'CD') {
      for (const [stem, likeness] of word.sense.alike) {
        const other = route(stem, likeness);
        other.gain *= Math.min(1, this.surprise(other.engrams.length, word.sense.rank) / surprise);
        routes.push(other);
      }
    }
    const reaching = routes.filter(({ engrams }) => engrams.length > 0);
    return { word, weight: surprise * emphasis(word), count: own.engrams.length, routes: reaching };
  }
}

/** The share of the terms' weight that `found` accounts for. */
export function share(terms: readonly Term[], found: (term: Term) => number | boolean): number {
  let [part, whole] = [0, 0];
  for (const term of terms) {
    part += term.weight * +found(term);
    whole += term.weight;
  }
  return part / (whole || 1);
}

/** Buffers that outlive a question, since each is as long as the hippocampus. */
export class Scratch {
  readonly question = new Drive();
  readonly choice = new Drive();
  readonly joint = new Drive();
}
