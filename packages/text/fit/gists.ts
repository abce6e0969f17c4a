// Fits the vectors of `gistOf` on the model-written corpora, and writes weights/gists.txt. Run it from the repository's root:
//   npx tsx packages/text/fit/gists.ts
// A query's gist competes for its own note among a batch of others. Each word's vector then moves toward the gist on the other
// side, by the delta rule: the error is whether that is its own, less its share.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { addScaled, dot, normalise, softmax } from '../src/maths.ts';
import { GIST_DIMENSIONS, untaughtVector } from '../src/meaning/gist.ts';
import { termsOfToken } from '../src/stems.ts';
import { tokenise } from '../src/words.ts';
import { rounded, seeded, shuffled } from './chance.ts';

const EPOCHS = 16;
const BATCH = 192;
const TEMPERATURE = 0.15;
const RATE = { word: 0.1, topic: 0.5 };
/** The share of a text's words that is left out each time that it is shown. */
const DROPOUT = 0.2;
/** How much more a topic counts for a word that names it. */
const NAMING = 2;
const random = seeded(1);

/** Weights that learn at a rate that falls as their errors add up. */
class Synapses {
  #errors = 0.05;

  constructor(
    readonly weights: Float32Array,
    readonly rate: number,
  ) {}

  learn(change: Float32Array, gain: number, size: number): void {
    this.#errors += gain * gain * size;
    addScaled(this.weights, change, (gain * this.rate) / Math.sqrt(this.#errors));
  }
}

/** A word's vector is its own, plus those of the topics that it belongs to. So what one word learns, its topics' others do. */
class Word {
  readonly own: Synapses;
  readonly topics = new Map<Synapses, number>();

  constructor(spelling: string) {
    this.own = new Synapses(untaughtVector(spelling), RATE.word);
  }

  vector(): Float32Array {
    const vector = this.own.weights.slice();
    for (const [topic, share] of this.topics) addScaled(vector, topic.weights, share);
    return vector;
  }
}

const words = new Map<string, Word>();
const wordsOf = (text: string) =>
  tokenise(text).flatMap((token) =>
    termsOfToken(token).map((term, i) => {
      if (!words.has(term)) words.set(term, new Word(i === 0 ? token : term));
      return words.get(term) as Word;
    }),
  );

const linesOf = (corpus: string) =>
  readdirSync(`corpora/${corpus}`)
    .sort()
    .flatMap((name) => readFileSync(`corpora/${corpus}/${name}`, 'utf8').match(/^[^#\s].*/gm) ?? []);

const notes = linesOf('notes').map((line) => line.split(' | ').map(wordsOf));
const topics = [...linesOf('topics'), ...linesOf('meanings')].map((line) => {
  const [members, names = []] = line.split(': ').reverse().map(wordsOf);
  return { names, members };
});

for (const { names, members } of topics) {
  const topic = new Synapses(
    normalise(Float32Array.from({ length: GIST_DIMENSIONS }, () => random() - 0.5)),
    RATE.topic,
  );
  for (const word of members) word.topics.set(topic, 1);
  for (const word of names) word.topics.set(topic, NAMING);
}
for (const { topics } of words.values()) {
  const length = Math.hypot(...topics.values(), 0.01);
  for (const [topic, share] of topics) topics.set(topic, share / length);
}

/** A query's words, and its answer's. */
type Pair = Word[][];

const thinned = (text: Word[]) => text.filter(() => random() > DROPOUT);

function batchesOfAnEpoch(): Pair[][] {
  const halves = topics.flatMap(({ names, members }) =>
    Array.from({ length: Math.ceil(members.length / 10) }, () => {
      const all = shuffled(members, random);
      const [size, isNamed] = [Math.min(3, Math.ceil(all.length / 2)), names.length > 0 && random() < 0.5];
      return [isNamed ? shuffled(names, random).slice(0, 1) : all.splice(-size), all.slice(0, size)];
    }),
  );
  const asked = notes.flatMap(([note, ...queries]) => queries.map((query) => [thinned(query), thinned(note)]));
  // Pairs of one kind are batched together, since they are each other's closest rivals.
  const batches = [halves, asked].flatMap((pairs) => {
    const all = shuffled(pairs, random).filter((pair) => pair.every((side) => side.length > 0));
    return Array.from({ length: Math.floor(all.length / BATCH) }, () => all.splice(0, BATCH));
  });
  return shuffled(batches, random);
}

function teach(batch: Pair[]): void {
  const vectors = new Map([...new Set(batch.flat(2))].map((word) => [word, word.vector()]));
  const [queries, answers] = [0, 1].map((side) =>
    batch.map(({ [side]: text }) => {
      const sum = text.reduce(
        (all, word) => addScaled(all, vectors.get(word) as Float32Array, 1),
        new Float32Array(GIST_DIMENSIONS),
      );
      return {
        text,
        length: Math.sqrt(dot(sum, sum)) || 1,
        gist: normalise(sum),
        pull: new Float32Array(GIST_DIMENSIONS),
      };
    }),
  );
  for (const [i, query] of queries.entries()) {
    const shares = softmax(
      answers.map(({ gist }) => dot(query.gist, gist)),
      TEMPERATURE,
    );
    for (const [j, answer] of answers.entries()) {
      const error = Number(i === j) - shares[j];
      if (Math.abs(error) < 0.001) continue;
      addScaled(query.pull, answer.gist, error);
      addScaled(answer.pull, query.gist, error);
    }
  }
  for (const { text, length, gist, pull } of [...queries, ...answers]) {
    const change = addScaled(pull, gist, -dot(pull, gist));
    const size = dot(change, change);
    for (const { own, topics } of text) {
      own.learn(change, 1 / length, size);
      for (const [topic, share] of topics) topic.learn(change, share / length, size);
    }
  }
}

for (let epoch = 0; epoch < EPOCHS; epoch++) for (const batch of batchesOfAnEpoch()) teach(batch);

/** A term, its vector's length, and its direction at four bits a dimension. */
function lineOf(term: string): string {
  const vector = (words.get(term) as Word).vector();
  const length = Math.sqrt(dot(vector, vector)) || 1;
  const level = (i: number) =>
    Math.max(0, Math.min(15, Math.round(7.5 + (3 * Math.sqrt(GIST_DIMENSIONS) * vector[i]) / length)));
  const bytes = Uint8Array.from({ length: GIST_DIMENSIONS / 2 }, (_, i) => level(2 * i) | (level(2 * i + 1) << 4));
  return `${term}\t${rounded(length, 2)}\t${Buffer.from(bytes).toString('base64')}\n`;
}
writeFileSync('packages/text/weights/gists.txt', [...words.keys()].sort().map(lineOf).join(''));
