// Fits src/answering/weights.json from nothing, on the model-written questions in practice/ and no others.
// Usage: fit.ts DATA LESSONS. DATA holds the texts that they ask about: textbooks/*/text.md and encyclopedia/text.md.
import { writeFileSync } from 'node:fs';
import { finish } from '@brain/sparse';
import { builtInVectors } from '@brain/text';
import { weighChoices } from '../src/answering/choices.ts';
import { Probe, Scratch } from '../src/answering/cue.ts';
import { standsAlone } from '../src/answering/doubts.ts';
import { Evidence } from '../src/answering/evidence.ts';
import { parsePaper } from '../src/answering/exam.ts';
import { Cue } from '../src/answering/match.ts';
import { parseQuestion } from '../src/answering/question.ts';
import { assurance, type Candidate, recall } from '../src/answering/recall.ts';
import { WEIGHTS } from '../src/answering/weights.ts';
import { textOf } from '../src/answering/wording.ts';
import { Hippocampus } from '../src/hippocampus/hippocampus.ts';
import { fieldOf, Library } from '../src/hippocampus/library.ts';
import type { Document } from '../src/index.ts';
import { Senses } from '../src/senses/senses.ts';
import { f1, holds, type Item, itemsIn, lessonsIn, textbooksIn, textIn } from './data.ts';
import { type Contest, fitBest } from './logit.ts';

const [data, lessonFolder] = process.argv.slice(2);
const senses = new Senses(builtInVectors());
const scratch = new Scratch();
const practice = (name: string) => itemsIn(new URL(`practice/${name}.jsonl`, import.meta.url));

function learn(documents: Document[], items: Item[], weight = 1) {
  const memory = new Hippocampus();
  const library = new Library(memory, [], () => {});
  for (const document of documents) finish(library.read(document));
  return { probe: () => new Probe(memory, senses, fieldOf({ kind: documents[0].kind ?? 'document' })), items, weight };
}

/** A question whose right choice is a short phrase also serves as an open one. */
const opened = ({ question, choices = [], gold = 0 }: Item): Item[] =>
  choices[gold].split(' ').length > 3 ||
  /following|these|\bnot\b|except|above|both|_\W.*__/i.test(question + choices[gold])
    ? []
    : [{ question, answers: [choices[gold]] }];

const books = textbooksIn(data).map(({ name, folder }) => learn([textIn(folder)], practice(name)));
const encyclopedia = learn([textIn(`${data}/encyclopedia`)], practice('encyclopedia'), 2);
const lessons = learn(lessonsIn(lessonFolder), practice('lessons'));
const open = [encyclopedia, lessons, ...books.map((book) => ({ ...book, items: book.items.flatMap(opened) }))];
const unrelated = [
  ...[lessons, ...books.slice(0, 2)].map((brain) => ({ ...brain, items: encyclopedia.items, weight: 0.5 })),
  { ...encyclopedia, items: [...lessons.items, ...open[open.length - 1].items], weight: 0.5 },
];

function contests(brains: typeof open, make: (found: Candidate[], answers: string[]) => Contest[]): Contest[] {
  return brains.flatMap(({ probe, items, weight }) =>
    items.flatMap(({ question, answers = [] }) => {
      const cue = new Cue(probe(), parseQuestion(senses, question));
      const found = cue.terms.length === 0 || cue.question.kind === 'yesno' ? [] : recall(cue, scratch);
      return found.length === 0 ? [] : make(found, answers).map((contest) => ({ ...contest, weight }));
    }),
  );
}

function choiceContest(probe: Probe, { question, choices = [], gold }: Item): Contest {
  const paper = parsePaper(senses, question, choices);
  const options = weighChoices(
    probe,
    scratch,
    paper.question,
    paper.plain.map((index) => paper.choices[index]),
  );
  // The choice that does not hold is told less surely than the one that does.
  const candidates = options.map(({ evidence }) =>
    paper.inverted ? Object.assign(evidence, { values: evidence.values.map((value) => -value / 2) }) : evidence,
  );
  return { candidates, right: paper.plain.map((index) => +(index === gold)) };
}

function phraseContest(found: Candidate[], answers: string[]): Contest[] {
  const winner = found.slice(0, 4).find(({ match }) => holds(match.trace.text, answers));
  if (!winner) return [];
  const marks = winner.phrases.map((phrase) => f1(textOf(winner.match, phrase), answers));
  return [
    {
      candidates: winner.phrases.map(({ evidence }) => evidence),
      right: marks.map((mark) => (mark < 0.5 ? 0 : mark ** 4)),
    },
  ];
}

const sentenceContest = (found: Candidate[], answers: string[]): Contest[] => [
  {
    candidates: found.map(({ evidence }) => evidence),
    right: found.map(({ match }) => +holds(match.trace.text, answers)),
  },
];

function assuranceContests(found: Candidate[], answers: string[]): Contest[] {
  const isRight = ({ match }: Candidate) => holds(match.trace.text, answers);
  // A wrong sentence on the right subject is a lesser fault than an answer about something never read.
  if (!isRight(found[0]) && found.some(isRight) && !standsAlone(found[0].match)) return [];
  // Had the right sentence never been read, the best of the rest would have won: a look-alike to abstain from.
  const lookAlikes = isRight(found[0]) ? found.filter((each) => !isRight(each) && standsAlone(each.match)) : [];
  return [found[0], ...lookAlikes.slice(0, 1)]
    .filter((each) => !each.definition)
    .map((each) => ({ candidates: [assurance(each), new Evidence()], right: [+isRight(each), +!isRight(each)] }));
}

// Each competition is fitted on the candidates that the ones before it let through.
Object.assign(WEIGHTS, { sentence: { own: 5, near: 2, passage: 2 }, phrase: {}, assurance: {}, choice: {} });
WEIGHTS.choice = fitBest(
  'choice',
  books.flatMap(({ probe, items }) => items.map((item) => choiceContest(probe(), item))),
  [0.1, 0.4, 1.5],
  /^(?!echo|common|unmet|opposed|denied)/,
);
WEIGHTS.phrase = fitBest('phrase', contests(open, phraseContest), [1, 3]);
WEIGHTS.sentence = fitBest(
  'sentence',
  contests(open, sentenceContest),
  [0.1, 0.4, 1.5],
  /^(?!length|polarity|opposed|phrase)/,
);
WEIGHTS.assurance = fitBest(
  'assurance',
  contests([...open, ...unrelated], assuranceContests),
  [0.1, 0.5],
  /own|meaning|found|section|amount|matched|stated|explained|pairs/,
);
writeFileSync(new URL('../src/answering/weights.json', import.meta.url), `${JSON.stringify(WEIGHTS, null, 2)}\n`);
