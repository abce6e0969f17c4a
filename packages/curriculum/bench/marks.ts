// Walks the curriculum in memory, sits every exam again at the end, and prints the marks.
// Usage: marks.ts [--misses FILE] [--save FOLDER] [--quick] [EXAM...]   (--quick reads the lessons alone)
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Language } from '@brain/language';
import { CELLS, loadCell, markOf, parseCourse, School, withheldSums } from '../src/index.ts';

const { values, positionals } = parseArgs({
  options: { misses: { type: 'string' }, save: { type: 'string' }, quick: { type: 'boolean' } },
  allowPositionals: true,
});
const language = new Language();
const school = new School({ language });
const courses = await Promise.all(CELLS.map(loadCell));
const percent = (part: number, whole: number) => `${part}/${whole} (${((100 * part) / whole).toFixed(1)}%)`;

const began = performance.now();
if (values.quick) {
  for (const [i, { facts }] of courses.entries()) {
    const blocks = facts.map((fact) => (fact.type === 'item' ? { ...fact, type: 'paragraph' as const } : fact));
    language.read({ source: `school:${CELLS[i].grade}/${CELLS[i].subject}`, kind: 'school', blocks });
  }
} else {
  const { cells } = await school.walk();
  console.log(`cells passed in the walk: ${percent(cells.filter(({ passed }) => passed).length, cells.length)}`);
}
console.log(`taught in ${((performance.now() - began) / 1000).toFixed(1)} s`);

const papers = courses.map(({ exam }) => school.sit(exam));
const answers = papers.flat();
console.log(
  `cells passed at the end: ${percent(papers.filter((paper) => markOf(paper).passed).length, papers.length)}`,
);
console.log(`answers right: ${percent(markOf(answers).correct, answers.length)}`);
console.log(`abstained: ${percent(answers.filter(({ said }) => said === null).length, answers.length)}`);
const inKindergarten = (_: unknown, i: number) => CELLS[i].grade === 'kindergarten';
const [then, now] = [school.report().cells.filter(inKindergarten), markOf(papers.filter(inKindergarten).flat())];
const before = then.reduce((sum, { correct }) => sum + correct, 0);
if (!values.quick)
  console.log(`kindergarten: ${percent(before, now.total)} then, ${percent(now.correct, now.total)} now`);
const bySkill = answers.filter(({ question }) => language.skills.respond(question, new Language().ask(question)));
console.log(`answered by a skill, not from the lesson: ${percent(bySkill.length, answers.length)}`);
const sums = withheldSums(1).map(([a, b]) => ({ question: `${a} + ${b}`, answers: [String(a + b)] }));
console.log(`withheld sums: ${percent(markOf(school.sit(sums)).correct, sums.length)}`);
console.log(`saved: ${((language.save().length + school.save().length) / 1e6).toFixed(0)} MB`);
for (const path of positionals) {
  const { correct, total } = markOf(school.sit((await parseCourse(readFileSync(path), path)).exam));
  console.log(`${path}: ${percent(correct, total)}`);
}
if (values.misses) {
  const lines = answers
    .filter(({ right }) => !right)
    .map(
      ({ question, expected, said }) =>
        `${question} => ${expected[0]} ## ${said} ## ${school.ask(question).sentence}\n`,
    );
  writeFileSync(values.misses, lines.join(''));
}
if (values.save) {
  writeFileSync(`${values.save}/language.safetensors`, language.save());
  writeFileSync(`${values.save}/school.safetensors`, school.save());
}
