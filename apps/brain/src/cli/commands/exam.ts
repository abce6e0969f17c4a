import type { Cell, ExamQuestion } from '@brain/curriculum';
import type { Command } from 'commander';
import { progressOf, withBrain } from '../command.ts';
import { showCard, showExam } from '../terminal/report-card.ts';

type Paper = Cell & { exam: ExamQuestion[] };

async function papersOf(paths: string[], grade: string | undefined): Promise<Paper[]> {
  const { CELLS, ELECTIVE, GRADES, gradeIndex, loadCell } = await import('@brain/curriculum');
  if (grade !== undefined) {
    const cells = grade === 'all' ? CELLS : CELLS.filter((cell) => cell.grade === GRADES[gradeIndex(grade)]);
    return Promise.all(cells.map(async (cell) => ({ ...cell, exam: (await loadCell(cell)).exam })));
  }
  const { readCourse } = await import('../papers.ts');
  return Promise.all(
    paths.map(async (path) => {
      const { title, exam } = (await readCourse(path)).course;
      if (exam.length > 0) return { subject: title, grade: ELECTIVE, exam };
      throw new Error(
        `${path} holds no exam: expected "question => answer" lines, or the columns "question" and "answer"`,
      );
    }),
  );
}

export function exam(program: Command): void {
  program
    .command('exam')
    .description('sit an exam and mark it; nothing is learned or recorded')
    .argument('[file...]', 'questions and their answers, as Markdown, CSV or JSON lines')
    .option('--grade <grade>', 'sit the built-in exams of a grade instead, or of "all"')
    .action(
      withBrain(async (brain, context, { grade }: { grade?: string }, paths: string[]) => {
        if ((grade === undefined) === (paths.length === 0)) throw new Error('give either a file or --grade GRADE');
        const { markAnswer, markOf, reportCell } = await import('@brain/curriculum');
        const papers = await papersOf(paths, grade);
        const questions = papers.flatMap(({ exam }) => exam.map(({ question, choices }) => ({ question, choices })));
        const replies = (await brain.askAll(questions, progressOf(context))).values();
        const cells = papers.map((paper) => {
          const answers = paper.exam.map((item) => markAnswer(item, replies.next().value ?? { answer: null }));
          return { ...reportCell(paper, markOf(answers)), answers };
        });
        const text =
          grade === undefined ? cells.map((cell) => showExam(cell, cell.answers)).join('\n') : showCard(cells);
        context.out.result({ cells }, text);
      }),
    );
}
