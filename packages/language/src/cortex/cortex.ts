import { digest } from '@brain/sparse';
import { builtInVectors, type Vectors } from '@brain/text';
import { hashText, hex, mix } from '@brain/text/maths';
import { type Component, type ComponentOptions, synthesise } from '../components/synthesise.ts';
import { LanguageError } from '../errors.ts';
import { Meaning, type MeaningState } from '../meaning/meaning.ts';
import { isSpellable } from './letters.ts';
import { Network } from './network.ts';
import { MAX_QUEUE } from './queue.ts';
import { REGION_PROJECTIONS } from './regions.ts';
import { RELATIONS, type Relation, strongestFirst } from './relations.ts';
import { seededRandom } from './sampling.ts';
import { checkName, checkRange, type SayOptions, settle } from './say-options.ts';
import { coinWords, DREAM_RATE, isWorthDreaming } from './sleep.ts';
import { type Composed, Speech } from './speech.ts';
import { type Arrays, Store } from './store.ts';
import type { Syllabified } from './syllables.ts';
import { END } from './word-cells.ts';
import { WorkingMemory } from './working-memory.ts';

export const CORTEX_PROJECTIONS = ['next-word', ...REGION_PROJECTIONS] as const;
export type CortexProjection = (typeof CORTEX_PROJECTIONS)[number];

export interface CortexOptions {
  seed?: number;
  vectors?: Vectors;
  tokenise: (text: string) => string[];
}

export interface CortexState {
  arrays: Arrays;
  /** The vectors and the table of classes that it was learned with. */
  meta: { version: number; vectors: string; classes: string };
}

export interface WordLesson {
  word: string;
  syllables?: readonly string[];
  /** The stressed syllable, from 0. */
  stress?: number;
  sounds?: readonly string[];
}

type Taught = WordLesson | { from: string; to: string; relation: Relation };

const VERSION = 1;

/** The slow learner: word order, spelling, sounds and meaning, and the speech that comes out of them. */
export class Cortex {
  readonly meaning: Meaning;
  readonly #table: Vectors;
  readonly #tokenise: CortexOptions['tokenise'];
  readonly #seed: number;
  readonly #lesions = new Set<{ projection: CortexProjection }>();
  #network: Network;
  /** Lessons that came from no sentence. They are read only after `clear`, to teach them again. */
  readonly #taught: Set<string>;
  /** The last of those, which have not been taught again yet. */
  #owed: Set<string>;
  #utterances = 0;

  constructor({ seed = 1, vectors = builtInVectors(), tokenise }: CortexOptions, saved?: CortexState) {
    const table = builtInVectors();
    this.#table = vectors.id === table.id ? vectors : table;
    this.#tokenise = tokenise;
    this.#seed = seed;
    const store = new Store(saved?.arrays);
    const state = this.#keep(store);
    this.meaning = new Meaning(vectors, state.meaning);
    this.#taught = new Set(state.taught);
    this.#owed = new Set(state.owed ? state.taught?.slice(-state.owed) : []);
    this.#network = new Network(store, this.meaning, this.#table);
    store.opened();
  }

  /** Whether a saved cortex was learned with these vectors. One that was not has to be learned again. */
  static fits({ meta }: CortexState, vectors = builtInVectors()): boolean {
    return meta.vectors === vectors.id && meta.classes === builtInVectors().id;
  }

  static restore(saved: CortexState, options: CortexOptions): Cortex {
    if (saved.meta.version > VERSION) {
      throw new LanguageError(`the saved cortex has version ${saved.meta.version}; this release reads ${VERSION}`);
    }
    if (!Cortex.fits(saved, options.vectors)) {
      throw new LanguageError(`the saved cortex was learned with other word vectors (${saved.meta.vectors})`);
    }
    return new Cortex(options, saved);
  }

  /** The lessons that it has yet to be taught again. A question that depends on them teaches them. */
  get owed(): number {
    return this.#owed.size;
  }

  /** A part at a time, so the result is one state only if nothing was learned meanwhile. */
  *saving(): Generator<void, CortexState> {
    const meta = { version: VERSION, vectors: this.meaning.vectors.id, classes: this.#table.id };
    return { arrays: yield* this.#network.store.saving(), meta };
  }

  /** Learns one sentence. `relation` tags its word order. */
  learn(tokens: readonly string[], { rate = 1, relation = 'next' }: { rate?: number; relation?: Relation } = {}): void {
    checkRange('rate', rate, 0, 10);
    checkName('relation', relation, RELATIONS);
    // Replay comes after the lessons, as it would have the first time. A scene or a dream need not wait for them.
    if (relation === 'next') this.#catchUp();
    const words = tokens.filter((token) => token.trim() !== '');
    if (words.length > 0 && rate > 0) this.#network.learn(words, rate, relation);
  }

  /** Unlearns all that came from sentences and dreams. What `teachWord` and `associate` taught stays. */
  clear(): void {
    const store = new Store();
    this.#keep(store);
    this.meaning.clear();
    this.#network = new Network(store, this.meaning, this.#table);
    this.#owed = new Set(this.#taught);
    this.#applyLesions();
  }

  /** Teaches those lessons again, one a step. A dictionary's take seconds, which `clear` should not. */
  *relearning(): Generator<void, void> {
    for (const lesson of this.#owed) {
      this.#owed.delete(lesson);
      this.#teach(JSON.parse(lesson));
      yield;
    }
  }

  knows(word: string): boolean {
    return this.#network.find(word) >= 0;
  }

  /** Composes a sentence about the prompt, or about whatever comes to mind. */
  say(prompt = '', options: SayOptions = {}): Composed {
    const settings = settle(options, this.meaning.vectors.dimensions);
    const random = seededRandom(options.seed ?? mix(this.#seed, this.#utterances++));
    return new Speech(this.#network, this.#tokenise(prompt), settings, random).compose();
  }

  /** Every word with its probability of coming next, likeliest first. The empty word is the end of the sentence. */
  predict(text: string): { word: string; probability: number }[] {
    const network = this.#network;
    const memory = new WorkingMemory(network.cells);
    for (const token of this.#tokenise(text)) {
      const word = network.find(token);
      if (word >= 0) memory.hear(word);
      if (/^[.!?]$/.test(token)) memory.hear(END);
    }
    return [...network.nextWord.distribution(memory)]
      .sort((a, b) => b[1] - a[1])
      .map(([word, probability]) => ({ word: network.written(word), probability }));
  }

  /** Composes freely and lightly learns what came out well, and then coins words. */
  dream({ sentences = 8, seed }: { sentences?: number; seed?: number } = {}): { dreams: string[]; coined: string[] } {
    const dreams: string[] = [];
    for (let i = checkRange('sentences', sentences, 0, 10_000, true); i > 0; i--) {
      const dream = this.say('', { seed: seed === undefined ? seed : mix(seed, i), tries: 3 });
      if (!isWorthDreaming(dream)) continue;
      this.learn(dream.words, { rate: DREAM_RATE, relation: 'dream' });
      dreams.push(dream.text);
    }
    return { dreams, coined: coinWords(this.#network) };
  }

  /** A learned word's letters, or nothing. A word with letters outside the inventory comes back whole, as written. */
  spell(text: string): string {
    this.#catchUp();
    const { semantics, letters, cells } = this.#network;
    const word = this.#network.find(text);
    const motor = word < 0 ? -1 : semantics.motor(word);
    if (motor < 0) return '';
    return isSpellable(cells.words[motor].text) ? letters.write(motor) : this.#network.written(motor);
  }

  /** The learned word that these letters evoke, even when misspelt. */
  recognise(written: string): string | null {
    this.#catchUp();
    const network = this.#network;
    const word = network.find(written);
    if (word >= 0 && !isSpellable(network.cells.words[word].text)) return network.written(word);
    return written.length > MAX_QUEUE ? null : this.#name(network.letters.read(written));
  }

  /** Learned words that start with these letters, commonest first. */
  complete(beginning: string, limit = 10): string[] {
    this.#catchUp();
    const { letters, nextWord } = this.#network;
    const words = letters.complete(beginning.slice(0, MAX_QUEUE)).sort((a, b) => nextWord.uses(b) - nextWord.uses(a));
    return words.slice(0, limit).map((word) => this.#network.written(word));
  }

  hear(sounds: readonly string[]): string | null {
    this.#catchUp();
    return this.#name(this.#network.sounds.hear(sounds));
  }

  /** The sounds that a word was taught with. */
  pronounce(text: string): string[] {
    this.#catchUp();
    const word = this.#network.find(text);
    return word < 0 ? [] : this.#network.sounds.pronounce(this.#network.semantics.concept(word));
  }

  /** Splits any word, learned or not. One with letters outside the inventory stays whole. */
  syllables(word: string): Syllabified {
    this.#catchUp();
    const lower = word.toLowerCase();
    if (lower === '' || !isSpellable(lower)) return { syllables: word === '' ? [] : [word], stress: 0 };
    const { syllables, stress } = this.#network.syllables.split(lower);
    const letters = [...word];
    return { syllables: syllables.map(({ length }) => letters.splice(0, length).join('')), stress };
  }

  teachWord({ word, syllables, stress, sounds }: WordLesson): void {
    checkWord(word);
    if (syllables && (syllables.join('').toLowerCase() !== word.toLowerCase() || syllables.includes(''))) {
      throw new LanguageError(`syllables: expected the parts of "${word}", got ${JSON.stringify(syllables)}`);
    }
    if (stress !== undefined) checkRange('stress', stress, 0, (syllables ?? word).length - 1, true);
    if (sounds) checkRange('the number of sounds', sounds.length, 1, MAX_QUEUE);
    this.#record({ word, syllables, stress, sounds });
  }

  associate(from: string, to: string, relation: Relation): void {
    this.#record({ from: checkWord(from), to: checkWord(to), relation: checkName('relation', relation, RELATIONS) });
  }

  /** The words that one kind of association leads to, strongest first. `first` and `question` lead from ''. */
  associations(text: string, relation: Relation): string[] {
    this.#catchUp();
    checkName('relation', relation, RELATIONS);
    const network = this.#network;
    const word = text === '' ? END : network.find(text);
    const words = word < 0 ? [] : strongestFirst(network.relations.from(word, [relation]));
    return words.filter((other) => other !== END).map((other) => network.written(other));
  }

  component(request: string, options?: ComponentOptions): Component {
    const { projections } = this.#network.store;
    const fingerprint = () => {
      const state = ['gate', 'sem-motor'].flatMap((name) => projections.get(name) ?? []).map(digest);
      return hex(hashText(`${state} ${request}`, this.#seed));
    };
    return synthesise(request, { meaning: this.meaning, tokenise: this.#tokenise, fingerprint }, options);
  }

  /** Silences a projection until the returned function is called. */
  lesion(projection: CortexProjection): () => void {
    const lesion = { projection: checkName('projection', projection, CORTEX_PROJECTIONS) };
    this.#lesions.add(lesion);
    this.#applyLesions();
    return () => {
      this.#lesions.delete(lesion);
      this.#applyLesions();
    };
  }

  stats(): { words: number; cells: number; synapses: number } {
    const { cells, store, nextWord } = this.#network;
    const synapses = [...store.projections.values()].reduce((sum, { count }) => sum + count, 0);
    return { words: cells.words.length - 1, cells: cells.members.length + nextWord.synapses.sources, synapses };
  }

  #applyLesions(): void {
    const silenced = new Set<string>([...this.#lesions].map(({ projection }) => projection));
    for (const [name, synapses] of this.#network.store.projections) synapses.silenced = silenced.has(name);
  }

  /** Has the store save what outlives the network, and returns what it held. */
  #keep(store: Store): { meaning?: MeaningState; taught?: string[]; owed?: number } {
    const embeddings = store.floats('embeddings', () => this.meaning.embeddings());
    const refined = store.json('refined', () => this.meaning.refined());
    const taught = store.json('taught', () => [...this.#taught]);
    const owed = store.json('owed', () => this.#owed.size);
    return { meaning: refined && embeddings && { ...refined, embeddings }, taught, owed };
  }

  /** A lesson given again moves to the end of the record, so that the latest still wins after `clear`. */
  #record(lesson: Taught): void {
    const record = JSON.stringify(lesson);
    this.#taught.delete(record);
    this.#taught.add(record);
    this.#owed.delete(record);
    if (this.#owed.size > 0) this.#owed.add(record);
    else this.#teach(lesson);
  }

  /** For whatever depends on the lessons. */
  #catchUp(): void {
    for (const _ of this.relearning());
  }

  #teach(lesson: Taught): void {
    const network = this.#network;
    if ('relation' in lesson) {
      network.relations.associate(network.meet(lesson.from), network.meet(lesson.to), lesson.relation);
      return;
    }
    const word = network.meet(lesson.word);
    const { text } = network.cells.words[word];
    if (lesson.sounds) network.sounds.learn(lesson.sounds, network.semantics.concept(word));
    if (!isSpellable(text)) return;
    const given = lesson.syllables?.map((syllable) => syllable.toLowerCase());
    if (given) network.syllables.teachBreaks(given);
    if (lesson.stress === undefined) return;
    const syllables = given ?? network.syllables.split(text).syllables;
    if (lesson.stress < syllables.length) network.syllables.teachStress(syllables, lesson.stress);
  }

  #name(concept: number): string | null {
    return concept < 0 ? null : this.#network.written(this.#network.semantics.wordOf(concept));
  }
}

function checkWord(word: string): string {
  if (typeof word === 'string' && word.trim() !== '') return word;
  throw new LanguageError(`expected a word, got ${JSON.stringify(word)}`);
}
