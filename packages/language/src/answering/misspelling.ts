import { distance } from 'fastest-levenshtein';
import type { Hippocampus } from '../hippocampus/hippocampus.ts';
import { FIELDS } from '../hippocampus/hippocampus.ts';
import { tagsOf } from '../senses/english.ts';
import type { Word } from '../senses/word.ts';
import { sum } from './evidence.ts';

/** Words at least this common in English are meant as typed, though the brain may never have met them. */
const COMMON_RANK = 40_000;

const sorted = (text: string) => [...text].sort().join('');

/** The word that the brain has read which is one slip away, or two if it is long. The best-connected wins. */
export function respell(memory: Hippocampus, { lower, sense }: Word): string | undefined {
  if (!/^\p{L}{4,40}$/u.test(lower) || (sense.rank >= 0 && sense.rank < COMMON_RANK) || tagsOf(lower)) return undefined;
  const { words, stemCells } = memory.lexicon;
  const slips = lower.length < 8 ? 1 : 2;
  let found: { text: string; cost: number } | undefined;
  words.names.forEach((form, cell) => {
    // A slip seldom takes both the first letter and the last; this spares most of the comparisons.
    if (Math.abs(form.length - 1 - lower.length) > slips || form[0] !== ' ') return;
    if ((form.charCodeAt(1) | 32) !== lower.charCodeAt(0) && form.at(-1) !== lower.at(-1)) return;
    const other = form.slice(1).toLowerCase();
    let edits = distance(lower, other);
    if (edits === 2 && sorted(lower) === sorted(other)) edits = 1;
    if (edits > slips) return;
    const cost = edits + 1 / (2 + sum(FIELDS, (field) => memory.projections[field].fanOut(stemCells[cell])));
    if (!found || cost < found.cost || (cost === found.cost && form === form.toLowerCase()))
      found = { text: form.slice(1), cost };
  });
  return found?.text;
}
