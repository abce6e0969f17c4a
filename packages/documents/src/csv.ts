import Papa from 'papaparse';
import type { Block } from './blocks.ts';
import { DocumentError } from './errors.ts';
import { readTable } from './table.ts';

const SEPARATORS = ['\t', ';', '|', ','];
/** Excel's way to name the separator. */
const SEPARATOR_LINE = /^"?sep=(.)"?[ \t]*\n/i;

/**
 * The separator under which most rows have the same number of cells. Papa's own guess averages over the
 * rows, so a title above the header or decimal commas mislead it.
 */
function findSeparator(text: string, usual: string): string {
  const agreement = (delimiter: string) => {
    const { data, errors } = Papa.parse<string[]>(text.slice(0, 2 ** 18), {
      delimiter,
      preview: 100,
      skipEmptyLines: true,
    });
    const rowsOfWidth = new Map<number, number>();
    for (const { length } of data) if (length > 1) rowsOfWidth.set(length, (rowsOfWidth.get(length) ?? 0) + 1);
    const [width, rows] = [...rowsOfWidth].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0] ?? [0, 0];
    return { delimiter, width, rows: rows > data.length / 3 ? rows - errors.length / 2 : 0 };
  };
  const [best] = SEPARATORS.map(agreement).sort((a, b) => b.rows - a.rows || b.width - a.width);
  return best.rows > 0 ? best.delimiter : usual;
}

export function readCsv(text: string, usualSeparator: string): Block[] {
  const named = SEPARATOR_LINE.exec(text);
  const body = text.slice(named?.[0].length ?? 0).replace(/^```\w*$/gm, '');
  const delimiter = named?.[1] ?? findSeparator(body, usualSeparator);
  // People type a space after the comma, which would make a quoted cell an unquoted one.
  const snug = delimiter === '\t' ? body : body.replace(/("[^"]*")|([,;|]) +(?=")/g, '$1$2');
  const { data, errors } = Papa.parse<string[]>(snug, { delimiter, newline: '\n' });
  if (errors.length === 0) return readTable(data);
  // Tab-separated files are often written with no quoting at all, so a quote there is just a character.
  if (delimiter === '\t') return readTable(body.split('\n').map((line) => line.split('\t')));
  const row = (errors[0].row ?? 0) + (named ? 2 : 1);
  throw new DocumentError(`row ${row} has a quote that is not closed; write a quote inside a cell as ""`);
}
