// Times reading and answering as a brain grows. Usage: scale.ts facts [COUNT] | scale.ts words DATA [MILLIONS]

import { mix } from '@brain/text/maths';
import { type Block, Language } from '../src/index.ts';
import { itemsIn, textbooksIn, textIn } from './data.ts';

const [mode, ...rest] = process.argv.slice(2);
const language = new Language();

function timed<T>(work: () => T): [result: T, ms: number] {
  const began = performance.now();
  return [work(), performance.now() - began];
}

function reportLatency(name: string, times: number[]): void {
  const at = (share: number) => times.toSorted((a, b) => a - b)[Math.floor(share * times.length)].toFixed(1);
  console.log(`${name}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}

/** A made-up name for each number. */
const nameOf = (n: number) =>
  Array.from(
    n.toString(30).padStart(4, '0'),
    (digit) => 'bdfgklmprz'[Number.parseInt(digit, 30) % 10] + 'aou'[Math.floor(Number.parseInt(digit, 30) / 10)],
  )
    .join('')
    .replace(/^./, (letter) => letter.toUpperCase());

function fact(n: number): [sentence: string, question: string, answer: string] {
  const [name, other, number] = [
    nameOf(n),
    nameOf(700_000 + ((mix(n, 1) >>> 0) % 5000)),
    `${(mix(n, 2) >>> 0) % 9000}`,
  ];
  const [row, shelf] = [Math.floor(n / 5) % 150, Math.floor(n / 750)];
  const forms: [string, string, string][] = [
    [`${name} lives in ${other}.`, `Where does ${name} live?`, other],
    [`The capital of ${name} is ${other}.`, `What is ${name}'s capital?`, other],
    [`${name} owns ${number} sheep.`, `How many sheep does ${name} own?`, number],
    [`${other} discovered ${name}.`, `Who was ${name} discovered by?`, other],
    [
      `The code of row ${row} on shelf ${shelf} is ${other}.`,
      `What is the code of row ${row} on shelf ${shelf}?`,
      other,
    ],
  ];
  return forms[n % forms.length];
}

if (mode === 'facts') {
  const facts = Array.from({ length: Number(rest[0] ?? 5000) }, (_, n) => fact(n));
  const [, ms] = timed(() => facts.map(([sentence]) => language.tell(sentence)));
  const asked = facts.filter((_, n) => n % 47 === 0);
  const replies = asked.map(([, question]) => timed(() => language.ask(question)));
  const wrong = asked.filter(([, , answer], i) => replies[i][0].answer !== answer);
  console.log(
    `told ${facts.length} facts in ${(ms / 1000).toFixed(1)} s; ${asked.length - wrong.length} of ${asked.length} recalled`,
    wrong.slice(0, 3),
  );
  reportLatency(
    'ask',
    replies.map(([, time]) => time),
  );
} else {
  const books = textbooksIn(rest[0]);
  const items = books.flatMap(({ folder }) => itemsIn(`${folder}/questions.jsonl`)).filter((_, i) => i % 2 === 0);
  for (let [round, words] = [0, 0]; words < 1e6 * Number(rest[1] ?? 0.5); round++) {
    // Each round renames the long words, so that the vocabulary keeps growing as a real library's would.
    const vary = (block: Block) =>
      'text' in block && round > 0
        ? { ...block, text: block.text.replace(/\p{L}{11,}/gu, `$&${nameOf(round)}`) }
        : block;
    const documents = books.map(({ name, folder }) => ({
      source: `${name} ${round}`,
      blocks: Array.from(textIn(folder).blocks, vary),
    }));
    const [read, ms] = timed(() => documents.reduce((sum, document) => sum + language.read(document).words, 0));
    words += read;
    console.log(
      `${words} words: ${Math.round((1000 * read) / ms)} a second, ${Math.round(process.memoryUsage().rss / 2 ** 20)} MB`,
    );
  }
  reportLatency(
    'ask',
    items.map(({ question }) => timed(() => language.ask(question))[1]),
  );
  reportLatency(
    'ask with choices',
    items.map((item) => timed(() => language.ask(item.question, item))[1]),
  );
}
const [bytes, saving] = timed(() => language.save());
const [, loading] = timed(() => Language.load(bytes).ask('What is classical conditioning?'));
console.log(
  `${(bytes.length / 2 ** 20).toFixed(0)} MB saved in ${saving.toFixed(0)} ms; loaded and asked in ${loading.toFixed(0)} ms`,
);
console.log(`peak memory ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
