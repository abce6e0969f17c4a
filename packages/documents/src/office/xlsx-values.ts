import { format, getFormatInfo } from 'numfmt';
import { raised, tidy } from '../lines.ts';
import { inFont } from '../symbols.ts';
import { plainNumber } from './sheets.ts';
import { child, type Element, isOn, setting, within } from './xml.ts';

const ISO_DATE = 'yyyy-mm-dd';
const DAYS_FROM_1900_TO_1904 = 1462;

/** The formats that ECMA-376 numbers and files leave out. It leaves the sign of money to the reader's country. */
const BUILT_IN: [ids: number[], code: string][] = [
  [[1], '0'],
  [[2], '0.00'],
  [[3, 5, 6, 37, 38, 41, 42], '#,##0'],
  [[4, 7, 8, 39, 40, 43, 44], '#,##0.00'],
  [[9], '0%'],
  [[10], '0.00%'],
  [[14, 15, 16, 17, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58], ISO_DATE],
  [[22], `${ISO_DATE} hh:mm`],
  [[18, 19, 20, 21, 32, 33, 45, 47], 'hh:mm'],
  [[46], '[h]:mm'],
];

export interface CellStyle {
  show(value: number): string;
  isBold: boolean;
}

function writerOf(code: string, is1904: boolean): CellStyle['show'] {
  const plain = (value: number) => plainNumber('', value);
  let type = 'error';
  try {
    type = getFormatInfo(code).type;
  } catch {
    // A format that cannot be parsed leaves the number as it is.
  }
  if (/^(error|general|text|fraction|scientific)$/.test(type)) return plain;
  const shown = (pattern: string, value: number) => format(pattern, value, { throws: false, dateErrorNumber: true });
  if (type === 'time')
    return (value) => shown(/\[[hms]/i.test(code) ? '[h]:mm:ss' : 'hh:mm:ss', value).replace(/:00$/, '');
  // The country in "[$€-407]" would give one column decimal commas beside another's points.
  const unlocalised = code.replace(/(?<=\[\$[^\]-]*)-[\w-]+/g, '');
  if (!type.startsWith('date')) return (value) => plainNumber(shown(unlocalised, Math.abs(value)), value);
  const pattern = type === 'date' ? ISO_DATE : `${ISO_DATE} hh:mm:ss`;
  return (value) => shown(pattern, value + (is1904 ? DAYS_FROM_1900_TO_1904 : 0)).replace(/( 00:00)?:00$/, '');
}

export function stylesOf(styles: Element | undefined, is1904: boolean): CellStyle[] {
  const codes = new Map(BUILT_IN.flatMap(([ids, code]) => ids.map((id) => [id, code])));
  for (const { attributes } of within(child(styles, 'numFmts'), 'numFmt'))
    codes.set(Number(attributes.numFmtId), attributes.formatCode ?? '');
  const fonts = within(child(styles, 'fonts'), 'font');
  return within(child(styles, 'cellXfs'), 'xf').map(({ attributes: { numFmtId, fontId } }) => {
    return {
      show: writerOf(codes.get(Number(numFmtId)) ?? 'General', is1904),
      isBold: isOn(child(fonts[Number(fontId)], 'b')),
    };
  });
}

/** A string that may be made of runs, without its phonetic guides. */
export function stringOf(item: Element | undefined): string {
  const runs = within(item, 'r t', ({ name }) => name === 'rPh').map((run) => {
    const text = inFont((child(run, 't') ?? run).text, setting(run, 'rPr', 'rFont'));
    return setting(run, 'rPr', 'vertAlign') === 'superscript' ? raised(text) : text;
  });
  return tidy(runs.join('').replace(/_x([\da-f]{4})_/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))));
}
