// Fits the tagger, the parser and the labeller, and writes weights/*.bin. It takes some minutes:
//   npx tsx packages/text/fit/syntax.ts TRAIN.conllu
// The stored weights are from the training part of Universal Dependencies' English Web Treebank (Silveira et al. 2014,
// CC BY-SA 4.0), and the model-written sentences of corpora/treebank.
import { writeFileSync } from 'node:fs';
import { argmax } from '../src/maths.ts';
import { labelParse, RELATIONS } from '../src/syntax/labeller.ts';
import { LEFT, Parse, SHIFT } from '../src/syntax/parser.ts';
import { Perceptron } from '../src/syntax/perceptron.ts';
import { Sheet } from '../src/syntax/signals.ts';
import { setTag, TAGS, tagSheet } from '../src/syntax/tagger.ts';
import { AveragedPerceptron } from './averaged-perceptron.ts';
import { seeded, shuffled } from './chance.ts';
import { hurried, readConllu, readCorpus, type Token } from './treebank.ts';

const EPOCHS = { tagger: 8, parser: 15, labeller: 6 };
/** Mean weights under these are dropped. */
const LEAST = { tagger: 1.4, parser: 2.2, labeller: 1.4 };
/** The right class must win by this much, or it is taught again. */
const MARGIN = { tagger: 12, parser: 25, labeller: 10 };
const HURRIED_SHARE = 0.2;
/** How often the parser goes on from its own mistake, after the first epoch (Goldberg and Nivre 2012). */
const EXPLORATION = 0.9;
const FOLDS = 4;

const random = seeded(1);

/** A sentence as written, and then in its hurried forms. */
const sentences = [...readConllu(process.argv[2]), ...readCorpus()].map((tokens) => [
  tokens,
  hurried(tokens),
  hurried(tokens, { lower: false }),
  hurried(tokens, { bare: false }),
]);
type Sentence = (typeof sentences)[number];

function* epochs(count: number, from: Sentence[]): Generator<[Token[], number]> {
  for (let epoch = 0; epoch < count; epoch++) {
    for (const forms of shuffled(from, random)) {
      yield [forms[random() < HURRIED_SHARE ? 1 + Math.floor(3 * random()) : 0], epoch];
    }
  }
}

const sheetOf = (tokens: Token[]) => new Sheet(tokens.map(({ text }) => text));

function teachClass(learner: AveragedPerceptron, cells: Int32Array, scores: Float32Array, right: number, by: number) {
  scores[right] -= by;
  learner.teach(cells, right, argmax(scores));
}

function fitTagger(from: Sentence[]): Buffer {
  const learner = new AveragedPerceptron();
  for (const [tokens] of epochs(EPOCHS.tagger, from)) {
    tagSheet(sheetOf(tokens), learner, (row, cells, scores) => {
      const { pos, tag } = tokens[row - 1];
      const exact = TAGS.findIndex((known) => known.pos === pos && known.tag === tag);
      teachClass(
        learner,
        cells,
        scores,
        exact < 0 ? TAGS.findIndex((known) => known.pos === pos) : exact,
        MARGIN.tagger,
      );
    });
  }
  return learner.stored(LEAST.tagger);
}

/** The parser learns from tags as wrong as those that it will get: each is from a tagger that never saw its sentence. */
const heldOutTags = new Map<Token[], number[]>();
for (let fold = 0; fold < FOLDS; fold++) {
  const tagger = new Perceptron(fitTagger(sentences.filter((_, i) => i % FOLDS !== fold)).toString('base64'));
  for (const tokens of sentences.filter((_, i) => i % FOLDS === fold).flat()) {
    const sheet = sheetOf(tokens);
    tagSheet(sheet, tagger);
    heldOutTags.set(
      tokens,
      tokens.map((_, i) => sheet.get(i + 1, 'tag') - 1),
    );
  }
}

function begin(tokens: Token[]): { parse: Parse; gold: number[] } {
  const sheet = sheetOf(tokens);
  heldOutTags.get(tokens)?.forEach((tag, i) => void setTag(sheet, i + 1, tag));
  return { parse: new Parse(sheet), gold: [0, ...tokens.map(({ head }) => head || sheet.root)] };
}

/** The dynamic oracle: how many right arcs a move puts out of reach (Goldberg and Nivre 2013). */
function costOf({ stack, next }: Parse, gold: number[], move: number): number {
  const top = stack[stack.length - 1];
  if (move === SHIFT) {
    return stack.filter((row) => gold[row] === next).length + Number(gold[next] !== top && stack.includes(gold[next]));
  }
  const second = stack[stack.length - 2];
  const lostHead = move === LEFT ? gold[top] === second || gold[top] > next : gold[top] >= next;
  return gold.filter((head, row) => row >= next && head === top).length + Number(lostHead);
}

function fitParser(): Buffer {
  const learner = new AveragedPerceptron();
  for (const [tokens, epoch] of epochs(EPOCHS.parser, sentences)) {
    const { parse, gold } = begin(tokens);
    const scores = new Float32Array(3);
    while (!parse.done) {
      const cells = parse.fire();
      learner.score(cells, scores);
      const costs = [0, 1, 2].map((move) => (parse.allows(move) ? costOf(parse, gold, move) : Infinity));
      const isRight = (move: number) => costs[move] === Math.min(...costs);
      const right = parse.best(scores, isRight);
      const rival = parse.best(scores, (move) => !isRight(move));
      learner.teach(cells, right, rival >= 0 && scores[rival] + MARGIN.parser > scores[right] ? rival : right);
      parse.apply(epoch > 0 && random() < EXPLORATION ? parse.best(scores) : right);
    }
  }
  return learner.stored(LEAST.parser);
}

function fitLabeller(): Buffer {
  const learner = new AveragedPerceptron();
  for (const [tokens] of epochs(EPOCHS.labeller, sentences)) {
    const { parse, gold } = begin(tokens);
    while (!parse.done) parse.apply(parse.best(Float32Array.from([0, 1, 2], (move) => -costOf(parse, gold, move))));
    labelParse(parse, learner, (row, cells, scores) => {
      const { relation } = tokens[row - 1];
      const [right = RELATIONS.indexOf('dep')] = [relation, relation.split(':')[0]]
        .map((name) => (RELATIONS as readonly string[]).indexOf(name))
        .filter((index) => index >= 0);
      if (parse.heads[row] === gold[row]) teachClass(learner, cells, scores, right, MARGIN.labeller);
    });
  }
  return learner.stored(LEAST.labeller);
}

for (const [name, fit] of Object.entries({
  tagger: () => fitTagger(sentences),
  parser: fitParser,
  labeller: fitLabeller,
})) {
  const weights = fit();
  writeFileSync(new URL(`../weights/${name}.bin`, import.meta.url), weights);
  console.log(`${name}: ${weights.length} bytes`);
}
