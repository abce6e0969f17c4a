import type { Command } from 'commander';
import type { Question } from '../../api.ts';
import { checkQuestion } from '../../brain/checks.ts';
import { messageOf } from '../../errors.ts';
import { withBrain } from '../command.ts';
import { nameOf, readText } from '../terminal/input.ts';
import { showAnswer } from '../terminal/replies.ts';

const MAX_BATCH_BYTES = 64 * 2 ** 20;
/** Answers are printed as they come, this many at a time. */
const QUESTIONS_AT_ONCE = 100;

function parseQuestion(line: string): Question {
  const expected = 'expected one JSON object a line, such as {"question": "…"}';
  let value: Partial<Question> | null;
  try {
    value = JSON.parse(line);
  } catch {
    throw new Error(expected);
  }
  if (value?.question === undefined) throw new Error(`it has no "question"; ${expected}`);
  return checkQuestion(value);
}

async function readQuestions(path: string): Promise<Question[]> {
  const questions = (await readText(path, MAX_BATCH_BYTES)).split(/\r\n?|\n/).flatMap((line, i) => {
    try {
      return line.trim() === '' ? [] : parseQuestion(line);
    } catch (error) {
      throw new Error(`${nameOf(path)}, line ${i + 1}: ${messageOf(error)}`);
    }
  });
  if (questions.length === 0) throw new Error(`${nameOf(path)} holds no questions`);
  return questions;
}

export function ask(program: Command): void {
  program
    .command('ask')
    .description('answer a question, or say that it does not know')
    .argument('[question...]')
    .option('--batch <file>', 'answer each {"question", "choices"?} line of a file, or of -, with one JSON line')
    .option('--explain', 'list the signals that won')
    .action(
      withBrain(async (brain, { out }, { batch, explain }: { batch?: string; explain?: boolean }, words: string[]) => {
        if ((batch === undefined) === (words.length === 0)) throw new Error('give either a question or --batch FILE');
        if (batch === undefined) {
          const answer = await brain.ask(words.join(' '), { explain });
          out.result(answer, showAnswer(answer));
          return;
        }
        const questions = await readQuestions(batch);
        for (let done = 0; done < questions.length; done += QUESTIONS_AT_ONCE) {
          out.progress('answering', done, questions.length);
          const answers = await brain.askAll(questions.slice(done, done + QUESTIONS_AT_ONCE));
          for (const answer of answers) out.result(answer, JSON.stringify(answer));
        }
      }),
    );
}
