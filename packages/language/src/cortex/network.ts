import type { Vectors } from '@brain/text';
import { hashText } from '@brain/text/maths';
import type { Meaning } from '../meaning/meaning.ts';
import type { Conjunctions } from './conjunctions.ts';
import { isSpellable, Letters } from './letters.ts';
import { NextWord } from './next-word.ts';
import { Regions } from './regions.ts';
import { type Relation, Relations } from './relations.ts';
import { Semantics } from './semantics.ts';
import { Sounds } from './sounds.ts';
import type { Store } from './store.ts';
import { Syllables } from './syllables.ts';
import { END, WordCells } from './word-cells.ts';
import { WorkingMemory } from './working-memory.ts';

/** Every cell and synapse of the cortex, and how a word or a sentence is written into them. */
export class Network {
  readonly store: Store;
  readonly meaning: Meaning;
  readonly cells: WordCells;
  readonly nextWord: NextWord;
  readonly semantics: Semantics;
  readonly letters: Letters;
  readonly sounds: Sounds;
  readonly syllables: Syllables;
  readonly relations: Relations;
  readonly #memory: WorkingMemory;
  /** A cell for each sentence met. It tells that a sentence is familiar, and cannot give one back. */
  readonly #familiar: Conjunctions;
  /** By word: its usual form, and by how many uses that leads. */
  readonly #forms: Record<number, [form: string, lead: number]>;

  /** `table` is the built-in one, which gives words their classes whatever vectors give them meaning. */
  constructor(store: Store, meaning: Meaning, table: Vectors) {
    const regions = new Regions(store);
    this.store = store;
    this.meaning = meaning;
    this.cells = new WordCells(store, table);
    this.nextWord = new NextWord(store, this.cells);
    this.semantics = new Semantics(regions, meaning.vectors.dimensions);
    this.letters = new Letters(regions);
    this.sounds = new Sounds(store, regions);
    this.syllables = new Syllables(regions);
    this.relations = new Relations(regions, this.semantics);
    this.#memory = new WorkingMemory(this.cells);
    this.#familiar = store.conjunctions('sentences');
    this.#forms = store.json('forms', () => this.#forms) ?? {};
  }

  /** A word's cell, or −1. */
  find(token: string): number {
    return token === '' ? -1 : this.cells.find(keyOf(token));
  }

  /** A word's cell. On first meeting the word, the cortex binds it to its letters and its meaning. */
  meet(token: string): number {
    const text = keyOf(token);
    let word = this.cells.find(text);
    if (word >= 0) return word;
    word = this.cells.recruit(text);
    this.semantics.learn(word, this.cells.words[word].content ? this.meaning.embed(text.split(' ')) : undefined);
    this.letters.learn(text, word, this.semantics.concept(word));
    if (isSpellable(text)) this.syllables.meet(text);
    if (token !== text) this.#forms[word] = [token, 0];
    return word;
  }

  /** A word as it is usually written. */
  written(word: number): string {
    return this.#forms[word]?.[0] ?? this.cells.words[word].text;
  }

  isFamiliar(sentence: readonly number[]): boolean {
    return this.#familiar.find(hashText(sentence.join())) >= 0;
  }

  learn(tokens: readonly string[], gain: number, order: Relation): void {
    const sentence = tokens.map((token) => this.meet(token));
    const memory = this.#memory;
    // A capital at the start of a sentence, or in a heading, says nothing about the word.
    if (/^[.?!]$/.test(tokens[tokens.length - 1])) {
      for (let i = 1; i < tokens.length; i++) this.#noteForm(sentence[i], tokens[i]);
    }
    this.relations.learn(sentence, this.cells.words, order, memory.subject);
    this.meaning.refine(tokens, gain);
    this.#familiar.recruit(hashText(sentence.join()));
    for (const word of [...sentence, END]) {
      this.nextWord.learn(memory, word, gain);
      memory.hear(word);
    }
  }

  /** A running majority vote (Boyer and Moore 1981). */
  #noteForm(word: number, token: string): void {
    const usual = this.#forms[word];
    if (usual?.[0] === token) usual[1]++;
    else if (usual && usual[1] > 0) usual[1]--;
    else this.#forms[word] = [token, 1];
  }
}

const keyOf = (token: string): string => token.toLowerCase().replaceAll('’', "'");
