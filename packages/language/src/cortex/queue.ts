import type { Drive, GradedActivity } from '@brain/sparse';

/** The longest sequence that one cell can launch. */
export const MAX_QUEUE = 64;
/** Each item is driven this much as strongly as the one before it. */
const GRADIENT = 0.97;
const CHARGE_PER_TICK = 0.5;
const HOLD_TICKS = 3;
const QUIET = 0.01;

/** Order as a gradient of strength (competitive queuing; Houghton 1990). */
export function queueOf(cells: readonly number[]): GradedActivity {
  return { cells, values: cells.map((_, place) => GRADIENT ** place) };
}

/** Each item with the number of times that it came before, so that a repeat can have a cell of its own. */
export function withRepeats<T>(items: readonly T[]): [item: T, repeat: number][] {
  return items.map((item, place) => [item, items.slice(0, place).filter((other) => other === item).length]);
}

/** The most active cell fires once it has led for a few ticks, and is then inhibited, until the region is quiet. */
export function readQueue(drive: Drive): number[] {
  const cells = [...drive.touched];
  const input = cells.map((cell) => drive.get(cell));
  const activity = cells.map(() => 0);
  const fired: number[] = [];
  let leader = -1;
  let held = 0;
  for (;;) {
    for (let i = 0; i < cells.length; i++) activity[i] += CHARGE_PER_TICK * (input[i] - activity[i]);
    const peak = Math.max(...activity);
    if (peak < QUIET) return fired;
    held = activity[leader] === peak ? held + 1 : 1;
    leader = activity.indexOf(peak);
    if (held < HOLD_TICKS) continue;
    fired.push(cells[leader]);
    input[leader] = activity[leader] = 0;
  }
}
