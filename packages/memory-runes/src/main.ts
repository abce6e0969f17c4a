import { createCommand } from './command/cli.ts';
import { printable } from './command/format.ts';

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

createCommand()
  .parseAsync()
  .catch((error: Error) => {
    console.error(`brain-runes: ${printable(error.message)}`);
    process.exitCode = 1;
  });
