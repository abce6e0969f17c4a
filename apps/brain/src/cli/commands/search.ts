import type { Command } from 'commander';
import { LIMITS } from '../../api.ts';
import { wholeNumber, withBrain } from '../command.ts';
import { showPassages } from '../terminal/replies.ts';

export function search(program: Command): void {
  program
    .command('search')
    .description('rank the passages that bear on a question or a few key words')
    .argument('<query...>')
    .option('--in <source>', 'keep to a file, a folder, or an id or a title from `brain sources`')
    .option('--limit <n>', 'how many passages (default: 10)', wholeNumber(1, LIMITS.passages))
    .action(
      withBrain(async (brain, { out }, options: { in?: string; limit?: number }, words: string[]) => {
        const passages = await brain.search(words.join(' '), { limit: options.limit, within: options.in });
        out.result({ passages }, showPassages(passages) || 'No passage has any of those words.');
      }),
    );
}
