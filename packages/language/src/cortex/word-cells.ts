import type { Vectors } from '@brain/text';
import type { Store } from './store.ts';
import { traitsOf, type WordTraits } from './word-groups.ts';

/** The cell that fires when a sentence is over, and before it starts. */
export const END = 0;
/** The unit above all groups. */
export const ROOT = 0;

export interface WordCell extends Omit<WordTraits, 'groups'> {
  text: string;
  /** The units that fire with the word: its groups, widest first, and last its own. */
  path: number[];
}

/**
 * The word-motor region. Each word has a cell, which never moves as the vocabulary grows. Words compete within
 * small groups, and groups with each other, so that a word costs about a hundred units and not the whole vocabulary.
 */
export class WordCells {
  readonly words: WordCell[] = [];
  /** By unit: the units that compete under it. */
  readonly members: number[][] = [[]];
  /** By unit: its word, or −1 for a group. */
  readonly wordOf: number[] = [-1];
  readonly #cells = new Map<string, number>();
  readonly #groups = new Map<string, number>();
  readonly #table: Vectors;

  constructor(store: Store, table: Vectors) {
    this.#table = table;
    for (const text of store.json('words', () => this.words.map((word) => word.text)) ?? ['']) this.recruit(text);
  }

  /** The word's cell, or −1. */
  find(text: string): number {
    return this.#cells.get(text) ?? -1;
  }

  recruit(text: string): number {
    const found = this.#cells.get(text);
    if (found !== undefined) return found;
    const cell = this.words.length;
    const { groups, ...traits } = traitsOf(text, this.#table);
    const path: number[] = [];
    let above = ROOT;
    for (const group of groups) {
      const name = `${above} ${group}`;
      above = this.#groups.get(name) ?? this.#addUnit(above, -1);
      this.#groups.set(name, above);
      path.push(above);
    }
    path.push(this.#addUnit(above, cell));
    this.words.push({ text, path, ...traits });
    this.#cells.set(text, cell);
    return cell;
  }

  #addUnit(above: number, word: number): number {
    const unit = this.members.push([]) - 1;
    this.wordOf.push(word);
    this.members[above].push(unit);
    return unit;
  }
}
