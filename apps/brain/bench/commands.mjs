// Wall time of each command, start to exit, on a copy of each home. A path that does not exist is an empty home.
// node apps/brain/bench/commands.mjs TEXT_FILE HOME...
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const [book, ...homes] = process.argv.slice(2);
const bin = fileURLToPath(new URL('../bin/brain.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'brain-bench-'));
const [home, note, exported] = ['home', 'note.txt', 'export.brain'].map((name) => join(folder, name));
writeFileSync(note, 'The ferry leaves at noon.');

const COMMANDS = {
  ask: ['ask', 'What is a neuron?'],
  sources: ['sources'],
  tell: ['tell', 'Ann keeps bees.'],
  'read a note': ['read', note],
  forget: ['forget', note],
  export: ['export', exported, '--force'],
  import: ['import', exported, '--force'],
  'read the text': ['read', book],
};

const seconds = {};
for (const original of homes) {
  if (existsSync(original)) cpSync(original, home, { recursive: true });
  for (const [name, args] of Object.entries(COMMANDS)) {
    const start = performance.now();
    execFileSync(process.execPath, [bin, ...args, '--json', '--home', home], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    seconds[name] = { ...seconds[name], [original]: Math.round((performance.now() - start) / 10) / 100 };
  }
  rmSync(home, { recursive: true });
}
rmSync(folder, { recursive: true });
console.table(seconds);
