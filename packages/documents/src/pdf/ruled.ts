import { holdsValue } from '../tables/kinds.ts';
import { CELL_GAP, type Line, linesAt, type RuledCell, type RuledTable, type Run, turned } from './lines.ts';
import type { Point } from './shapes.ts';

/** In points: how far apart two rules may be and count as one, or as touching. */
const SNAP = 3;
/** Rules are compared in pairs, so a page with more is left to be read by its gaps. */
const MOST_RULES = 1000;
/** A box with more lines is a frame around a column of the page. */
const TALLEST_CELL = 30;

/** A horizontal rule lies at a height and runs from left to right, and a vertical one the other way about. */
interface Rule {
  at: number;
  from: number;
  to: number;
}

/** Joins the pieces of each rule, as a table's borders are often drawn a cell at a time. */
function merged(pieces: Rule[]): Rule[] {
  pieces.sort((a, b) => a.at - b.at);
  for (const [i, piece] of pieces.entries()) if (piece.at - pieces[i - 1]?.at < SNAP) piece.at = pieces[i - 1].at;
  const rules: Rule[] = [];
  for (const piece of pieces.sort((a, b) => a.at - b.at || a.from - b.from)) {
    const last = rules.at(-1);
    if (last?.at === piece.at && piece.from < last.to + SNAP) last.to = Math.max(last.to, piece.to);
    else rules.push(piece);
  }
  return rules.filter(({ from, to }) => to - from > 2 * SNAP);
}

const reaches = (rule: Rule, at: number) => at > rule.from - SNAP && at < rule.to + SNAP;

/** The sets of rules that cross one another, each as its horizontal and its vertical ones. */
function latticesOf(segments: [Point, Point][], degrees: number): [Rule[], Rule[]][] {
  const upright = segments.map((ends) => ends.map(([x, y]) => turned(x, y, degrees)));
  const [across, down] = [0, 1].map((along) => {
    const straight = upright.filter(
      ([a, b]) => Math.abs(a[1 - along] - b[1 - along]) <= Math.min(SNAP, Math.abs(a[along] - b[along])),
    );
    const pieces = straight.map(([a, b]) => ({
      at: (a[1 - along] + b[1 - along]) / 2,
      from: Math.min(a[along], b[along]),
      to: Math.max(a[along], b[along]),
    }));
    return new Set(merged(pieces));
  });
  if (across.size + down.size > MOST_RULES) return [];
  const take = (rule: Rule, from: Set<Rule>) =>
    [...from].filter((other) => reaches(rule, other.at) && reaches(other, rule.at) && from.delete(other));
  const lattices: [Rule[], Rule[]][] = [];
  for (const seed of across) {
    across.delete(seed);
    const [horizontal, vertical]: Rule[][] = [[seed], []];
    for (let h = 0, v = 0; h < horizontal.length; ) {
      vertical.push(...take(horizontal[h++], down));
      while (v < vertical.length) horizontal.push(...take(vertical[v++], across));
    }
    if (vertical.length > 0) lattices.push([horizontal, vertical]);
  }
  return lattices;
}

/** Where the rules lie, and where the others end: a table may have no outer border. */
function edgesOf(rules: Rule[], others: Rule[]): number[] {
  const edges = [...new Set(rules.map(({ at }) => at))].sort((a, b) => a - b);
  const [from, to] = [Math.min(...others.map(({ from }) => from)), Math.max(...others.map(({ to }) => to))];
  return [
    ...(from < edges[0] - 2 * SNAP ? [from] : []),
    ...edges,
    ...(to > edges[edges.length - 1] + 2 * SNAP ? [to] : []),
  ];
}

/** Whether the boxes hold a table's cells, and not a plot, a frame, or several rows or columns each. */
function areCells(cells: RuledCell[]): boolean {
  const written = cells.filter(({ lines }) => lines.length > 0);
  const share = (test: (lines: Line[]) => boolean) =>
    written.filter(({ lines }) => test(lines)).length / written.length;
  const isStack = (lines: Line[]) => lines.length > 1 && lines.every(({ text }) => holdsValue(text));
  const hasColumns = ({ spans, size }: Line) =>
    spans.some(({ left }, i) => left - spans[i - 1]?.right > 2 * CELL_GAP * size);
  return (
    new Set(written.map(({ column }) => column)).size > 1 &&
    (written.some(({ row }) => row !== written[0].row) || cells.every(({ row }) => row === 0)) &&
    written.length > cells.length / 4 &&
    share((lines) => lines.length > TALLEST_CELL) === 0 &&
    share(isStack) < 0.1 &&
    share((lines) => lines.some(hasColumns)) < 0.25
  );
}

function tableOf(
  [horizontal, vertical]: [Rule[], Rule[]],
  runs: Run[],
): { table: RuledTable; inside: Run[] } | undefined {
  const [xs, ys] = [edgesOf(vertical, horizontal), edgesOf(horizontal, vertical).reverse()];
  const inside = runs.filter(
    ({ left, y }) => left > xs[0] - SNAP && left < xs[xs.length - 1] && y < ys[0] && y > ys[ys.length - 1],
  );
  if (inside.length === 0 || (xs.length - 1) * (ys.length - 1) > 20 * inside.length) return undefined;
  const isRuled = (rules: Rule[], edge: number, middle: number) =>
    rules.some(({ at, from, to }) => at === edge && from < middle && middle < to);
  const owners: (RuledCell & { runs: Run[] })[][] = ys.slice(1).map(() => []);
  for (const [row, own] of owners.entries()) {
    for (let column = 0; column < xs.length - 1; column++) {
      // A cell runs on to the right, and down, until it meets a rule.
      const [x, y] = [(xs[column] + xs[column + 1]) / 2, (ys[row] + ys[row + 1]) / 2];
      const beside = isRuled(vertical, xs[column], y) ? undefined : own[column - 1];
      const cell = beside ?? (isRuled(horizontal, ys[row], x) ? undefined : owners[row - 1]?.[column]);
      own.push(cell ?? { runs: [], lines: [], row, column, rows: 1, columns: 1 });
      if (cell)
        Object.assign(cell, { rows: row - cell.row + 1, columns: Math.max(cell.columns, column - cell.column + 1) });
    }
  }
  for (const run of inside) {
    const column = xs.findLastIndex((x) => x < Math.min((run.left + run.right) / 2, run.left + run.size));
    owners[ys.findLastIndex((y) => y > run.y)][Math.max(0, Math.min(column, xs.length - 2))].runs.push(run);
  }
  const cells = [...new Set(owners.flat())].map(({ runs, ...cell }) => ({ ...cell, lines: linesAt(runs) }));
  return areCells(cells) ? { table: { cells, xs }, inside } : undefined;
}

/** The lines of a page's upright words. A table with borders stands among them as one line that holds it. */
export function linesAmongRules(runs: Run[], segments: [Point, Point][], degrees: number): Line[] {
  const tables = new Map<Run, RuledTable>();
  for (const lattice of latticesOf(segments, degrees)) {
    const found = tableOf(
      lattice,
      runs.filter((run) => !tables.has(run)),
    );
    for (const run of found?.inside ?? []) tables.set(run, found?.table as RuledTable);
  }
  const parts: (Run[] | RuledTable)[] = [[]];
  for (const run of runs) {
    const table = tables.get(run);
    if (!table) (parts[parts.length - 1] as Run[]).push(run);
    else if (!parts.includes(table)) parts.push(table, []);
  }
  return parts.flatMap((part) =>
    Array.isArray(part) ? linesAt(part) : { ...part.cells.flatMap(({ lines }) => lines)[0], table: part },
  );
}
