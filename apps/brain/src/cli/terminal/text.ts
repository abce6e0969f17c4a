/** Control characters but tab and line feed, and the marks that reorder a line: a terminal would obey them. */
const OBEYED = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Text that a terminal shows and does not obey. The escapes are JSON's, so JSON keeps its value. */
export function inert(text: string): string {
  return text.replace(OBEYED, escaped);
}

export function oneLine(text: string): string {
  return text.trim().replace(/\s*[\n\r]\s*/g, ' ');
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

/** Rows as lines, with each column as wide as its widest cell. */
export function table(rows: (string | number)[][]): string {
  const cells = rows.map((row) => row.map((cell) => inert(oneLine(String(cell)))));
  const widths: number[] = [];
  for (const row of cells) for (const [i, cell] of row.entries()) widths[i] = Math.max(widths[i] ?? 0, cell.length);
  const line = (row: string[]) => row.map((cell, i) => cell.padEnd(widths[i])).join('  ');
  return cells.map((row) => line(row).trimEnd()).join('\n');
}
