import type { Block } from './blocks.ts';
import { MB } from './limits.ts';
import type { Reading } from './reading.ts';

interface Format {
  extensions: string;
  /** A parser loads only when a file needs it. */
  read(bytes: Uint8Array, reading: Reading): Promise<Block[]>;
  /** Parsing takes some 40 times a Markdown file's size in memory, and 20 times a table's, so those have lower limits. */
  maxBytes?: number;
}

export async function decodeText(bytes: Uint8Array, { html = false } = {}): Promise<string> {
  return (await import('./decode.ts')).decode(bytes, html);
}

const table = {
  text: {
    extensions: 'txt',
    read: async (bytes) => (await import('./markup/text.ts')).readText(await decodeText(bytes)),
  },
  markdown: {
    extensions: 'md mdx markdown mdown',
    read: async (bytes) => (await import('./markup/markdown.ts')).readMarkdown(await decodeText(bytes)),
    maxBytes: 32 * MB,
  },
  rst: {
    extensions: 'rst',
    read: async (bytes) => (await import('./markup/rst.ts')).readRst(await decodeText(bytes)),
    maxBytes: 32 * MB,
  },
  html: {
    extensions: 'html htm xhtml',
    read: async (bytes) =>
      (await import('./markup/html.ts')).readHtml(await decodeText(bytes, { html: true }), { lines: true }),
    maxBytes: 128 * MB,
  },
  ipynb: {
    extensions: 'ipynb',
    read: async (bytes) => (await import('./markup/notebook.ts')).readNotebook(await decodeText(bytes)),
    maxBytes: 64 * MB,
  },
  csv: {
    extensions: 'csv',
    read: async (bytes) => (await import('./tables/csv.ts')).readCsv(await decodeText(bytes), ','),
    maxBytes: 64 * MB,
  },
  tsv: {
    extensions: 'tsv tab',
    read: async (bytes) => (await import('./tables/csv.ts')).readCsv(await decodeText(bytes), '\t'),
    maxBytes: 64 * MB,
  },
  pdf: { extensions: 'pdf', read: async (...file) => (await import('./pdf/index.ts')).readPdf(...file) },
  docx: {
    extensions: 'docx docm dotx dotm',
    read: async (...file) => (await import('./office/docx/index.ts')).readDocx(...file),
  },
  xlsx: {
    extensions: 'xlsx xlsm xltx xltm',
    read: async (...file) => (await import('./office/xlsx.ts')).readXlsx(...file),
  },
  pptx: {
    extensions: 'pptx pptm ppsx ppsm potx potm',
    read: async (...file) => (await import('./office/pptx.ts')).readPptx(...file),
  },
  odt: { extensions: 'odt ott', read: async (...file) => (await import('./office/odf/index.ts')).readOdf(...file) },
  ods: { extensions: 'ods ots', read: async (...file) => (await import('./office/odf/index.ts')).readOdf(...file) },
  odp: { extensions: 'odp otp', read: async (...file) => (await import('./office/odf/index.ts')).readOdf(...file) },
  epub: { extensions: 'epub', read: async (...file) => (await import('./office/epub.ts')).readEpub(...file) },
  eml: { extensions: 'eml mht mhtml', read: async (...file) => (await import('./mail.ts')).readMail(...file) },
  mbox: { extensions: 'mbox mbx', read: async (...file) => (await import('./mail.ts')).readMailbox(...file) },
  image: {
    extensions: 'png jpg jpeg jfif tif tiff webp gif bmp pbm pgm ppm pnm',
    read: async (...file) => (await import('./ocr/picture.ts')).readPicture(...file),
    maxBytes: 64 * MB,
  },
} satisfies Record<string, Format>;

export type DocumentFormat = keyof typeof table;
export const FORMATS: Record<DocumentFormat, Format> = table;
export const DOCUMENT_FORMATS = Object.keys(FORMATS) as DocumentFormat[];
