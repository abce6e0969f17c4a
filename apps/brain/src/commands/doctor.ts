import type { Command } from 'commander';
import { action } from '../command.ts';
import { table } from '../terminal/text.ts';

export function doctor(program: Command): void {
  program
    .command('doctor')
    .description('try every backend against the reference, and say what a missing one needs')
    .action(
      action(async ({ out }) => {
        const { examineBackends } = await import('@brain/compute');
        const backends = await examineBackends();
        const rows = backends.map(({ name, available, parity, reason }) => [
          name,
          available ? 'yes' : 'no',
          parity ?? '',
          reason,
        ]);
        out.result({ backends }, table([['backend', 'runs', 'parity', ''], ...rows]));
        for (const { name, parity } of backends)
          if (parity && parity !== 'clean') out.fail(`the parity of ${name} is ${parity}`);
      }),
    );
}
