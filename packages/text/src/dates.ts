/** Dates as they are written and spoken, read by chrono-node. It takes some time to load, and so has its own entry. */
import { casual, GB, type ParsedResult } from 'chrono-node/en';

/** A stretch of time that a text names: `from <= time < to`, in epoch milliseconds. */
export interface Period {
  text: string;
  /** Where `text` begins. */
  index: number;
  from: number;
  to: number;
}

export interface DateOptions {
  /** What "yesterday" and "Friday" count from, in epoch milliseconds. Days begin at local midnight. */
  now: number;
  /** Whether 3/4/2026 is in April. By default it is in March. */
  dayFirst?: boolean;
}

/** The whole minute, day, week, month or year that was named. Weeks begin on Monday. */
function stretchOf(time: ParsedResult['start'], text: string, now: number): [number, number] {
  // To chrono-node, this week starts on a Sunday.
  const date = /\bthis week\b/i.test(text) ? new Date(now) : time.date();
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()];
  const span = (from: number[], to: number[]): [number, number] => [
    +new Date(from[0], from[1], from[2]),
    +new Date(to[0], to[1], to[2]),
  ];
  if (time.isCertain('hour')) return [+date, +date + 60_000];
  if (/\b(this|last|next|past) week\b/i.test(text)) {
    const monday = day - ((date.getDay() + 6) % 7);
    return span([year, month, monday], [year, month, monday + 7]);
  }
  if (time.isCertain('day') || time.isCertain('weekday')) return span([year, month, day], [year, month, day + 1]);
  return time.isCertain('month') ? span([year, month, 1], [year, month + 1, 1]) : span([year, 0, 1], [year + 1, 0, 1]);
}

/** The times that a text names, such as "31 August 2026", "yesterday", "last week" and "from Monday to Friday". */
export function periodsIn(text: string, { now, dayFirst = false }: DateOptions): Period[] {
  return (dayFirst ? GB : casual).parse(text, new Date(now)).map(({ text, index, start, end }) => ({
    text,
    index,
    from: stretchOf(start, text, now)[0],
    to: stretchOf(end ?? start, text, now)[1],
  }));
}
