import type { Block } from './blocks.ts';
import { DocumentError, NoTextError } from './errors.ts';
import { DOCUMENT_FORMATS, type DocumentFormat, FORMATS } from './formats.ts';
import { checkSize, formatOf } from './identify.ts';
import { Budget, checkDepth } from './limits.ts';
import type { Reading } from './reading.ts';

export interface ParseOptions {
  /** The file's name, whose extension tells the format. */
  name?: string;
  /** Overrides the name and the content. */
  format?: DocumentFormat;
  /** With `false`, scanned pages are named as unread and pictures are refused. */
  ocr?: boolean;
}

/** How deep an attachment may lie within attachments. */
const MAX_NESTING = 4;

const hasWords = (block: Block) =>
  block.type !== 'heading' &&
  block.type !== 'unread' &&
  /[\p{L}\p{N}]/u.test(block.type === 'row' ? block.cells.join('') : block.text);

async function read(bytes: Uint8Array, format: DocumentFormat, reading: Reading): Promise<Block[]> {
  checkSize(bytes.length, format);
  if (bytes.length === 0) throw new NoTextError('it is empty');
  const blocks = await FORMATS[format].read(bytes, reading);
  if (!blocks.some(hasWords)) {
    const unread = blocks.find((block) => block.type === 'unread');
    if (unread) throw new DocumentError(`it holds no text that can be read; ${unread.text}`);
    const hasHeadings = blocks.some(({ type }) => type === 'heading');
    throw new NoTextError(hasHeadings ? 'it holds no text but headings' : 'it holds no text');
  }
  const needsTitles = format !== 'csv' && format !== 'tsv' && !blocks.some(({ type }) => type === 'heading');
  return needsTitles ? (await import('./titles.ts')).withTitles(blocks) : blocks;
}

async function readPart(bytes: Uint8Array, name: string, within: Reading): Promise<Block[]> {
  checkDepth(within.depth + 1, MAX_NESTING);
  return read(bytes, await formatOf(bytes, name), { ...within, depth: within.depth + 1 });
}

/** A file's bytes as blocks. It rejects with a `DocumentError` if none of the file can be read. */
export async function parseDocument(
  bytes: Uint8Array,
  { name = '', format, ocr = true }: ParseOptions = {},
): Promise<Block[]> {
  if (format !== undefined && !DOCUMENT_FORMATS.includes(format)) {
    throw new DocumentError(`format: expected one of ${DOCUMENT_FORMATS.join(', ')}; got ${JSON.stringify(format)}`);
  }
  return read(bytes, format ?? (await formatOf(bytes, name)), { budget: new Budget(), ocr, readPart, depth: 0 });
}
