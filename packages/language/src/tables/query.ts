/** What a question can mean to a table. */
import type { Column, Table } from './table.ts';
import type { Day } from './values.ts';

export const COMPARISONS = ['over', 'under', 'from', 'until', 'at'] as const;
export type Comparison = (typeof COMPARISONS)[number];

/** A test of rows. Tests for values of the same column are alternatives. */
export type Filter = { column: Column; negated: boolean } & (
  | { kind: 'cell'; value: string; isWhole: boolean }
  | { kind: 'flag' }
  | { kind: 'blank' }
  | { kind: 'bound'; comparison: Comparison; bound: number | Day; text: string }
);

export const TOTALS = ['count', 'sum', 'mean', 'median', 'difference'] as const;

/** What is done with the rows that pass. With none of these, they are listed. */
export interface Operation {
  /** The column that is asked for, or whose different values are counted. */
  shown?: Column;
  /** What is worked out, over `measure`; a count needs none. */
  total?: (typeof TOTALS)[number];
  measure?: Column;
  /** The column by whose values the rows are gathered before that. */
  groups?: Column;
  /** Keeps the largest or the smallest. */
  sign?: 1 | -1;
  isPolar?: boolean;
}

export interface Query extends Operation {
  table: Table;
  /** In the order of the question. */
  filters: Filter[];
  /** How many of the largest or smallest are kept. */
  top: number;
}
