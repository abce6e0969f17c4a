import { byLabel, inRowOrder } from './columns.ts';
import { type Line, linesAt, mainAngleOf, type Run } from './lines.ts';
import { linesAmongRules } from './ruled.ts';
import type { Point } from './shapes.ts';

/** The lines of a recognised scan are each a little askew. */
const SKEW_DEGREES = 10;

/** A page's lines, whichever way up it is. Text that stands across the rest is an aside, and a slanting watermark is dropped. */
export function linesOf(runs: Run[], rules: [Point, Point][] = []): Line[] {
  const main = mainAngleOf(runs);
  const turnedBy = (turn: number) =>
    runs.filter(({ degrees }) => (degrees - main - turn + 720 + SKEW_DEGREES) % 360 <= 2 * SKEW_DEGREES);
  const lines = inRowOrder(linesAmongRules(turnedBy(0), rules, main)).flatMap(byLabel);
  if (lines.length > 0) lines[lines.length - 1].asides = [90, 180, 270].flatMap((turn) => linesAt(turnedBy(turn)));
  return lines;
}
