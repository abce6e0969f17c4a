import type { Trace } from './trace.ts';

/** An answer and the engrams that it rests on, the chief one first. */
export interface Finding {
  answer: string;
  traces: Trace[];
  confidence: number;
  /** Whether it accounts for every key word, as the second half of a chain must. */
  complete?: boolean;
}

export const LONGEST_LIST = 30;

/** A list that was `cut` short says so. */
export function listed(items: string[], cut = false): string {
  const plain = items.length < 2 || !items.some((item) => /[,.;]|\sand\s/.test(item));
  if (plain) return new Intl.ListFormat('en-GB').format(cut ? [...items, 'more'] : items);
  return items.map((item) => item.replace(/\.$/, '')).join('; ') + (cut ? '; and more' : '');
}
