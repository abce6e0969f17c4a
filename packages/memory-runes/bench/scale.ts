/** Times the library on a large store: scale.ts [--runes 100000] TEXT_FILE... */
import { appendFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { openRunes } from '../src/index.ts';
import { exportOf, firstWords, sentences, spread, timeEach } from './corpus.ts';

const { values, positionals } = parseArgs({
  options: { runes: { type: 'string', default: '100000' } },
  allowPositionals: true,
});
const texts = sentences(positionals, Number(values.runes));
const folder = mkdtempSync(join(tmpdir(), 'runes-'));
const path = join(folder, 'runes.db');
// Only the search is timed, so any 384 numbers will do.
const embed = (batch: string[]) => batch.map((text) => new Float32Array(384).fill(1, text.length % 384));
const runes = openRunes({ path, embedder: { name: 'bench', embed } });
const once = async (name: string, work: () => unknown) => console.log(name, (await timeEach([0], work)).median, 'ms');

const exported = exportOf(texts, Date.now());
await once('import', () => runes.import(exported));
await once('update', () => console.log(runes.update()));
await once('update with nothing due', () => runes.update());
const sample = spread(texts, 500);
console.log('recall, 10 words', await timeEach(sample, (text) => runes.recall(firstWords(text, 10))));
console.log('recall, whole sentence', await timeEach(sample, (text) => runes.recall(text)));
console.log(
  'recall, filtered',
  await timeEach(sample.slice(0, 50), (text) => runes.recall(firstWords(text, 10), { type: 'insight' })),
);
console.log('inscribe', await timeEach(sample, (text) => runes.inscribe({ text: `${text} Noted.`, thread: 'new' })));
// What the disk alone charges for about the pages of one inscription.
const pages = Buffer.alloc(16 * 4096, 1);
console.log(
  'bare write and sync',
  await timeEach(sample, () => appendFileSync(join(folder, 'bare'), pages, { flush: true })),
);
console.log('delete', await timeEach(runes.list({ limit: 20 }), ({ id }) => runes.delete(id)));
await once('export', () => runes.export());
await once('dry run', () => runes.dryRun());
console.log('file', Math.round(statSync(path).size / 1e6), 'MB');
await runes.recallHybrid('the first call embeds every rune');
console.log('hybrid recall', await timeEach(sample.slice(0, 5), (text) => runes.recallHybrid(text)));
runes.close();
rmSync(folder, { recursive: true });
