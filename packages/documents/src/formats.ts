import type { Block } from './blocks.ts';
import { DocumentError } from './errors.ts';

export const MAX_DOCUMENT_BYTES = 256 * 1024 * 1024;

export type DocumentFormat = 'text' | 'markdown' | 'html' | 'pdf' | 'docx' | 'csv' | 'tsv';

/** Parsing takes up to 40 times a Markdown file's size in memory, and 16 times a table's. These keep it near 1 GB. */
const SMALLER_LIMITS: Partial<Record<DocumentFormat, number>> = {
  markdown: 32 * 2 ** 20,
  csv: 64 * 2 ** 20,
  tsv: 64 * 2 ** 20,
  html: 128 * 2 ** 20,
};

/** A parser loads only when a file needs it. */
const READERS: Record<DocumentFormat, (bytes: Uint8Array) => Promise<Block[]>> = {
  text: async (bytes) => (await import('./text.ts')).readText(await decodeText(bytes)),
  markdown: async (bytes) => (await import('./markdown.ts')).readMarkdown(await decodeText(bytes)),
  html: async (bytes) => (await import('./html.ts')).readHtml(await decodeText(bytes, { html: true })),
  pdf: async (bytes) => (await import('./pdf/index.ts')).readPdf(bytes),
  docx: async (bytes) => (await import('./docx/index.ts')).readDocx(bytes),
  csv: async (bytes) => (await import('./csv.ts')).readCsv(await decodeText(bytes), ','),
  tsv: async (bytes) => (await import('./csv.ts')).readCsv(await decodeText(bytes), '\t'),
};

export const DOCUMENT_FORMATS = Object.keys(READERS) as DocumentFormat[];

const EXTENSIONS: [RegExp, DocumentFormat][] = [
  [/\.(md|mdx|markdown|mdown)$/i, 'markdown'],
  [/\.x?html?$/i, 'html'],
  [/\.pdf$/i, 'pdf'],
  [/\.do[ct][xm]$/i, 'docx'],
  [/\.csv$/i, 'csv'],
  [/\.(tsv|tab)$/i, 'tsv'],
];

/** These are text underneath, or look close enough to a format above, that "not text" would mislead. */
const UNREAD = /\.(rtf|doc|odt|epub|xlsx?|ods|pptx?|svg)$/i;

export function formatOf(name: string): DocumentFormat {
  const unread = UNREAD.exec(name);
  if (unread) throw new DocumentError(`${unread[0]} files are not read; save it as text, HTML, PDF, DOCX or CSV`);
  return EXTENSIONS.find(([pattern]) => pattern.test(name))?.[1] ?? 'text';
}

export async function decodeText(bytes: Uint8Array, { html = false } = {}): Promise<string> {
  return (await import('./decode.ts')).decode(bytes, html);
}

export function checkDocumentSize(bytes: number, format: DocumentFormat): void {
  const limit = SMALLER_LIMITS[format] ?? MAX_DOCUMENT_BYTES;
  if (bytes > limit) throw new DocumentError(`it is larger than ${limit / 2 ** 20} MB; split it into parts`);
}

/** A file's bytes as the blocks that `Language.read` takes. The format follows from the extension of `name`. */
export async function parseDocument(
  bytes: Uint8Array,
  { name = '', format = formatOf(name) }: { name?: string; format?: DocumentFormat } = {},
): Promise<Block[]> {
  if (!DOCUMENT_FORMATS.includes(format)) {
    throw new DocumentError(`format: expected one of ${DOCUMENT_FORMATS.join(', ')}; got ${JSON.stringify(format)}`);
  }
  checkDocumentSize(bytes.length, format);
  if (bytes.length === 0) throw new DocumentError('it is empty');
  const blocks = await READERS[format](bytes);
  const hasWords = (block: Block) =>
    block.type !== 'heading' && /[\p{L}\p{N}]/u.test(block.type === 'row' ? block.cells.join('') : block.text);
  if (blocks.some(hasWords)) return /^[ct]sv$/.test(format) ? blocks : (await import('./titles.ts')).withTitles(blocks);
  if (format === 'pdf') throw new DocumentError('it holds no text; scanned pages need character recognition first');
  throw new DocumentError(
    blocks.some((block) => block.type === 'heading') ? 'it holds no text but headings' : 'it holds no text',
  );
}
