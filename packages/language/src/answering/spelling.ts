import { type Sense, stemOf, tagsOf } from '@brain/text';
import { sumOf } from '@brain/text/maths';
import { distance } from 'fastest-levenshtein';
import { FIELDS, type Hippocampus } from '../hippocampus/hippocampus.ts';

/** Words at least this common in English are meant as typed, though the brain may never have met them. */
const COMMON_RANK = 40_000;

const sorted = (text: string) => [...text].sort().join('');

/** The word that the brain has read which is one slip away, or two if it is long. The best-connected wins. */
export function respell({ lexicon, projections }: Hippocampus, { lower, rank }: Sense): string | undefined {
  if (!/^\p{L}{4,40}$/u.test(lower) || (rank >= 0 && rank < COMMON_RANK) || tagsOf(lower)) return undefined;
  const slips = lower.length < 8 ? 1 : 2;
  let found: { text: string; cost: number } | undefined;
  for (const form of lexicon.words.names) {
    // A slip seldom takes both the first letter and the last; this spares most of the comparisons.
    if (Math.abs(form.length - 1 - lower.length) > slips || form[0] !== ' ') continue;
    if ((form.charCodeAt(1) | 32) !== lower.charCodeAt(0) && form.at(-1) !== lower.at(-1)) continue;
    const other = form.slice(1).toLowerCase();
    const apart = distance(lower, other);
    const edits = apart === 2 && sorted(lower) === sorted(other) ? 1 : apart;
    if (edits > slips) continue;
    const cell = lexicon.stems.find(stemOf(other));
    const cost = edits + 1 / (2 + sumOf(FIELDS, (field) => projections[field].fanOut(cell)));
    if (!found || cost < found.cost || (cost === found.cost && form === form.toLowerCase()))
      found = { text: form.slice(1), cost };
  }
  return found?.text;
}
