import type { Cell, Row } from '../tables/grid.ts';

export const GRID_BORDER = /^\+(?:-+\+)+$/;
export const SIMPLE_BORDER = /^=+(?: +=+)+$/;

/** A table drawn with `+`, `-` and `|`. A cell runs on until it meets a border, which is how it spans. */
export function gridTable(lines: string[], firstLine: number, textOf: (lines: string[]) => string): Row[] {
  const isBorder = (line: string) => /\+[-=]+\+/.test(line);
  const ys = [...lines.keys()].filter((y) => isBorder(lines[y]));
  const corners = ys.flatMap((y) => [...lines[y].matchAll(/(?<=[-=])\+|\+(?=[-=])/g)].map(({ index }) => index));
  const xs = [...new Set(corners)].sort((a, b) => a - b);
  const headerEnd = lines.findIndex((line) => line.startsWith('+='));
  const busyUntil: number[] = [];
  return ys.slice(0, -1).map((top, index) => {
    const cells: Cell[] = [];
    for (let column = 0, columns = 1; xs[column + 1] < lines[top + 1].length; column += columns) {
      for (columns = 1; /[^|+]/.test(lines[top + 1][xs[column + columns]] ?? '|'); ) columns++;
      if (busyUntil[column] > index) continue;
      const inside = (line = '') => line.slice(xs[column] + 1, xs[column + columns]);
      let rows = 1;
      while (index + rows < ys.length - 1 && !/^[-=+]+$/.test(inside(lines[ys[index + rows]]))) rows++;
      busyUntil[column] = index + rows;
      cells.push({ text: textOf(lines.slice(top + 1, ys[index + rows]).map(inside)), column, columns, rows });
    }
    return { index, cells, place: { line: firstLine + top + 1 }, isHeader: top < headerEnd };
  });
}

/** A table whose columns are marked with runs of `=`. A line with no first cell goes on with the row above. */
export function simpleTable(lines: string[], firstLine: number, textOf: (lines: string[]) => string): Row[] {
  const startsOf = (border: string) => [...border.matchAll(/[=-]+/g)].map(({ index }) => index);
  const xs = startsOf(lines[0]);
  const isBorder = (line = '') => /^(?:=[= ]*|-[- ]*-)$/.test(line);
  const headerEnd = lines.slice(0, -1).findLastIndex((line) => SIMPLE_BORDER.test(line));
  const rows: { y: number; lines: string[] }[] = [];
  for (const [y, line] of lines.entries()) {
    if (isBorder(line)) continue;
    if (line.slice(0, xs[1]).trim() || isBorder(lines[y - 1])) rows.push({ y, lines: [] });
    rows[rows.length - 1].lines.push(line);
  }
  return rows.map(({ y, lines: own }, index) => {
    // Dashes under a row show which columns its cells span.
    const under = lines[y + own.length];
    const starts = isBorder(under) ? startsOf(under).filter((x) => xs.includes(x)) : xs;
    const cells = starts.slice(0, Math.max(...own.map(({ length }) => length))).map((x, i) => {
      const [column, end] = starts === xs ? [i, i + 1] : [xs.indexOf(x), xs.indexOf(starts[i + 1] ?? -1)];
      const text = textOf(own.map((line) => line.slice(x, starts[i + 1])));
      return { text, column, columns: (end < 0 ? xs.length : end) - column };
    });
    return { index, cells, place: { line: firstLine + y }, isHeader: y < headerEnd };
  });
}
