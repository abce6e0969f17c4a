// Fits the judge on the model-written pairs of corpora/claims, and writes weights/judge.json:
//   npx tsx packages/text/fit/judge.ts
import { readdirSync, writeFileSync } from 'node:fs';
import { Alignment } from '../src/claims/alignment.ts';
import { type JudgeWeights, SIGNAL_NAMES } from '../src/claims/judge.ts';
import { PATTERNS, SIGNALS } from '../src/claims/signals.ts';
import { Statement } from '../src/claims/statement.ts';
import { reader } from '../src/learning.ts';
import { hashText } from '../src/maths.ts';
import { growConjunctions } from './conjunctions.ts';
import { readPairs } from './pairs.ts';
import { fitReadout, heldOutDrives } from './readout.ts';

const FOLDS = 5;
const folder = new URL('../../../corpora/claims/', import.meta.url);
const pairs = readdirSync(folder)
  .sort()
  .flatMap((name) => readPairs(new URL(name, folder)))
  .map(({ label, older, newer }) => ({ label, older: new Statement(older), newer: new Statement(newer) }))
  .filter(({ older, newer }) => older.claims.length > 0 && newer.claims.length > 0)
  .map(({ label, older, newer }) => ({ label, pair: new Alignment(older, newer), fold: hashText(older.text) % FOLDS }));

const examples = Object.values(PATTERNS).map((patternOf) =>
  pairs.map(({ label, pair }) => ({ pattern: patternOf(pair), target: Number(label === 'replaces') })),
);
const folds = pairs.map(({ fold }) => fold);
const suggested = examples.map((each) => heldOutDrives(each, folds));
const readSignals = reader(SIGNALS);
const rows = pairs.map(({ pair }, i) =>
  Float32Array.from([...readSignals(pair), ...suggested.map((drives) => drives[i])]),
);
const contestsFor = (verdict: string) =>
  pairs.map(({ label }, i) => ({ candidates: [{ values: rows[i], right: label === verdict }] }));

const weights: JudgeWeights = {
  readouts: Object.fromEntries(Object.keys(PATTERNS).map((name, i) => [name, fitReadout(examples[i])])),
  outdated: growConjunctions(SIGNAL_NAMES, contestsFor('replaces'), {
    groups: 600,
    rate: 0.07,
    caution: 4,
    breadth: 0.25,
  }),
  repeated: growConjunctions(SIGNAL_NAMES, contestsFor('repeats'), { groups: 200, depth: 4, rate: 0.1 }),
};
writeFileSync(new URL('../weights/judge.json', import.meta.url), JSON.stringify(weights));
