/** The rows of a table that pass filters. */
import { fold } from '@brain/text';
import type { Filter } from './query.ts';
import { BLANK, type Table, TRUE } from './table.ts';
import { dayOfKey, keyOfDay } from './values.ts';

const SAMPLED = 2000;
/** A smaller share counts as this, so that a rare value is seen alike in a short table and a long one. */
const RARE = 0.05;
const COMPARE = {
  over: (a: number, b: number) => a > b,
  under: (a: number, b: number) => a < b,
  from: (a: number, b: number) => a >= b,
  until: (a: number, b: number) => a <= b,
  at: (a: number, b: number) => a === b,
};

const limitOf = ({ bound }: Filter & { kind: 'bound' }) => (typeof bound === 'number' ? bound : keyOfDay(bound));

function testOf(filter: Filter): (row: number) => boolean {
  const { cells } = filter.column;
  if (filter.kind === 'flag') return (row) => TRUE.test(cells[row]);
  if (filter.kind === 'blank') return (row) => BLANK.test(cells[row]);
  if (filter.kind === 'cell') {
    const words = fold(filter.value).replace(/[^\p{L}\p{N}]+/gu, '[^\\p{L}\\p{N}]*');
    const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${words}(?![\\p{L}\\p{N}])`, 'u');
    const value = fold(filter.value);
    // A cell may list several values, of which the one that was named is one.
    const passes = (cell: string) =>
      filter.isWhole ? cell === value || cell.split(/\s*[,;|]\s*/).includes(value) : pattern.test(cell);
    const known = new Map<string, boolean>();
    return (row) =>
      known.get(cells[row]) ?? (known.set(cells[row], passes(fold(cells[row]))).get(cells[row]) as boolean);
  }
  const { bound, comparison, column } = filter;
  const limit = limitOf(filter);
  return (row) => {
    const value = column.numberAt(row);
    return COMPARE[comparison](typeof bound === 'number' ? value : keyOfDay(dayOfKey(value), bound), limit);
  };
}

const isAlternative = (filter: Filter) =>
  !filter.negated && (filter.kind === 'cell' || (filter.kind === 'bound' && filter.comparison === 'at'));

/** Filters in sets, of each of which a row must pass one. */
export function setsOf(filters: Filter[]): Filter[][] {
  const sets = new Map<unknown, Filter[]>();
  for (const filter of filters) {
    const key = isAlternative(filter) ? filter.column : filter;
    sets.set(key, [...(sets.get(key) ?? []), filter]);
  }
  return [...sets.values()];
}

export function rowsPassing({ length }: Table, filters: Filter[]): number[] {
  const rows = Array.from({ length }, (_, row) => row);
  return setsOf(filters).reduce((left, set) => {
    const tests = set.map(testOf);
    return left.filter((row) => tests.some((test, i) => test(row) !== set[i].negated));
  }, rows);
}

/** A row that was asked for by its own name is given whole. */
export const isWholeRow = ({ label }: Table, filters: Filter[], rows: number[]): boolean =>
  rows.length === 1 && filters.length === 1 && filters[0].column === label;

/** It is 0 only if no row passes. Of a long table, a value within the column's range is taken to be there. */
export function shareThatPasses(filter: Filter): number {
  const [test, { cells, range }] = [testOf(filter), filter.column];
  const step = Math.ceil(cells.length / SAMPLED);
  let passing = 0;
  for (let row = 0; row < cells.length; row += step) passing += Number(test(row) !== filter.negated);
  const mayBeMissed =
    step > 1 &&
    (filter.kind === 'cell' || (filter.kind === 'bound' && limitOf(filter) >= range[0] && limitOf(filter) <= range[1]));
  return passing > 0 || mayBeMissed ? Math.max(RARE, passing / Math.ceil(cells.length / step)) : 0;
}
