import { lazy, type Sense, senseOf, type Word } from '@brain/text';
import { distance } from 'fastest-levenshtein';
import { operators } from '../../generated/templates.mjs';

/** Words of a question that do something to a table: see `corpora/tables/operators.txt`. */
export interface Operator {
  name: string;
  /** Names of the column that it implies, and of those for which it is reversed, as "oldest" is for a date of birth. */
  hints: Sense[];
  reversed: Sense[];
  start: number;
  end: number;
}

const LONGEST = 3;

const wordings = lazy(() => {
  const known = new Map<string, Omit<Operator, 'start' | 'end'>>();
  for (const [, name, hints, reversed = '', list] of operators.matchAll(/^(\w+)([^:/\n]*)(?:\/([^:]*))?: (.*)$/gm)) {
    const senses = (words: string) => words.match(/\w+/g)?.map(senseOf) ?? [];
    for (const wording of list.split(', '))
      known.set(wording, { name, hints: senses(hints), reversed: senses(reversed) });
  }
  return known;
});

/** A long word that is no English, and one slip from a wording, is taken for it. */
const meant = ({ lower, sense }: Word) =>
  (sense.rank < 0 && lower.length > 5 && [...wordings().keys()].find((each) => distance(each, lower) === 1)) || lower;

/** The operators among a question's words, the longest wording first. */
export function operatorsIn(words: readonly Word[]): Operator[] {
  const found: Operator[] = [];
  for (let start = 0; start < words.length; start++) {
    for (let end = Math.min(words.length, start + LONGEST); end > start; end--) {
      const own = words.slice(start, end);
      const operator = wordings().get(own.map(meant).join(' '));
      if (!operator) continue;
      found.push({ ...operator, start, end });
      start = end - 1;
      break;
    }
  }
  return found;
}
