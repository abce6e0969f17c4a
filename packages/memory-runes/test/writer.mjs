// Inscribes COUNT notes and one that every writer shares. A printed id is an acknowledgement.
import { writeSync } from 'node:fs';
import { openRunes } from '../src/index.ts';

const [path, name, count] = process.argv.slice(2);
// The word tables load first, so that the kills fall among the writes.
openRunes({ path: ':memory:' }).inscribeAll([{ text: 'note one' }, { text: 'note two' }]);
writeSync(1, '\n');
const runes = openRunes({ path });
runes.inscribe({ text: 'shared by all' });
for (let i = 0; i < Number(count); i++) {
  const text = `note ${name}x${i}`;
  writeSync(1, `${runes.inscribe({ text, thread: name }).id} ${text}\n`);
  if (i % 5 === 4) runes.recall(text);
}
runes.close();
