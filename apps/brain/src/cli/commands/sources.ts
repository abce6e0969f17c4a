import type { Command } from 'commander';
import { withBrain } from '../command.ts';
import { count, table } from '../terminal/text.ts';

export function sources(program: Command): void {
  program
    .command('sources')
    .description('list what it has read or been told')
    .option('--all', 'list its lessons from school too')
    .action(
      withBrain(async (brain, { out }, { all }: { all?: boolean }) => {
        const list = await brain.sources(all ? {} : { kinds: ['document', 'told'] });
        const rows = list.map(({ source, sentences, title, correctedBy }) => [
          source,
          sentences,
          (source.endsWith(title) ? '' : title) + (correctedBy ? ` (corrected by ${correctedBy})` : ''),
        ]);
        out.result(list, list.length > 0 ? table([['Source', 'Sentences', 'Title'], ...rows]) : 'No sources yet.');
      }),
    );
}

export function forget(program: Command): void {
  program
    .command('forget')
    .description('unlearn sources, and erase their text from the home')
    .argument('<source...>', 'an id or a title from `brain sources`, a file, or a folder')
    .option('--about', 'take the words for a subject, and forget what it was told or heard about that')
    .option('--yes', 'with --about, forget all of it when there are several things')
    .action(
      withBrain(async (brain, { out }, { about, yes }: { about?: boolean; yes?: boolean }, names: string[]) => {
        if (about) {
          const holdings = await brain.forgetAbout(names.join(' '), { all: yes });
          const { length } = holdings.names;
          if (length === 0) throw new Error(`it was told nothing about ${JSON.stringify(names.join(' '))}`);
          out.result(holdings, [holdings.forgotten ? 'Forgot:' : 'It holds:', ...holdings.names].join('\n  '));
          if (!holdings.forgotten)
            out.fail(
              `that ${length > 1 ? `is ${length} things` : 'may not be what you mean'}, so nothing was forgotten; add --yes to go ahead`,
            );
          return;
        }
        const forgotten = await brain.forget(names);
        const sentences = forgotten.reduce((sum, source) => sum + source.sentences, 0);
        const what = forgotten.length === 1 ? forgotten[0].source : count(forgotten.length, 'source');
        out.result({ forgotten, sentences }, `Forgot ${what} (${count(sentences, 'sentence')}).`);
      }),
    );
}
