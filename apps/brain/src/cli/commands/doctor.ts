import { once } from 'node:events';
import type { BackendReport } from '@brain/compute';
import type { Command } from 'commander';
import { action } from '../command.ts';
import { table } from '../terminal/text.ts';

async function examine(): Promise<BackendReport[]> {
  const { startProcess } = await import('../../places.ts');
  const child = startProcess('doctor-process');
  let reports: BackendReport[] | undefined;
  let said = '';
  child.stderr?.on('data', (text) => {
    said += text;
  });
  child.on('message', (message: BackendReport[]) => {
    reports = message;
  });
  const [status, signal] = await once(child, 'close');
  if (reports) return reports;
  throw new Error(`trying the backends ended with ${signal ?? `status ${status}`}: ${said.slice(-1000)}`);
}

export function doctor(program: Command): void {
  program
    .command('doctor')
    .description('try every backend against the reference, and say what a missing one needs')
    .action(
      action(async ({ out }) => {
        const backends = await examine();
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
