// Marks the tagger and the parser on a treebank, and times them:
//   npx tsx packages/text/bench/syntax.ts DEV.conllu
import { hurried, readConllu, type Token } from '../fit/treebank.ts';
import { parse, type Word } from '../src/syntax/parse.ts';

function timed(work: () => unknown): number {
  const began = performance.now();
  work();
  return performance.now() - began;
}

const MARKS: Record<string, (word: Word, token: Token) => boolean> = {
  'parts of speech': (word, { pos }) => word.pos === pos,
  'Penn tags': (word, { tag }) => word.tag === tag,
  lemmas: (word, { lemma }) => word.lemma === lemma?.toLowerCase(),
  heads: (word, { head }) => (word.head?.index ?? -1) + 1 === head,
  'heads with labels': (word, token) => MARKS.heads(word, token) && word.relation === token.relation,
};

const sentences = readConllu(process.argv[2]);
const parseAll = (all: Token[][]) => all.flatMap((tokens) => parse(tokens.map(({ text }) => text)));

console.log(`first sentence, with loading: ${timed(() => parse('It loads on demand.')).toFixed(0)} ms`);
for (const pass of ['first pass', 'second pass']) {
  console.log(
    `${pass}: ${((1000 * sentences.flat().length) / timed(() => parseAll(sentences))).toFixed(0)} words a second`,
  );
}
for (const [name, all] of Object.entries({
  'as written': sentences,
  hurried: sentences.map((each) => hurried(each)),
})) {
  const [words, tokens] = [parseAll(all), all.flat()];
  const marks = Object.entries(MARKS).map(
    ([mark, isRight]) =>
      `${mark} ${((100 * words.filter((word, i) => isRight(word, tokens[i])).length) / words.length).toFixed(1)}%`,
  );
  console.log(`${name}, ${words.length} tokens: ${marks.join(', ')}`);
}
