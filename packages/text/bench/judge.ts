// Counts the judge's verdicts for each label, on lines of `label | older | newer`:
//   npx tsx packages/text/bench/judge.ts [PAIRS]
import { readPairs } from '../fit/pairs.ts';
import { judge } from '../src/index.ts';

const pairs = readPairs(process.argv[2] ?? new URL('../test/blind-pairs.txt', import.meta.url));
const counts: Record<string, Record<string, number>> = {};
for (const { label, older, newer } of pairs) {
  counts[label] ??= { replaces: 0, unsure: 0, adds: 0, repeats: 0 };
  counts[label][judge(older, newer).verdict]++;
}
console.table(counts);
const began = performance.now();
for (const { older, newer } of pairs) judge(older, newer);
console.log(`${((performance.now() - began) / pairs.length).toFixed(2)} ms a pair, with both parses`);
