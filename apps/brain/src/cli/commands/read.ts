import type { DocumentFormat } from '@brain/documents';
import { type Command, Option } from 'commander';
import { messageOf } from '../../errors.ts';
import { progressOf, withBrain } from '../command.ts';
import { readInput } from '../terminal/input.ts';
import { count } from '../terminal/text.ts';

const FORMATS: DocumentFormat[] = ['text', 'markdown', 'html', 'pdf', 'docx', 'csv', 'tsv'];

export function read(program: Command): void {
  program
    .command('read')
    .description('learn files, folders or standard input')
    .argument('<path...>', 'text, Markdown, HTML, PDF, DOCX, CSV or TSV files, folders of them, or -')
    .addOption(new Option('--format <name>', 'the format, where the extension does not tell it').choices(FORMATS))
    .action(
      withBrain(async (brain, context, { format }: { format?: DocumentFormat }, paths: string[]) => {
        const options = { format, onProgress: progressOf(context) };
        const report = await brain.read(
          paths.filter((path) => path !== '-'),
          options,
        );
        for (const { path, cause } of report.failed) context.out.fail(`cannot read ${path}: ${cause}`);
        if (paths.includes('-')) {
          try {
            const { MAX_DOCUMENT_BYTES } = await import('@brain/documents');
            const bytes = await readInput('-', MAX_DOCUMENT_BYTES);
            const result = await brain.readText(bytes, { ...options, name: 'standard input', origin: 'stdin' });
            report.read.push(result);
            report.sources++;
            report.sentences += result.sentences;
          } catch (error) {
            // What the files taught is still reported.
            context.out.fail(error);
            report.failed.push({ path: '-', cause: messageOf(error) });
          }
        }
        if (report.sources === 0 && !context.json) return;
        const runeStore = (['replaced', 'unchanged'] as const).flatMap((status) => {
          const { length } = report.read.filter((result) => result.status === status);
          return length > 0 ? [`, ${length} ${status}`] : [];
        });
        if (report.failed.length > 0) runeStore.push(`; ${report.failed.length} could not be read`);
        context.out.result(
          report,
          `Read ${count(report.sentences, 'sentence')} from ${count(report.sources, 'source')}${runeStore.join('')}.`,
        );
      }),
    );
}
