import type { Block } from '../blocks.ts';
import { unread } from '../errors.ts';
import { tidy } from '../lines.ts';

/** An accountant's "(5.00)" and " - " are not numbers to a program. */
export function plainNumber(shown: string, value: number): string {
  const text = tidy(shown).replace(/(?<=\p{Sc}) (?=[\d(])/u, '');
  if (!/\d/.test(text)) return String(Number(value.toPrecision(15)));
  const unsigned = text.replace(/^(\p{Sc}?)[-−(] ?|[-)]$/gu, '$1');
  return value < 0 && /[1-9]/.test(text) ? `-${unsigned}` : value < 0 ? unsigned : text;
}

/** A sheet under its name. A hidden one holds workings or what its author would not show, so it is only named. */
export async function readNamedSheet(sheet: string, isHidden: boolean, read: () => Promise<Block[]>): Promise<Block[]> {
  try {
    if (isHidden) return [unread(`The sheet "${sheet}"`, 'it is hidden', { sheet })];
    const blocks = await read();
    for (const block of blocks) block.sheet = sheet;
    return blocks.length > 0 && sheet ? [{ type: 'heading', level: 1, text: sheet, sheet }, ...blocks] : blocks;
  } catch (error) {
    return [unread(`The sheet "${sheet}"`, error, { sheet })];
  }
}
