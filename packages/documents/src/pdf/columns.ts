import { BULLET, LABELLED, startsInLowerCase } from '../lines.ts';
import { holdsValue } from '../tables/kinds.ts';
import { CELL_GAP, type Line, leftOf, rightOf, textOf } from './lines.ts';

const FEWEST_ROWS = 3;
/** On average. A column of prose has more on each line. */
const MOST_WORDS = 4;

const areLevel = (a: Line | undefined, b: Line) => a !== undefined && Math.abs(a.y - b.y) < 0.35 * b.size;
const share = (lines: Line[], test: (text: string) => boolean) =>
  lines.filter(({ text }) => test(text)).length / lines.length;

/** Stacks of lines from `start` on that stand side by side, level at their tops. */
function stacksAt(lines: Line[], start: number): Line[][] {
  const stacks: Line[][] = [[lines[start]]];
  let [edge, right] = [Number.NEGATIVE_INFINITY, rightOf(lines[start])];
  for (let i = start + 1; i < lines.length && !lines[i].table; i++) {
    const [line, stack] = [lines[i], stacks[stacks.length - 1]];
    if (line.y < stack[stack.length - 1].y && leftOf(line) > edge) stack.push(line);
    else if (areLevel(lines[start], line) && leftOf(line) > right) {
      stacks.push([line]);
      edge = right;
    } else break;
    right = Math.max(right, rightOf(line));
  }
  return stacks;
}

/** Columns of prose have long lines, and two lists side by side have neither values nor labels. */
function areColumns(stacks: Line[][]): boolean {
  const [first, ...rest] = stacks;
  if (rest.length === 0 || first.length < FEWEST_ROWS || share(first, (text) => BULLET.test(text)) > 0.5) return false;
  const isTerse = (stack: Line[]) =>
    stack.reduce((sum, { text }) => sum + text.split(' ').length, 0) <= MOST_WORDS * stack.length;
  const linesUp = (stack: Line[]) =>
    stack.filter((line) => first.some((other) => areLevel(other, line))).length > 0.6 * first.length;
  const hasValues = stacks.some((stack) => share(stack, (text) => holdsValue(text) || text.endsWith(':')) > 0.6);
  const areWrapped = stacks.every((stack) => share(stack, startsInLowerCase) > 0.5);
  return rest.every(linesUp) && (hasValues || (rest.length > 1 && stacks.every(isTerse) && !areWrapped));
}

function rowsOf(stacks: Line[][]): Line[] {
  const rows: Line[] = [];
  for (const line of stacks.flat().sort((a, b) => b.y - a.y)) {
    const last = rows[rows.length - 1];
    if (!areLevel(last, line)) rows.push(line);
    else {
      const spans = [...last.spans, ...line.spans].sort((a, b) => a.left - b.left);
      Object.assign(last, { spans, text: textOf(spans), font: last.font === line.font ? line.font : '' });
    }
  }
  return rows;
}

/** Puts a table that was drawn a column at a time into the order of its rows. */
export function inRowOrder(lines: Line[]): Line[] {
  const ordered: Line[] = [];
  let done = 0;
  for (let i = 1; i < lines.length; i++) {
    if (i <= done || lines[i].y <= lines[i - 1].y) continue;
    // The drawing went back up the page, to the top of what may be a second column.
    let start = i - 1;
    while (start > done && !areLevel(lines[start], lines[i]) && lines[start - 1].y > lines[start].y) start--;
    const stacks = lines[start].table ? [] : stacksAt(lines, start);
    if (stacks.length === 0 || !areColumns(stacks)) continue;
    for (const line of lines.slice(done, start).concat(rowsOf(stacks))) ordered.push(line);
    done = start + stacks.flat().length;
  }
  return ordered.concat(lines.slice(done));
}

/** Parts a line of a form that has several labels, each with its value. */
export function byLabel(line: Line): Line[] {
  const { spans, size } = line;
  const isLabel = (i: number) => spans[i].text.endsWith(':') || LABELLED.test(spans[i].text);
  if (line.table || !isLabel(0)) return [line];
  const starts = [...spans.keys()].filter(
    (i) => i === 0 || (isLabel(i) && spans[i].left - spans[i - 1].right > CELL_GAP * size),
  );
  return starts.map((start, i) => {
    const own = spans.slice(start, starts[i + 1]);
    return { ...line, spans: own, text: textOf(own) };
  });
}
