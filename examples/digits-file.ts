import { readFileSync } from 'node:fs';
import Papa from 'papaparse';

export interface Sample {
  pixels: number[];
  label: number;
}

const LABEL_HEADINGS = ['label', 'digit', 'class', 'target'];

const toNumber = (field: string) => (field === '' ? Number.NaN : Number(field));

/**
 * Reads a CSV file that has an image a row. The label's column is `labelColumn` (from 1), or else the one headed
 * label, digit, class or target, or else the last.
 */
export function readDigits(path: string, labelColumn?: number): Sample[] {
  const text = new TextDecoder().decode(readFileSync(path)).replace(/\r\n?/g, '\n').trimEnd();
  // A title would mislead the guess at the separator, so that is made on the last line.
  const { delimiter } = Papa.parse(text.slice(text.lastIndexOf('\n') + 1)).meta;
  const lines = Papa.parse<string[]>(text, { delimiter, transform: (field) => field.trim() }).data;
  const width = lines.reduce((most, fields) => Math.max(most, fields.findLastIndex(Boolean) + 1), 0);
  const first = lines.findIndex(
    (fields) =>
      fields.filter((field) => Number.isFinite(toNumber(field))).length > width / 2 && !fields.some(isLabelHeading),
  );
  if (first < 0 || width < 2)
    throw new Error(
      `${path}: expected UTF-8 rows of pixel values and a label, separated by commas, semicolons or tabs`,
    );

  const header = lines.slice(0, first).findLast((fields) => fields.filter(Boolean).length >= width - 1) ?? [];
  const headed = header.findIndex(isLabelHeading);
  const labelAt = labelColumn === undefined ? (headed < 0 ? width - 1 : headed) : labelColumn - 1;
  if (!(Number.isInteger(labelAt) && labelAt >= 0 && labelAt < width))
    throw new Error(`--label: expected a column from 1 to ${width}, got ${labelColumn}`);

  return lines.flatMap((fields, line) => {
    if (line < first || !fields.some(Boolean)) return [];
    const values = Array.from({ length: width }, (_, column) => toNumber(fields[column] ?? ''));
    const bad = values.findIndex((value) => !Number.isFinite(value));
    if (bad >= 0)
      throw new Error(
        `${path}, line ${line + 1}, column ${bad + 1}: expected a number, got ${JSON.stringify(fields[bad] ?? '')}`,
      );
    const label = values[labelAt];
    if (!Number.isInteger(label) || label < 0 || label > 9) {
      throw new Error(
        `${path}, line ${line + 1}: expected a digit as the label, got ${label}; name the label's column with --label`,
      );
    }
    // A column with no heading is the row number that data frames write.
    return [{ label, pixels: values.filter((_, column) => column !== labelAt && header[column] !== '') }];
  });
}

function isLabelHeading(field: string): boolean {
  return LABEL_HEADINGS.includes(field.toLowerCase());
}
