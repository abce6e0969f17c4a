import { isWord } from '../meaning/content.ts';
import { addScaled, cosine, dot, normalise, scale } from '../meaning/vector.ts';
import type { Network } from './network.ts';
import { HEARD, type Relation, strongestFirst } from './relations.ts';
import { overlap, type Random, sample } from './sampling.ts';
import type { Settings } from './say-options.ts';
import { regroup } from './semantics.ts';
import { END } from './word-cells.ts';
import { WorkingMemory } from './working-memory.ts';

export interface Composed {
  kind: 'composed';
  /** Empty if the cortex has nothing to say it with. */
  text: string;
  /** Its tokens, punctuation included. */
  words: string[];
  /** The cosine of its meaning with what it set out to speak of. */
  coherence: number;
  novelty: {
    /** The share of its word pairs that it never met, dreams aside. */
    unseenPairs: number;
    /** The share of its words that it never met in a sentence. */
    untaughtWords: number;
    /** Whether it never met the whole sentence, or dreamed it. */
    newSentence: boolean;
  };
}

/** What is injected into sem, and each source's part in it. */
const BUDGET = 1.5;
const SHARES = { intent: 0.4, concept: 0.3, schema: 0.15, state: 0.1, feedback: 0.05 };
const FEEDBACK_DECAY = 0.85;
/** Factors on a word's score. */
const AMONG_LAST_FOUR = 0.7;
const SAID_BEFORE = 0.03;
const UNSEEN_PAIR = 0.003;
const FAVOURED = 3;
/** The full stop's score is multiplied by this for each word past the aim, and divided for each word short of it. */
const URGE_TO_STOP = 1.8;
/** Outputs as alike as this are saturated, and get the full temperature. */
const SATURATED = 0.7;
const MIN_COHERENCE = 0.1;
/** Groups less likely than this are not opened, but the commonest followers of the last word are always weighed. */
const FLOOR = 1e-3;
const FOLLOWERS = 24;
/** What a try loses, in coherence, for a nat of surprise a word, for each word off the aim, and for not ending. */
const COSTS = { surprise: 0.25, length: 0.025, unfinished: 1 };

const STOP = /^[.!?]$/;
const CLITIC = /^(n't|'\p{L}+)$/u;

/** One act of composing: several tries at a sentence, a word at a time. */
export class Speech {
  readonly #network: Network;
  readonly #settings: Settings;
  readonly #random: Random;
  /** The cells of the prompt's content words. */
  readonly #cues: number[];
  readonly #favoured: Set<number>;
  /** What the sentence should be about, and all that is injected but the feedback. */
  readonly #subject: Float32Array;
  readonly #injected: Float32Array;
  readonly #followers = new Map<number, { counts: Map<number, number>; commonest: number[] }>();

  constructor(network: Network, prompt: readonly string[], settings: Settings, random: Random) {
    const { meaning, cells, relations } = network;
    this.#network = network;
    this.#settings = settings;
    this.#random = random;
    this.#favoured = new Set(settings.favoured.map((word) => network.find(word)));
    this.#cues = prompt.map((token) => network.find(token)).filter((word) => cells.words[word]?.content);
    const intent = meaning.embed(prompt);
    const topic = normalise(settings.topic);
    if (this.#cues.length === 0) this.#cues = this.#associate(dot(intent, intent) > 0 ? intent : topic);
    const related = this.#cues.flatMap((word) => strongestFirst(relations.from(word, ['definition'])).slice(0, 1));
    const concept = meaning.embed([...this.#cues, ...related].map((word) => cells.words[word].text));
    normalise(addScaled(concept, topic, 1));
    this.#subject = addScaled(scale(intent, SHARES.intent), concept, SHARES.concept);
    this.#injected = addScaled(this.#subject.slice(), normalise(settings.schema), SHARES.schema);
    addScaled(this.#injected, regroup(settings.state, concept.length), SHARES.state);
  }

  compose(): Composed {
    const { tries, aim, maxWords } = this.#settings;
    let best = { sentence: [] as number[], merit: Number.NEGATIVE_INFINITY };
    for (let attempt = 0; attempt < tries; attempt++) {
      // Two tries in three start from a cue, and the third finds its own way to the subject.
      const { sentence, surprise } = this.#speak(attempt % 3 < 2 ? this.#opening(attempt) : []);
      const merit =
        this.#coherence(sentence) -
        COSTS.surprise * surprise -
        COSTS.length * Math.abs(this.#length(sentence) - aim) -
        COSTS.unfinished * Number(!STOP.test(this.#text(sentence.at(-1) ?? END)));
      if (sentence.length > 0 && merit > best.merit) best = { sentence, merit };
    }
    const adrift = dot(this.#subject, this.#subject) > 0 && this.#coherence(best.sentence) < MIN_COHERENCE;
    return this.#report(adrift || maxWords === 1 ? this.#strongestWord(best.sentence) : best.sentence);
  }

  /** With no known word to start from: a word that `vector` drives, or else any that has been in a sentence. */
  #associate(vector: Float32Array): number[] {
    const { cells, nextWord, semantics } = this.#network;
    const drive = semantics.inject(vector);
    const weights = cells.words.map((cell, word): [number, number] => {
      const uses = cell.content && /^\p{L}{2}/u.test(cell.text) ? nextWord.uses(word) : 0;
      return [word, uses && (drive.count > 0 ? drive.get(word) : this.#random() ** (1 / Math.sqrt(uses)))];
    });
    const word = sample(weights, { temperature: 0, topK: 1, topP: 1 }, this.#random);
    return word === undefined ? [] : [word];
  }

  /** A cue, after a word that often starts a sentence and often leads to it, or alone. */
  #opening(attempt: number): number[] {
    if (this.#cues.length === 0) return [];
    const cue = this.#cues[Math.floor(attempt / 3) % this.#cues.length];
    const { counts, commonest } = this.#followersOf(END);
    const openings: [number[], number][] = [[[cue], counts.get(cue) ?? 1e-6]];
    for (const first of this.#settings.maxWords > 1 ? commonest : []) {
      const leads = (this.#followersOf(first).counts.get(cue) ?? 0) / this.#network.nextWord.uses(first);
      if (this.#mayFollow(first, [])) openings.push([[first, cue], (counts.get(first) ?? 0) * leads]);
    }
    const opening = sample(openings, this.#settings, this.#random) ?? [];
    return this.#settings.intent === 'question' && opening.length < 2 ? [] : opening;
  }

  /** The sentence, and its mean surprise a word. */
  #speak(opening: readonly number[]): { sentence: number[]; surprise: number } {
    const { cells, nextWord, semantics } = this.#network;
    const memory = new WorkingMemory(cells);
    for (const word of [...this.#cues, END]) memory.hear(word);
    const feedback = new Float32Array(this.#subject.length);
    const sentence: number[] = [];
    let previous = new Map<number, number>();
    let likeness = 0;
    let surprise = 0;
    while (!STOP.test(this.#text(memory.recent[0]))) {
      const output = nextWord.distribution(memory, FLOOR);
      if (!nextWord.driven) break;
      likeness += sentence.length === 0 ? 1 : overlap(output, previous);
      previous = output;
      const temperature = this.#settings.temperature * Math.min(1, likeness / (sentence.length + 1) / SATURATED);
      const word =
        opening[sentence.length] ??
        sample(this.#scores(output, memory, sentence, feedback), { ...this.#settings, temperature }, this.#random);
      if (word === undefined || word === END) break;
      if (this.#length([...sentence, word]) > this.#settings.maxWords) break;
      if (sentence.length >= opening.length) surprise -= Math.log(nextWord.probability(memory, word));
      sentence.push(word);
      memory.hear(word);
      addScaled(scale(feedback, FEEDBACK_DECAY), semantics.readBack([word]), 1);
    }
    return { sentence, surprise: surprise / Math.max(1, sentence.length - opening.length) };
  }

  /** The next-word probabilities, weighted by what sem drives and by what has been said. */
  #scores(output: Map<number, number>, memory: WorkingMemory, sentence: readonly number[], feedback: Float32Array) {
    const { cells, nextWord, semantics } = this.#network;
    const { counts, commonest } = this.#followersOf(memory.recent[0]);
    const injected = addScaled(this.#injected.slice(), normalise(feedback.slice()), SHARES.feedback);
    const drive = semantics.inject(scale(injected, BUDGET));
    const overshoot = this.#length(sentence) - this.#settings.aim;
    const scores = new Map<number, number>();
    for (const word of new Set([...output.keys(), ...commonest])) {
      if (!this.#mayFollow(word, sentence)) continue;
      let score = (output.get(word) ?? nextWord.probability(memory, word)) * Math.exp(drive.get(word));
      if (!counts.has(word)) score *= UNSEEN_PAIR;
      if (memory.recent.includes(word)) score *= AMONG_LAST_FOUR;
      if (this.#favoured.has(word)) score *= FAVOURED;
      const again = sentence.some(
        (said, i) => said === word && (cells.words[word].content || sentence[i - 1] === memory.recent[0]),
      );
      if (again) score *= SAID_BEFORE;
      if (word === END || STOP.test(this.#text(word))) score *= counts.has(word) ? URGE_TO_STOP ** overshoot : 0;
      scores.set(word, score);
    }
    return scores;
  }

  /** Brackets and quotes are left out, since nothing would close them. */
  #mayFollow(word: number, sentence: readonly number[]): boolean {
    const text = this.#text(word);
    if (isWord(text) && !CLITIC.test(text)) return true;
    const last = this.#text(sentence.at(-1) ?? END);
    if (!isWord(last) || (CLITIC.test(text) && CLITIC.test(last))) return false;
    return isWord(text) || (this.#settings.intent === 'question' ? /^[,?]?$/ : /^[,.!]?$/).test(text);
  }

  #followersOf(word: number) {
    let followers = this.#followers.get(word);
    if (!followers) {
      const starts: Relation = this.#settings.intent === 'question' ? 'question' : 'first';
      const counts = this.#network.relations.from(word, word === END ? [starts] : HEARD);
      followers = { counts, commonest: strongestFirst(counts).slice(0, FOLLOWERS) };
      this.#followers.set(word, followers);
    }
    return followers;
  }

  #text(word: number): string {
    return this.#network.cells.words[word].text;
  }

  #length(sentence: readonly number[]): number {
    return sentence.filter((word) => isWord(this.#text(word)) && !CLITIC.test(this.#text(word))).length;
  }

  #coherence(sentence: readonly number[]): number {
    return cosine(this.#subject, this.#network.semantics.readBack([...new Set(sentence)]));
  }

  #strongestWord(sentence: readonly number[]): number[] {
    const drive = this.#network.semantics.inject(this.#subject);
    const strength = (word: number) => drive.get(word) + Number(this.#network.cells.words[word].content);
    return sentence.toSorted((a, b) => strength(b) - strength(a)).slice(0, 1);
  }

  #report(sentence: readonly number[]): Composed {
    const network = this.#network;
    const words = sentence.map((word) => network.written(word));
    const joined = words.map((word, i) => (this.#length([sentence[i]]) > 0 && i > 0 ? ` ${word}` : word)).join('');
    const share = (hits: readonly boolean[]) => hits.filter(Boolean).length / (hits.length || 1);
    return {
      kind: 'composed',
      // Only a plain first letter is raised: "µm" and "mRNA" stay as written.
      text: joined.replace(/^[a-z](?!\p{Lu})/u, (letter) => letter.toUpperCase()),
      words,
      coherence: this.#coherence(sentence),
      novelty: {
        unseenPairs: share(sentence.slice(1).map((word, i) => !this.#followersOf(sentence[i]).counts.has(word))),
        untaughtWords: share(sentence.map((word) => network.nextWord.uses(word) === 0)),
        newSentence: sentence.length > 0 && !network.isFamiliar(sentence),
      },
    };
  }
}
