import type { Command } from 'commander';
import type { Question } from '../brain.ts';
import { progressOf, withBrain } from '../command.ts';
import { checkQuestion } from '../core/checks.ts';
import { messageOf } from '../errors.ts';
import { readText } from '../terminal/input.ts';
import { showAnswer } from '../terminal/replies.ts';

const MAX_BATCH_BYTES = 64 * 2 ** 20;

async function readQuestions(path: string): Promise<Question[]> {
  const text = await readText(path, MAX_BATCH_BYTES);
  const questions = text.split(/\r\n?|\n/).flatMap((line, i) => {
    try {
      return line.trim() === '' ? [] : [checkQuestion(JSON.parse(line))];
    } catch (error) {
      const cause =
        error instanceof SyntaxError ? 'expected one JSON object, such as {"question": "…"}' : messageOf(error);
      throw new Error(`${path}, line ${i + 1}: ${cause}`);
    }
  });
  if (questions.length === 0) throw new Error(`${path} holds no questions`);
  return questions;
}

export function ask(program: Command): void {
  program
    .command('ask')
    .description('answer a question, or say that it does not know')
    .argument('[question...]')
    .option('--batch <file>', 'answer each {"question", "choices"?} line of a file, or of -, with one JSON line')
    .action(
      withBrain(async (brain, context, { batch }: { batch?: string }, words: string[]) => {
        if ((batch === undefined) === (words.length === 0)) throw new Error('give either a question or --batch FILE');
        if (batch === undefined) {
          const answer = await brain.ask(words.join(' '));
          context.out.result(answer, showAnswer(answer));
          return;
        }
        for (const answer of await brain.askAll(await readQuestions(batch), progressOf(context))) {
          context.out.result(answer, JSON.stringify(answer));
        }
      }),
    );
}
