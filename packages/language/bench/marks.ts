// Marks a new brain on each paper, apart for the questions that were used in fitting and those held back.
// Usage: marks.ts DATA LESSONS [books] [encyclopedia] [lessons] [--show]
import { type Answer, Language } from '../src/index.ts';
import { f1, holds, type Item, lessonsIn, type Paper, paperIn, textbooksIn } from './data.ts';

const [data, lessons, ...flags] = process.argv.slice(2);
type Sat = Item & { reply: Answer; answers: string[] };

function sit({ name, documents, items }: Paper, kind: 'document' | 'school' = 'document'): Sat[] {
  const language = new Language();
  for (const document of documents) language.read({ ...document, kind });
  const began = process.cpuUsage().user;
  const sat = items.map((item) => ({ answers: [], ...item, reply: language.ask(item.question, item) }));
  console.log(`${name}: ${((process.cpuUsage().user - began) / 1000 / items.length).toFixed(1)} ms of CPU a question`);
  return sat;
}

function report(name: string, sat: Sat[], mark: (each: Sat) => number | boolean): void {
  const mean = (some: Sat[]) => (some.reduce((sum, each) => sum + +mark(each), 0) / some.length).toFixed(3);
  const [held, fitted] = [true, false].map((side) => sat.filter((each) => each.held === side));
  console.log(`  ${name}: ${mean(sat)} of ${sat.length} (fitted ${mean(fitted)}, held back ${mean(held)})`);
}

function reportOpen(sat: Sat[]): void {
  const [read, unread] = [true, false].map((side) => sat.filter(({ answers }) => answers.length > 0 === side));
  report('right sentence', read, ({ reply, answers }) => holds(reply.sentence, answers));
  report('answer holds it', read, ({ reply, answers }) => holds(reply.answer, answers));
  report('answer F1', read, ({ reply, answers }) => f1(reply.answer, answers));
  report('abstains on read', read, ({ reply }) => reply.answer === null);
  if (unread.length > 0) report('abstains on unread', unread, ({ reply }) => reply.answer === null);
  for (const { question, answers, reply, held } of flags.includes('--show') ? sat : []) {
    const right = answers.length > 0 ? holds(reply.answer, answers) : reply.answer === null;
    if (!held && !right)
      console.log(
        `${question} [${answers[0]}] => ${reply.answer ?? reply.lacked} ${reply.confidence} << ${reply.sentence}`,
      );
  }
}

const papers = {
  books: () =>
    report(
      'choice',
      textbooksIn(data).flatMap((paper) => sit(paper)),
      ({ reply, gold }) => reply.choice === gold,
    ),
  encyclopedia: () => reportOpen(sit(paperIn(`${data}/encyclopedia`))),
  lessons: () => reportOpen(sit(lessonsIn(lessons), 'school')),
};
const named = Object.entries(papers).filter(([name]) => flags.includes(name));
for (const [, mark] of named.length > 0 ? named : Object.entries(papers)) mark();
