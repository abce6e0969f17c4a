import { getDocumentProxy } from 'unpdf';
import { LanguageError } from '../errors.ts';
import type { Block } from '../types.ts';
import { type Line, readLayout } from './pdf-layout.ts';

interface TextRun {
  str: string;
  transform: number[];
  width: number;
}

/** Gaps, in units of the font's size: one that parts words, and one that parts a table's cells. */
const WORD_GAP = 0.15;
const CELL_GAP = 1.2;

/** PDF text is runs of glyphs at positions. Those on one baseline, in the file's order, make a line. */
function linesOf(runs: TextRun[]): Line[] {
  const lines: Line[] = [];
  let spaced = false;
  for (const { str, transform, width } of runs) {
    if (str.trim() === '') {
      spaced ||= str !== '';
      continue;
    }
    const [, , c, d, x, y] = transform;
    const size = Math.hypot(c, d);
    const line = lines.at(-1);
    const cell = line?.cells.at(-1);
    if (!line || !cell || Math.abs(line.y - y) > 0.6 * Math.max(size, line.size) || x < cell.left) {
      lines.push({ y, size, cells: [{ text: str, left: x, right: x + width }] });
    } else if (x - cell.right > CELL_GAP * size) {
      line.cells.push({ text: str, left: x, right: x + width });
    } else {
      // A raised mark or a large initial does not set the size of the line.
      if (str.length > cell.text.length) Object.assign(line, { size, y });
      cell.text += (spaced || x - cell.right > WORD_GAP * size ? ' ' : '') + str;
      cell.right = x + width;
    }
    spaced = false;
  }
  return lines;
}

export async function readPdf(bytes: Uint8Array): Promise<Block[]> {
  const pages: Line[][] = [];
  try {
    // PDF.js takes over the buffer that it is given, and at any other verbosity prints to standard output.
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false });
    try {
      for (let number = 1; number <= pdf.numPages; number++) {
        const page = await pdf.getPage(number);
        pages.push(linesOf((await page.getTextContent()).items.filter((item) => 'str' in item)));
        page.cleanup();
      }
    } finally {
      await pdf.destroy();
    }
  } catch (cause) {
    const locked = cause instanceof Error && cause.name === 'PasswordException';
    throw new LanguageError(locked ? 'it is locked with a password' : 'it is damaged, or not a PDF file', { cause });
  }
  return readLayout(pages);
}
