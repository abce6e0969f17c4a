import { tagsOf } from '@brain/text';
import { distance } from 'fastest-levenshtein';
import type { Hippocampus } from '../hippocampus/hippocampus.ts';
import { FIELDS } from '../hippocampus/hippocampus.ts';
import { stemOf } from '../senses/tokens.ts';
import type { Word } from '../senses/word.ts';
import { sum } from './evidence.ts';
import { holds } from './trace.ts';

/** Words at least this common in English are meant as typed, though the brain may never have met them. */
const COMMON_RANK = 40_000;

/** Sentences that are replayed in search of a compound. */
const SEARCHED = 200;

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

/** The question with "wifi" as "wi-fi", or the reverse, where the user's sources have only the other spelling. */
export function withCompounds(memory: Hippocampus, text: string): string {
  const { stems } = memory.lexicon;
  const reach = (word: string) => memory.projections.personal.row(stems.find(stemOf(word))).cells;
  const isWritten = (first: string, second: string) => {
    const [rare, common] = [reach(first), reach(second)].sort((a, b) => a.length - b.length);
    const pattern = new RegExp(`\\b${first}-${second}`, 'i');
    return rare.subarray(0, SEARCHED).some((engram) => holds(common, engram) && pattern.test(memory.text(engram)));
  };
  return text.replace(/\b([a-z]{1,20})(?:-([a-z]{2,20}))?\b/gi, (whole, first: string, second?: string) => {
    if (second) return reach(first + second).length > 0 && !isWritten(first, second) ? first + second : whole;
    if (whole.length < 4 || stemOf(whole) === '' || reach(whole).length > 0) return whole;
    for (let cut = 1; cut < whole.length - 1; cut++) {
      if (isWritten(whole.slice(0, cut), whole.slice(cut))) return `${whole.slice(0, cut)}-${whole.slice(cut)}`;
    }
    return whole;
  });
}
