/** A table's row is bound as "Name: Ada; Born: 1815". The white space that follows each mark tells it from a cell's own. */
export const [AFTER_NAME, AFTER_CELL] = [':\t', ';\n'];

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

/** An empty cell is left out, unless it has no name, and so must keep its place. */
export function rowText(header: readonly string[], cells: readonly string[]): string {
  return cells
    .flatMap((cell, i) => {
      const [name, value] = [oneLine(header[i] ?? '').replace(/:$/, ''), oneLine(cell)];
      return name === '' ? value : value === '' ? [] : name + AFTER_NAME + value;
    })
    .join(AFTER_CELL);
}

export const rowOnOneLine = (text: string): string =>
  oneLine(text.replace(/^\s*(;\s*)+|(?<=\n);\s*/g, '')).replace(/;$/, '');

/** The names and the values of a row. A cell with no name has ''. */
export function cellsOf(text: string): [name: string, value: string][] {
  return text.split(AFTER_CELL).map((cell) => {
    const at = cell.indexOf(AFTER_NAME);
    return at < 0 ? ['', cell.trim()] : [cell.slice(0, at).trim(), cell.slice(at + AFTER_NAME.length)];
  });
}

/** The first release bound a row with plain spaces, so there its marks have to be told from the text. */
export function markCells(text: string): string {
  if (/[\t\n]/.test(text)) return text;
  return text
    .split(/; (?=[^:;]{1,80}: )/)
    .map((cell) => cell.replace(': ', AFTER_NAME))
    .join(AFTER_CELL);
}
