// Fits src/answering/weights.json. Usage: fit.ts DATA LESSONS [phrase] [sentence] [assurance] [choice]
// DATA holds textbooks/*/ and encyclopedia/, each with text.md and questions.jsonl. Held-back questions are never seen.
import { writeFileSync } from 'node:fs';
import { weighChoices } from '../src/answering/choices.ts';
import { Probe, Scratch } from '../src/answering/cue.ts';
import { standsAlone } from '../src/answering/doubts.ts';
import { Evidence } from '../src/answering/evidence.ts';
import { parsePaper } from '../src/answering/exam.ts';
import { Cue } from '../src/answering/match.ts';
import { textOf } from '../src/answering/phrases.ts';
import { parseQuestion } from '../src/answering/question.ts';
import { assurance, type Candidate, recall } from '../src/answering/recall.ts';
import { WEIGHTS } from '../src/answering/weights.ts';
import { Hippocampus } from '../src/hippocampus/hippocampus.ts';
import { finish, Library } from '../src/hippocampus/library.ts';
import { builtInVectors } from '../src/meaning/index.ts';
import { Senses } from '../src/senses/senses.ts';
import { f1, holds, type Item, lessonsIn, type Paper, paperIn, textbooksIn } from './data.ts';
import { type Contest, fitLogit } from './logit.ts';

const [data, lessonFolder, ...stages] = process.argv.slice(2);
const senses = new Senses(builtInVectors());
const scratch = new Scratch();

function learn({ documents, items }: Paper, weight: number) {
  const memory = new Hippocampus();
  const library = new Library(memory, [], () => {});
  for (const document of documents) finish(library.read(document));
  return { probe: () => new Probe(memory, senses, 'personal'), items: items.filter((item) => !item.held), weight };
}

/** An exam question whose right choice is a short phrase also serves as an open question. */
const opened = ({ question, choices = [], gold = 0, held }: Item): Item[] =>
  choices[gold].split(' ').length > 3 ||
  /following|these|\bnot\b|except|above|both|_\W.*__/i.test(question + choices[gold])
    ? []
    : [{ question, answers: [choices[gold]], held }];

const books = textbooksIn(data).map((paper) => learn(paper, 1));
const encyclopedia = learn(paperIn(`${data}/encyclopedia`), 2);
const lessons = learn(lessonsIn(lessonFolder, 4), 0.6);
const open = [encyclopedia, lessons, ...books.map((book) => ({ ...book, items: book.items.flatMap(opened) }))];
const unrelated = [lessons, books[0]].map((brain) => ({ ...brain, items: encyclopedia.items, weight: 0.6 }));

function contests(
  brains: typeof open,
  make: (found: Candidate[], answers: string[], cue: Cue) => Contest[],
): Contest[] {
  return brains.flatMap(({ probe, items, weight }) =>
    items.flatMap(({ question, answers = [] }) => {
      const cue = new Cue(probe(), parseQuestion(senses, question));
      const found = recall(cue, scratch);
      return found.length === 0 ? [] : make(found, answers, cue).map((contest) => ({ ...contest, weight }));
    }),
  );
}

const fits = {
  choice: () =>
    fitLogit(
      books.flatMap(({ probe, items }) =>
        items.flatMap(({ question, choices = [], gold }) => {
          const paper = parsePaper(senses, question, choices);
          const options = weighChoices(
            probe(),
            scratch,
            paper.question,
            paper.plain.map((index) => paper.choices[index]),
          );
          if (paper.inverted)
            for (const { evidence } of options)
              evidence.values.forEach((value, i) => {
                evidence.values[i] = -value / 2;
              });
          return {
            candidates: options.map(({ evidence }) => evidence),
            right: paper.plain.map((index) => +(index === gold)),
          };
        }),
      ),
      0.2,
      /^(?!echo|common|unmet|opposed|denied)/,
    ),
  phrase: () =>
    fitLogit(
      contests(open, (found, answers) => {
        const winner = found.slice(0, 3).find(({ match }) => holds(match.trace.text, answers));
        if (!winner) return [];
        const marks = winner.phrases.map((phrase) => f1(textOf(winner.match, phrase), answers));
        const right = marks.map((mark) => (mark < 0.5 ? 0 : mark ** 4));
        return [{ candidates: winner.phrases.map(({ evidence }) => evidence), right }];
      }),
      1.5,
    ),
  sentence: () =>
    fitLogit(
      contests(open, (found, answers) => [
        {
          candidates: found.map(({ evidence }) => evidence),
          right: found.map(({ match }) => +holds(match.trace.text, answers)),
        },
      ]),
      0.1,
      /^(exact|own|titled|near|passage|around|section|meaning|amount|count|names|numbers|verbs|compact|pairs|ordered)$/,
    ),
  assurance: () =>
    fitLogit(
      contests([...open, ...unrelated], (found, answers) => {
        const isRight = ({ match }: Candidate) => holds(match.trace.text, answers);
        // Had the right sentence never been read, the best of the rest would have won: a look-alike to abstain from.
        const lookAlike = isRight(found[0]) && found.find((each) => !isRight(each) && standsAlone(each.match));
        // A wrong sentence on the right subject is a lesser fault than an answer about something never read.
        const excused = !isRight(found[0]) && found.some(isRight) && !standsAlone(found[0].match);
        return (excused ? [] : [found[0], ...(lookAlike ? [lookAlike] : [])])
          .filter((each) => !each.definition)
          .map((each) => ({ candidates: [assurance(each), new Evidence()], right: [+isRight(each), +!isRight(each)] }));
      }),
      0.1,
      /own|meaning|found|section|amount|matched|stated/,
    ),
};

for (const [stage, fit] of Object.entries(fits)) {
  if (stages.length === 0 || stages.includes(stage)) WEIGHTS[stage as keyof typeof fits] = fit();
}
writeFileSync(new URL('../src/answering/weights.json', import.meta.url), `${JSON.stringify(WEIGHTS, null, 2)}\n`);
