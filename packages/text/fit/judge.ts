// Fits the judge on the model-written pairs of corpora/claims, and writes weights/judge.json. It rests on the parser and the gists:
//   npx tsx packages/text/fit/judge.ts
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Alignment } from '../src/claims/alignment.ts';
import { type JudgeWeights, SIGNAL_NAMES } from '../src/claims/judge.ts';
import { PATTERNS, SIGNALS } from '../src/claims/signals.ts';
import { Statement } from '../src/claims/statement.ts';
import { reader } from '../src/learning.ts';
import { dot, hashText } from '../src/maths.ts';
import { gistOf } from '../src/meaning/gist.ts';
import { termsOf } from '../src/stems.ts';
import { wordsOf } from '../src/words.ts';
import { rounded, seeded, shuffled } from './chance.ts';
import { growConjunctions } from './conjunctions.ts';
import { fillFrames, type Pair, readPairs } from './pairs.ts';
import { fitReadout, heldOutDrives } from './readout.ts';

const SEEDS = [1, 2, 3, 4];
const FOLDS = 5;
const FILLINGS = 24;
const STRANGERS = 2500;
/** Notes to a project. */
const PROJECT = 200;
/** The files of short, plain pairs, which are most of what people tell a memory. */
const COMMONEST = ['basic.txt', 'look-alikes.txt', 'plain.txt', 'settings.txt'];
const READOUT = { rate: 0.12, decay: 0.07, least: 3 };
/** How likely the older statement is to be out of date, by the label. */
const OUTDATED: Record<string, number> = { replaces: 1, unsure: 0.4, adds: 0, repeats: 0 };

const folder = new URL('../../../corpora/claims/', import.meta.url);
const keyOf = ({ older, newer }: Pair) => wordsOf(`${older} ${newer}`).join(' ');
// Two writers can hit on the same pair.
const blind = new Set(readPairs(new URL('../test/blind-pairs.txt', import.meta.url)).map(keyOf));
const written = readdirSync(folder)
  .sort()
  .flatMap((name) =>
    readPairs(new URL(name, folder)).map((pair) => ({ ...pair, weight: COMMONEST.includes(name) ? 3 : 1 })),
  )
  .filter((pair) => !blind.has(keyOf(pair)));

/** Most pairs in a real memory are strangers that share one word. These are made by crossing the written ones. */
function strangers(): typeof written {
  const latest = new Map<string, string>();
  return shuffled(written, seeded(1))
    .flatMap(({ older, newer }) => {
      const terms = termsOf(newer);
      const isStranger = (text = '') =>
        termsOf(text).length > 3 && termsOf(text).filter((term) => terms.includes(term)).length === 1;
      const stranger = terms.length > 3 && terms.map((term) => latest.get(term)).find(isStranger);
      for (const term of termsOf(older)) latest.set(term, older);
      return stranger ? { label: 'adds', older: stranger, newer, weight: 1 } : [];
    })
    .slice(0, STRANGERS);
}

/**
 * The notes of one project in corpora/recall all hold together, and so do nearly all of one speaker's turns. Each is
 * paired with the earlier ones that are most like it.
 */
function neighbours(): typeof written {
  const recall = new URL('../recall/', folder);
  const groups = new Map<string, string[]>();
  for (const name of readdirSync(recall).sort()) {
    for (const [, id, note] of readFileSync(new URL(name, recall), 'utf8').matchAll(/^([\d.]+) (.+)/gm)) {
      const key = name + (id.includes('.') ? note.split(':')[0] : Math.floor((+id - 1) / PROJECT));
      groups.set(key, [...(groups.get(key) ?? []), note]);
    }
  }
  return [...groups].flatMap(([key, notes]) => {
    const gists = notes.map((note) => gistOf(note));
    return notes.flatMap((newer, i) =>
      [...Array(i).keys()]
        .sort((a, b) => dot(gists[b], gists[i]) - dot(gists[a], gists[i]))
        .slice(0, key.startsWith('talk') ? 1 : 2)
        .map((older) => ({ label: 'adds', older: notes[older], newer, weight: 1 })),
    );
  });
}

const framed = fillFrames(new URL('../frames/claims.txt', folder), FILLINGS).map((pair) => ({ ...pair, weight: 2 }));
const pairs = [...written, ...framed, ...strangers(), ...neighbours()]
  .map(({ older, newer, ...rest }) => ({ ...rest, older: new Statement(older), newer: new Statement(newer) }))
  .filter(({ older, newer }) => older.claims.length > 0 && newer.claims.length > 0)
  .map(({ older, newer, ...rest }) => ({
    ...rest,
    pair: new Alignment(older, newer),
    fold: hashText(older.text) % FOLDS,
  }));

const examples = Object.values(PATTERNS).map((patternOf) =>
  pairs.map(({ label, pair }) => ({ pattern: patternOf(pair), target: OUTDATED[label] })),
);
const folds = pairs.map(({ fold }) => fold);
const suggested = examples.map((each) => heldOutDrives(each, folds, READOUT));
const readSignals = reader(SIGNALS);
const rows = pairs.map(({ pair }, i) =>
  Float32Array.from([...readSignals(pair), ...suggested.map((drives) => drives[i])]),
);

const contestsFor = (chanceOf: (label: string) => number) =>
  pairs.flatMap(({ label, weight }, i) =>
    [true, false]
      .map((right) => ({
        candidates: [{ values: rows[i], right }],
        weight: weight * (right ? chanceOf(label) : 1 - chanceOf(label)),
      }))
      .filter(({ weight }) => weight > 0),
  );
const outdated = contestsFor((label) => OUTDATED[label]);
const repeated = contestsFor((label) => Number(label === 'repeats'));

const weights: JudgeWeights = {
  readouts: Object.fromEntries(Object.keys(PATTERNS).map((name, i) => [name, fitReadout(examples[i], READOUT)])),
  // One fit swings widely on a single pair, so several are averaged.
  outdated: SEEDS.flatMap((seed) =>
    growConjunctions(SIGNAL_NAMES, outdated, { groups: 500, depth: 6, rate: 0.08, caution: 4, breadth: 0.2, seed }),
  ).map(({ tests, weights }) => ({ tests, weights: weights.map((weight) => rounded(weight / SEEDS.length)) })),
  repeated: growConjunctions(SIGNAL_NAMES, repeated, { groups: 200, depth: 4, rate: 0.1 }),
};
writeFileSync(new URL('../weights/judge.json', import.meta.url), JSON.stringify(weights));
