// Spearman correlation with people's ratings of word pairs, before and after refinement on some texts.
// Usage: tsx --conditions=@brain/source bench/similarity.ts PAIRS TEXT...   (PAIRS: word, word and rating on each line)
import { readFileSync } from 'node:fs';
import { builtInVectors, sentencesOf, tokenise } from '@brain/text';
import { Meaning } from '../src/meaning/meaning.ts';

const [pairsPath, ...texts] = process.argv.slice(2);
const linesOf = (path: string) => readFileSync(path, 'utf8').trim().split(/\r?\n/);
const pairs = linesOf(pairsPath).map((line) => line.split(/\s+/));

/** Centred on 0. Ties share their mean rank. */
function ranks(values: number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value) - values.length + 1) / 2);
}

const meaning = new Meaning(builtInVectors());
const rated = ranks(pairs.map(([, , rating]) => Number(rating)));

function report(label: string): void {
  const ours = ranks(pairs.map(([a, b]) => meaning.similarity(a, b)));
  const product = ours.reduce((sum, rank, i) => sum + rank * rated[i], 0);
  console.log(`${(product / Math.hypot(...ours) / Math.hypot(...rated)).toFixed(4)}  ${label}`);
}

report(`before refinement, on ${pairs.length} pairs`);
for (const path of texts) {
  for (const line of linesOf(path)) for (const sentence of sentencesOf(line)) meaning.refine(tokenise(sentence));
  report(`after ${path}`);
}
