import { hebb, Teacher } from '@brain/plasticity';
import { arrayOf, GrowingSynapses, type TypedArray } from '@brain/sparse';
import { Names } from './names.ts';

export type Arrays = Record<string, TypedArray>;

/** The projections and labelled cells of one memory, saved under one prefix. */
export class Pathways {
  readonly projections = new Map<string, GrowingSynapses>();
  private readonly labels = new Map<string, Names>();
  private readonly teachers = new Map<GrowingSynapses, Teacher>();

  constructor(
    private readonly prefix: string,
    private readonly saved?: Arrays,
  ) {}

  projection(name: string): GrowingSynapses {
    const { saved, prefix } = this;
    const synapses = saved ? GrowingSynapses.fromArrays(saved, `${prefix}.${name}.`) : new GrowingSynapses();
    this.projections.set(name, synapses);
    return synapses;
  }

  names(name: string): Names {
    const names = new Names(this.saved && arrayOf(this.saved, `${this.prefix}.${name}`, Uint8Array));
    this.labels.set(name, names);
    return names;
  }

  /** Hebb's rule at a rate of 1. */
  teacher(synapses: GrowingSynapses): Teacher {
    const teacher =
      this.teachers.get(synapses) ?? new Teacher(synapses, hebb({ rate: 1, bounds: Number.POSITIVE_INFINITY }));
    this.teachers.set(synapses, teacher);
    return teacher;
  }

  toArrays(): Arrays {
    const arrays: Arrays = {};
    for (const [name, synapses] of this.projections)
      Object.assign(arrays, synapses.toArrays(`${this.prefix}.${name}.`));
    for (const [name, names] of this.labels) arrays[`${this.prefix}.${name}`] = names.toBytes();
    return arrays;
  }
}

/** Stores an order as a primacy gradient: the earlier a cell, the stronger its synapse. A repeat has its own. */
export function bindQueue(synapses: GrowingSynapses, source: number, cells: number[]): void {
  for (const [place, cell] of cells.entries()) synapses.append(source, cell, 1 / (1 + place));
}

/** The targets of a cell, strongest first. */
export function queueOf(synapses: GrowingSynapses, source: number): number[] {
  if (synapses.fanOut(source) === 0) return [];
  const { cells, values } = synapses.row(source);
  return Array.from(values.keys())
    .sort((a, b) => values[b] - values[a])
    .map((slot) => cells[slot]);
}

/** A cell for each phrase, which says it again word by word. */
export class Phrases {
  readonly synapses: GrowingSynapses;
  private readonly words: Names;

  constructor(pathways: Pathways, name: string) {
    this.synapses = pathways.projection(name);
    this.words = pathways.names(`${name}-words`);
  }

  bind(text: string): number {
    const phrase = this.synapses.addSources();
    const words = text.split(/\s+/).map((word) => this.words.recruit(word));
    bindQueue(this.synapses, phrase, words);
    return phrase;
  }

  replay(phrase: number): string {
    return queueOf(this.synapses, phrase)
      .map((word) => this.words.all[word])
      .join(' ');
  }
}
