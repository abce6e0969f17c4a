// Marks a new brain on the texts' own questions and on the school's exams, or with --practice on the practice questions.
// Usage: marks.ts DATA LESSONS [books] [together] [encyclopedia] [lessons] [--practice] [--show]
import { type Answer, type Document, Language } from '../src/index.ts';
import { f1, holds, type Item, itemsIn, lessonsIn, sectionsIn, textbooksIn, textIn } from './data.ts';

const [data, lessons, ...flags] = process.argv.slice(2);
const practising = flags.includes('--practice');
const practice = (name: string) => itemsIn(new URL(`practice/${name}.jsonl`, import.meta.url));
const questionsIn = (name: string, folder: string) =>
  practising ? practice(name) : itemsIn(`${folder}/questions.jsonl`);
type Sat = Item & { reply: Answer; answers: string[] };

function sit(documents: Document[], items: Item[]): Sat[] {
  const language = new Language();
  for (const document of documents) language.read(document);
  return items.map((item) => ({ answers: [], ...item, reply: language.ask(item.question, item) }));
}

function report(name: string, sat: Sat[], mark: (each: Sat) => number | boolean): void {
  console.log(`${name}: ${(sat.reduce((sum, each) => sum + +mark(each), 0) / sat.length).toFixed(3)} of ${sat.length}`);
}

function reportOpen(name: string, sat: Sat[]): void {
  const [read, unread] = [true, false].map((side) => sat.filter(({ answers }) => answers.length > 0 === side));
  report(`${name}, right sentence`, read, ({ reply, answers }) => holds(reply.sentence, answers));
  report(`${name}, answer holds it`, read, ({ reply, answers }) => holds(reply.answer, answers));
  report(`${name}, answer F1`, read, ({ reply, answers }) => f1(reply.answer, answers));
  report(`${name}, abstains on read`, read, ({ reply }) => reply.answer === null);
  if (unread.length > 0) report(`${name}, abstains on unread`, unread, ({ reply }) => reply.answer === null);
  for (const { question, answers, reply } of flags.includes('--show') ? sat : []) {
    const right = answers.length > 0 ? holds(reply.answer, answers) : reply.answer === null;
    if (!right) console.log(`${question} [${answers[0]}] => ${reply.answer} ${reply.confidence} << ${reply.sentence}`);
  }
}

/** Each book's exam, after reading that book alone or all of them. */
function reportBooks(together: boolean): void {
  const books = textbooksIn(data);
  const isRight = ({ reply, gold }: Sat) => reply.choice === gold;
  const all = books.flatMap(({ name, folder }) => {
    const sat = sit((together ? books.map((book) => book.folder) : [folder]).map(textIn), questionsIn(name, folder));
    report(name, sat, isRight);
    return sat;
  });
  report(together ? 'choices, all books read' : 'choices', all, isRight);
}

function exams(): Item[] {
  const lines = sectionsIn(lessons, 'Exam').flatMap(({ bullets }) => bullets.map((line) => line.split(' => ')));
  return lines.map(([question, answers]) => ({ question, answers: answers.split(' | ') }));
}

const articles = `${data}/encyclopedia`;
const papers = {
  books: () => reportBooks(false),
  together: () => reportBooks(true),
  encyclopedia: () => reportOpen('encyclopedia', sit([textIn(articles)], questionsIn('encyclopedia', articles))),
  lessons: () => reportOpen('lessons', sit(lessonsIn(lessons), practising ? practice('lessons') : exams())),
};
const named = Object.entries(papers).filter(([name]) => flags.includes(name));
for (const [, mark] of named.length > 0 ? named : Object.entries(papers)) mark();
