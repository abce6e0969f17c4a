import * as english from '../generated/english.cjs';
import { lookUp, tagsOf } from './tables.ts';

/** Regular endings, each with what the base has in its place. The first that gives a known word wins. */
const ENDINGS: [RegExp, string][] = [
  [/ie[sd]$|ie(r|st)$/, 'y'],
  [/(s|(?<=e)(d|r|st))$/, ''],
  [/ing$/, 'e'],
  [/(es|ed|ing|er|est)$/, ''],
  [/(.)\1(ed|ing|er|est)$/, '$1'],
  [/ves$/, 'f'],
  [/ves$/, 'fe'],
];

const regularBases = (word: string) =>
  ENDINGS.filter(([ending]) => ending.test(word)).map(([ending, base]) => word.replace(ending, base));

/** "write" for "wrote", and "mouse" for "mice". */
export const irregularBase = (word: string): string | undefined => lookUp(english.irregular(), word)?.[0];

/** What a lower-case word may be an inflection of. Most of these are not words. */
export function basesOf(word: string): string[] {
  const irregular = irregularBase(word);
  return irregular ? [irregular] : regularBases(word).filter((base) => base.length > 2 || base === 'go');
}

/** The inflected tags, the base tag that they share, and their column in the table of irregular forms. */
const INFLECTED: [RegExp, string, number][] = [
  [/^NNP?S/, 'NN', 0],
  [/^VB./, 'VB', 1],
  [/^(JJ|RB)[RS]/, 'JJ', 2],
];

const CONTRACTED = new Map(
  Object.entries({ "n't": 'not', nt: 'not', ca: 'can', wo: 'will', "'ll": 'will', "'d": 'would', "'ve": 'have' }),
);
const BE = /^(am|is|are|was|were|'?s|'?m|'re)$/;

/** The dictionary form of a lower-case word that has this Penn Treebank tag. */
export function lemmaOf(word: string, tag: string): string {
  const [, baseTag, column] = INFLECTED.find(([pattern]) => pattern.test(tag)) ?? [];
  const contracted = /^(RB|MD|VB)/.test(tag) && CONTRACTED.get(word);
  if (contracted) return contracted;
  if (baseTag === 'VB' && BE.test(word)) return 'be';
  if (baseTag === undefined || column === undefined || tag === 'VBP') return word;
  const irregular = lookUp(english.lemmas(), word)?.[column];
  if (irregular) return irregular;
  const bases = regularBases(word);
  const known = bases.find((base) => base.length > 1 && tagsOf(base)?.includes(baseTag));
  return known ?? (baseTag === 'JJ' ? word : (bases[0] ?? word));
}
