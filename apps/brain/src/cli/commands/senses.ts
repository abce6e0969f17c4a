import type { Command } from 'commander';
import { messageOf } from '../../errors.ts';
import { withBrain } from '../command.ts';
import { readInput } from '../terminal/input.ts';

export const MAX_MEDIA_BYTES = 64 * 2 ** 20;

/** `see` and `hear` differ only in what they take. */
function sense(name: 'see' | 'hear', what: string, formats: string): (program: Command) => void {
  return (program) => {
    program
      .command(name)
      .description(`name ${what}, or with --label learn them`)
      .argument('<file...>', `${formats} files, or -`)
      .option('--label <name>', 'what they are')
      .action(
        withBrain(async (brain, { out }, { label }: { label?: string }, files: string[]) => {
          const results = [];
          for (const file of files) {
            try {
              const bytes = await readInput(file, MAX_MEDIA_BYTES);
              const recognition = await brain[name](bytes, { label }).catch((error: unknown) => {
                throw new Error(`${file}: ${messageOf(error)}`);
              });
              results.push({ file, ...recognition });
            } catch (error) {
              out.fail(error);
            }
          }
          if (results.length === 0) return;
          const lines = results.map(({ file, label: found, confidence }) => {
            if (label !== undefined) return `${file}: learned as ${label}`;
            return `${file}: ${found === null ? "I don't know" : `${found} (confidence ${confidence.toFixed(2)})`}`;
          });
          out.result(files.length === 1 ? results[0] : results, lines.join('\n'));
        }),
      );
  };
}

export const see = sense('see', 'images', 'PNG or JPEG');
export const hear = sense('hear', 'sounds', 'WAV');
