import type { Trace } from './trace.ts';

/** An answer and the engrams that it rests on, the chief one first. */
export interface Finding {
  answer: string;
  traces: Trace[];
  confidence: number;
  /** Whether it accounts for every key word, as the second half of a chain must. */
  complete?: boolean;
}

export const listed = (items: string[]): string =>
  items.some((item) => /[,.;]|\sand\s/.test(item)) && items.length > 1
    ? items.map((item) => item.replace(/\.$/, '')).join('; ')
    : new Intl.ListFormat('en-GB').format(items);
