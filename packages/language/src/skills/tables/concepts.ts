import { Drive, type GrowingSynapses } from '@brain/sparse';
import { inFigures, wordsOf } from '@brain/text';
import type { Names } from './names.ts';
import { bindQueue, type Pathways, Phrases, queueOf } from './pathways.ts';
import { type Table, type Value, WEIGHTS, type Weight } from './types.ts';

/** A longer value can be an answer, but cannot be named in a question. */
export const MAX_NAME_WORDS = 8;
/** Another name for a value drives its concept less, so "US" finds the country but "glasses" is not first "glass". */
const ALIAS = 0.6;

export const keyOf = (text: string): string => wordsOf(text).join(' ').replace(/\p{M}/gu, '');

/** A concept cell for each row of a table. Feature cells drive it, and it drives the phrases that are its values. */
export class Concepts {
  private readonly columns: Names;
  private readonly sources: Names;
  /** One for each conjunction of a column and a name. */
  private readonly features: Names;
  private readonly cues: GrowingSynapses;
  private readonly values: GrowingSynapses;
  private readonly phrases: Phrases;
  private readonly drive = new Drive();

  constructor(private readonly pathways: Pathways) {
    this.columns = pathways.names('columns');
    this.sources = pathways.names('sources');
    this.features = pathways.names('features');
    this.cues = pathways.projection('cues');
    this.values = pathways.projection('values');
    this.phrases = new Phrases(pathways, 'phrases');
  }

  learn({ columns, cues = columns.length }: Table, row: Value[][], source: string, weight: Weight): void {
    const concept = this.values.addSources();
    const strengths = new Map<number, number>();
    const phrases: number[] = [];
    for (const [i, name] of columns.entries()) {
      const column = this.columns.recruit(name);
      for (const value of row[i] ?? []) {
        const names = [value].flat();
        const phrase = this.phrases.bind(names[0]);
        this.phrases.synapses.state('column', 'source')[phrase] = column;
        phrases.push(phrase);
        for (const [place, key] of (i < cues ? names.map(keyOf) : []).entries()) {
          if (key === '' || key.split(' ').length > MAX_NAME_WORDS) continue;
          const feature = this.features.recruit(`${column} ${key}`);
          strengths.set(feature, Math.max(strengths.get(feature) ?? 0, place === 0 ? 1 : ALIAS));
        }
      }
    }
    const { dose, gain } = WEIGHTS[weight];
    const features = { cells: [...strengths.keys()], values: [...strengths.values()] };
    this.pathways.teacher(this.cues).bind(features, concept, { dose, gain });
    bindQueue(this.values, concept, phrases);
    this.values.state('source', 'source')[concept] = this.sources.recruit(source);
  }

  /** Whether any concept has this value. */
  knows(column: string, key: string): boolean {
    return this.recall([[column, key]]).length > 0;
  }

  /** The concepts on which all these features coincide, the most driven first. */
  recall(given: [column: string, key: string][]): number[] {
    const find = (column: string, key: string) => this.features.find(`${this.columns.find(column)} ${key}`);
    const features = new Set(given.map(([column, key]) => find(column, find(column, key) < 0 ? inFigures(key) : key)));
    if (features.has(-1) || features.size < given.length) return [];
    const { cells } = this.cues.propagate([...features], this.drive.clear()).top(this.drive.count);
    return [...cells].filter((concept) => [...features].every((feature) => this.cues.get(feature, concept) > 0));
  }

  valuesOf(concept: number, name: string): string[] {
    const [column, tags] = [this.columns.find(name), this.phrases.synapses.state('column', 'source')];
    return queueOf(this.values, concept).flatMap((phrase) =>
      tags[phrase] === column ? this.phrases.replay(phrase) || [] : [],
    );
  }

  sourceOf(concept: number): string {
    return this.sources.all[this.values.state('source', 'source')[concept]];
  }
}
