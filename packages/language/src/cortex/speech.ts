import { isWord } from '@brain/text';
import { addScaled, cosine, normalise, scale } from '@brain/text/maths';
import { BREADTH, Followers } from './followers.ts';
import type { Network } from './network.ts';
import { strongestFirst } from './relations.ts';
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
const SAID_BEFORE = 0.002;
const COMMA = 0.3;
const UNSEEN_PAIR = 0.003;
const FAVOURED = 3;
/** The full stop's score is multiplied by this for each word past the aim, and divided for each word short of it. */
const URGE_TO_STOP = 1.8;
/** Outputs as alike as this are saturated, and get the full temperature. */
const SATURATED = 0.7;
/** Distinct outputs cool the choice, but only this far, or every try would be the same. */
const COOLEST = 0.6;
/** Openings are drawn hotter than words, so that the tries put the cue in different places. */
const OPENING_HEAT = 2;
const MIN_COHERENCE = 0.1;
/** Groups less likely than this are not opened, but some followers of the last word are always weighed. */
const FLOOR = 0.005;
/** What a try loses, in coherence: for a nat of surprise a word, for each word off the aim, and for each flaw. */
const COSTS = {
  surprise: 0.25,
  length: 0.025,
  unfinished: 1,
  fragment: 0.4,
  noCue: 0.6,
  verbless: 0.25,
  repeat: 0.3,
  unseenPair: 0.3,
};
const MIN_SENTENCE = 3;

/** A prompt may open by asking for speech, which is not what the speech is to be about. */
const ASKING = /^(tell|say|talk|speak|write|describe|compose|something|anything|sentence)$/i;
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
  /** What the sentence should be about. */
  readonly #subject: Float32Array;
  /** By word: the drive from all that is injected but the feedback, and from the feedback of each word said. */
  readonly #drive: Float32Array;
  readonly #echoes = new Map<number, Float32Array>();
  readonly #mostDriven: number[];
  readonly #followers: Followers;

  constructor(network: Network, tokens: readonly string[], settings: Settings, random: Random) {
    const { meaning, cells, relations, semantics } = network;
    const prompt = tokens.filter((token) => !ASKING.test(token));
    this.#network = network;
    this.#settings = settings;
    this.#random = random;
    this.#followers = new Followers(network, settings.intent === 'question');
    this.#favoured = new Set(settings.favoured.map((word) => network.find(word)));
    this.#cues = prompt.map((token) => network.find(token)).filter((word) => cells.words[word]?.content);
    const intent = meaning.embed(prompt);
    const topic = normalise(settings.topic);
    const given = addScaled(intent.slice(), topic, SHARES.concept / SHARES.intent);
    // A word that only stands in for an unknown subject is a way to begin, and does not become the subject.
    const standIn = this.#cues.length === 0 && given.some(Boolean);
    if (this.#cues.length === 0) this.#cues = this.#associate(given);
    const related = this.#cues.flatMap((word) => strongestFirst(relations.from(word, ['definition'])).slice(0, 1));
    const concept = meaning.embed(standIn ? [] : [...this.#cues, ...related].map((word) => cells.words[word].text));
    normalise(addScaled(concept, topic, 1));
    this.#subject = addScaled(scale(intent, SHARES.intent), concept, SHARES.concept);
    const injected = addScaled(this.#subject.slice(), normalise(settings.schema), SHARES.schema);
    addScaled(injected, regroup(settings.state, concept.length), SHARES.state);
    const drive = semantics.inject(scale(injected, BUDGET));
    this.#drive = drive.values.slice();
    this.#mostDriven = [...drive.top(BREADTH).cells, ...this.#favoured].filter((word) => word >= 0);
  }

  compose(): Composed {
    const { tries, maxWords } = this.#settings;
    const openings = this.#cues.slice(0, tries).map((cue) => this.#followers.openings(cue, maxWords));
    const roaming = { ...this.#settings, temperature: OPENING_HEAT * this.#settings.temperature };
    let best = { sentence: [] as number[], merit: Number.NEGATIVE_INFINITY };
    for (let attempt = 0; attempt < tries; attempt++) {
      // Two tries in three start from a cue, and the third finds its own way to the subject.
      const ways = attempt % 3 < 2 ? openings[Math.floor(attempt / 3) % openings.length] : undefined;
      const { sentence, surprise } = this.#speak(sample(ways ?? [], roaming, this.#random) ?? []);
      const merit = this.#merit(sentence, surprise);
      if (sentence.length > 0 && merit > best.merit) best = { sentence, merit };
    }
    const adrift = this.#subject.some(Boolean) && this.#coherence(best.sentence) < MIN_COHERENCE;
    return this.#report(adrift || maxWords === 1 ? this.#strongestWord(best.sentence) : best.sentence);
  }

  #merit(sentence: readonly number[], surprise: number): number {
    const { words } = this.#network.cells;
    const length = this.#length(sentence);
    const content = sentence.filter((word) => words[word].content);
    return (
      this.#coherence(sentence) -
      COSTS.surprise * surprise -
      COSTS.length * Math.abs(length - this.#settings.aim) -
      COSTS.unfinished * Number(!STOP.test(this.#text(sentence.at(-1) ?? END))) -
      COSTS.fragment * (Number(length < MIN_SENTENCE) + Number(!this.#followers.of(END).counts.has(sentence[0]))) -
      COSTS.noCue * Number(!this.#cues.some((cue) => sentence.includes(cue))) -
      COSTS.verbless * Number(!sentence.some((word) => words[word].verbal)) -
      COSTS.unseenPair * this.#unseenPairs(sentence).filter(Boolean).length -
      COSTS.repeat * (content.length - new Set(content).size)
    );
  }

  /** With no known word to start from: a word that `vector` drives, or else any that has been in a sentence. */
  #associate(vector: Float32Array): number[] {
    const { cells, nextWord, semantics } = this.#network;
    const drive = !vector.some(Boolean) ? undefined : semantics.inject(vector);
    const weights = cells.words.map((cell, word): [number, number] => {
      const uses = cell.content && /^\p{L}{2}/u.test(cell.text) ? nextWord.uses(word) : 0;
      return [word, uses && (drive ? drive.get(word) : this.#random() ** (1 / Math.sqrt(uses)))];
    });
    const word = sample(weights, { temperature: 0, topK: 1, topP: 1 }, this.#random);
    return word === undefined ? [] : [word];
  }

  /** The sentence, and its mean surprise a word. */
  #speak(opening: readonly number[]): { sentence: number[]; surprise: number } {
    const { cells, nextWord } = this.#network;
    const memory = new WorkingMemory(cells);
    for (const word of [...this.#cues, END]) memory.hear(word);
    const sentence: number[] = [];
    let previous = new Map<number, number>();
    let likeness = 0;
    let surprise = 0;
    while (!STOP.test(this.#text(memory.recent[0]))) {
      const output = nextWord.distribution(memory, FLOOR);
      if (!nextWord.driven) break;
      likeness += sentence.length === 0 ? 1 : overlap(output, previous);
      previous = output;
      const annealing = Math.max(COOLEST, Math.min(1, likeness / (sentence.length + 1) / SATURATED));
      const temperature = annealing * this.#settings.temperature;
      const word =
        opening[sentence.length] ??
        sample(this.#scores(output, memory, sentence), { ...this.#settings, temperature }, this.#random);
      if (word === undefined || word === END) break;
      if (this.#length([...sentence, word]) > this.#settings.maxWords) break;
      surprise -= Math.log(nextWord.probability(memory, word));
      sentence.push(word);
      memory.hear(word);
    }
    // A sentence that was cut short should not end on "of the".
    const dangles = (word: number) => !cells.words[word].content && !STOP.test(this.#text(word));
    while (sentence.length > 1 && dangles(sentence[sentence.length - 1])) sentence.pop();
    return { sentence, surprise: surprise / Math.max(1, sentence.length) };
  }

  /** The next-word probabilities, weighted by what sem drives and by what has been said. */
  #scores(output: Map<number, number>, memory: WorkingMemory, sentence: readonly number[]): Map<number, number> {
    const { cells, nextWord } = this.#network;
    const { counts, commonest } = this.#followers.of(memory.recent[0]);
    const echoes = sentence.filter((word) => cells.words[word].content).map((word) => this.#echo(word));
    const overshoot = this.#length(sentence) - this.#settings.aim;
    const scores = new Map<number, number>();
    for (const word of new Set([...output.keys(), ...commonest, ...this.#mostDriven.filter((w) => counts.has(w))])) {
      if (!this.#mayFollow(word, sentence)) continue;
      const feedback = echoes.reduce((sum, echo) => FEEDBACK_DECAY * sum + (echo[word] ?? 0), 0);
      const predicted = output.get(word) ?? 0;
      // Under the floor, the output holds only working memory's part of the probability.
      let score = predicted < FLOOR && counts.has(word) ? nextWord.probability(memory, word) : predicted;
      score *= Math.exp((this.#drive[word] ?? 0) + feedback);
      if (this.#text(word) === ',') score *= COMMA;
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

  #echo(word: number): Float32Array {
    const { semantics } = this.#network;
    const echo =
      this.#echoes.get(word) ??
      semantics.inject(scale(semantics.readBack([word]), BUDGET * SHARES.feedback)).values.slice();
    this.#echoes.set(word, echo);
    return echo;
  }

  /** Brackets and quotes are left out, since nothing would close them. */
  #mayFollow(word: number, sentence: readonly number[]): boolean {
    const text = this.#text(word);
    if (isWord(text) && !CLITIC.test(text)) return true;
    const last = this.#text(sentence.at(-1) ?? END);
    if (!isWord(last) || (CLITIC.test(text) && CLITIC.test(last))) return false;
    return isWord(text) || (this.#followers.asking ? /^[,.?]?$/ : /^[,.!]?$/).test(text);
  }

  #text(word: number): string {
    return this.#network.cells.words[word].text;
  }

  #length(sentence: readonly number[]): number {
    return sentence.filter((word) => isWord(this.#text(word)) && !CLITIC.test(this.#text(word))).length;
  }

  #unseenPairs(sentence: readonly number[]): boolean[] {
    return sentence.slice(1).map((word, i) => !this.#followers.of(sentence[i]).counts.has(word));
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
    if (this.#followers.asking && words.at(-1) === '.') words[words.length - 1] = '?';
    const joined = words.map((word, i) => (this.#length([sentence[i]]) > 0 && i > 0 ? ` ${word}` : word)).join('');
    const share = (hits: readonly boolean[]) => hits.filter(Boolean).length / (hits.length || 1);
    return {
      kind: 'composed',
      // Only a plain first letter is raised: "µm" and "mRNA" stay as written.
      text: joined.replace(/^[a-z](?!\p{Lu})/u, (letter) => letter.toUpperCase()),
      words,
      coherence: this.#coherence(sentence),
      novelty: {
        unseenPairs: share(this.#unseenPairs(sentence)),
        untaughtWords: share(sentence.map((word) => network.nextWord.uses(word) === 0)),
        newSentence: sentence.length > 0 && !network.isFamiliar(sentence),
      },
    };
  }
}
