/** Finds the runes that a new one may make out of date, and has the judge of `@brain/text` look at each. */
import { judge, Statement, termsOf } from '@brain/text';
import type { Severity } from './model.ts';
import { labelOf, lengthOfKey, runeOfKey, type TextIndex } from './store/text-index.ts';

/** The latest runes that each word brings up, and how many of all those are judged. */
const RUNES_A_WORD = 100;
const JUDGED = 6;
const MAX_WORDS = 24;
/** A rune must share this part of its words, or of the new rune's, to be about the same thing. */
const LEAST_SHARE = 0.2;

export interface Verdict {
  severity: Severity | 'none';
  reason: string;
}

/** The runes that share most with a text, by the rarity of the words; of equals, the latest. */
export function rivalsOf(index: TextIndex, text: string, own: number): number[] {
  const terms = [...new Set(termsOf(text))].slice(0, MAX_WORDS);
  const found = new Map<number, { shared: number; weight: number }>();
  for (const term of terms) {
    const keys = index.latest('word', term, RUNES_A_WORD);
    for (const key of keys) {
      const { shared = 0, weight = 0 } = found.get(key) ?? {};
      found.set(key, { shared: shared + 1, weight: weight + 1 / Math.log2(2 + keys.length) });
    }
  }
  return [...found]
    .filter(
      ([key, { shared }]) => runeOfKey(key) !== own && shared >= LEAST_SHARE * Math.min(lengthOfKey(key), terms.length),
    )
    .map(([key, { weight }]) => ({ rune: runeOfKey(key), score: weight / Math.sqrt(2 + lengthOfKey(key)) }))
    .sort((a, b) => b.score - a.score || b.rune - a.rune)
    .slice(0, JUDGED)
    .map(({ rune }) => rune);
}

const topicsOf = ({ claims }: Statement) =>
  claims.map(({ subject, relation }) => `${subject?.text} ${relation}`.toLowerCase());

export function verdictOn(older: Statement, newer: Statement): Verdict {
  const [before, after] = [older, newer].map(({ text }) => labelOf(text).toLowerCase());
  if (before && after && before !== after) return { severity: 'none', reason: 'another speaker or topic' };
  const { verdict } = judge(older, newer);
  if (verdict === 'replaces') return { severity: 'high', reason: 'the newer replaces it' };
  if (verdict === 'unsure') return { severity: 'medium', reason: 'the newer may replace it' };
  const overlaps = topicsOf(older).some((topic) => topicsOf(newer).includes(topic));
  return overlaps
    ? { severity: 'medium', reason: 'same subject and verb' }
    : { severity: 'none', reason: 'both can hold' };
}

/** The verdict that inscribing `newer` after `older` would reach. */
export const compareStatements = (older: string, newer: string): Verdict =>
  verdictOn(new Statement(older), new Statement(newer));
