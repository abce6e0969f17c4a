// What the cortex costs: consolidating a text, composing, and saving.
// Usage: tsx --conditions=@brain/source bench/speaking.ts TEXT
import { readFileSync } from 'node:fs';
import { Language } from '../src/index.ts';

const SENTENCES = 30;

function timed<T>(label: string, work: () => T, repeats = 1): T {
  const start = performance.now();
  const result = work();
  console.log(`${((performance.now() - start) / repeats).toFixed(0).padStart(7)} ms  ${label}`);
  return result;
}

const language = new Language({ seed: 1 });
const { words } = language.read(readFileSync(process.argv[2], 'utf8'));
const awake = language.save().length;
timed(`sleep on ${words} words`, () => language.sleep());
const said = timed('say', () => Array.from({ length: SENTENCES }, () => language.say().text), SENTENCES);
const bytes = language.save();
timed('load and say', () => Language.load(bytes).say());
console.log(
  `${((bytes.length - awake) / 1e6).toFixed(0).padStart(7)} MB  saved cortex\n${said.slice(0, 3).join('\n')}`,
);
