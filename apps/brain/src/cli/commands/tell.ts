import type { Command } from 'commander';
import { withBrain } from '../command.ts';
import { showTold } from '../terminal/replies.ts';

export function tell(program: Command): void {
  program
    .command('tell')
    .description('learn or correct one fact')
    .argument('<sentence...>')
    .action(
      withBrain(async (brain, { out }, _, words: string[]) => {
        const told = await brain.tell(words.join(' '));
        out.result(told, showTold(told));
      }),
    );
}
