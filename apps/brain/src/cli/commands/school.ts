import type { Command } from 'commander';
import type { ReportCard } from '../../api.ts';
import type { Brain } from '../../brain/brain.ts';
import { messageOf } from '../../errors.ts';
import { type Context, progressOf, resumable, withBrain } from '../command.ts';
import { showCard, showExam } from '../terminal/report-card.ts';

const walk = (brain: Brain, context: Context, to: string | undefined) =>
  resumable(brain, 'school', () => brain.school({ to, onProgress: progressOf(context) }));

/** Walks a grade at a time, and stops at the first one that the owner does not sign off. */
async function walkSigningOff(brain: Brain, context: Context, to: string | undefined): Promise<ReportCard> {
  const [{ GRADES, gradeIndex }, { createInterface }] = await Promise.all([
    import('@brain/curriculum'),
    import('node:readline'),
  ]);
  const grades = GRADES.slice(0, gradeIndex(to ?? 'phd') + 1);
  const input = createInterface({ input: process.stdin });
  const lines = input[Symbol.asyncIterator]();
  let card = await brain.report();
  try {
    for (const grade of grades) {
      if (!card.cells.some((cell) => cell.grade === grade && cell.status === 'waiting')) continue;
      card = await walk(brain, context, grade);
      if (grade === grades.at(-1)) break;
      context.out.log(
        `${showCard(card.cells.filter((cell) => cell.grade === grade))}\nSign off ${grade} and go on? [y/N]`,
      );
      if (!/^\s*y/i.test((await lines.next()).value ?? '')) break;
    }
  } finally {
    input.close();
  }
  return card;
}

async function teachCourses(brain: Brain, context: Context, paths: string[]): Promise<void> {
  const [{ ELECTIVE, markOf, reportCell }, { readCourse }] = await Promise.all([
    import('@brain/curriculum'),
    import('../papers.ts'),
  ]);
  const courses = await Promise.all(paths.map(readCourse));
  const cells = [];
  for (const [i, { course, source }] of courses.entries()) {
    const answers = await brain.enrol(course, { source, onProgress: progressOf(context) }).catch((cause) => {
      throw new Error(`cannot teach ${paths[i]}: ${messageOf(cause)}`, { cause });
    });
    cells.push({ ...reportCell({ subject: course.title, grade: ELECTIVE }, markOf(answers)), answers });
  }
  context.out.result({ cells }, cells.map((cell) => showExam(cell, cell.answers)).join('\n'));
}

export function school(program: Command): void {
  program
    .command('school')
    .description('walk the curriculum from where it stopped, or teach courses of your own')
    .argument('[course...]', 'a Markdown or CSV file with a lesson and its exam')
    .option('--to <grade>', 'stop after this grade, such as kindergarten, grade-5 or college-2')
    .option('--sign-off', 'ask before going on from each grade')
    .action(
      withBrain(async (brain, context, { to, signOff }: { to?: string; signOff?: boolean }, paths: string[]) => {
        if (paths.length > 0) {
          if (to !== undefined || signOff)
            throw new Error('--to and --sign-off are for the curriculum, not for a course file');
          return teachCourses(brain, context, paths);
        }
        const card = signOff ? await walkSigningOff(brain, context, to) : await walk(brain, context, to);
        context.out.result(card, showCard(card.cells));
      }),
    );
}

export function report(program: Command): void {
  program
    .command('report')
    .description('show the report card')
    .action(
      withBrain(async (brain, { out }) => {
        const card = await brain.report();
        out.result(card, showCard(card.cells));
      }),
    );
}
