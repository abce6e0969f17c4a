import { expect } from 'vitest';
import { parseDocument } from '../src/index.ts';

/** The blocks with their places, and without them. */
export const placed = (name, content, options = {}) => parseDocument(Buffer.from(content), { name, ...options });
export const parse = async (name, content, options = {}) =>
  (await placed(name, content, options)).map(({ line, page, slide, sheet, row, ...block }) => block);
export const readPdf = async (pdf) => parse('a.pdf', await (await pdf).save(), { ocr: false });

export const paragraph = (text) => ({ type: 'paragraph', text });
export const item = (text) => ({ type: 'item', text });
export const step = (number, text) => ({ type: 'item', text, number });
export const heading = (text, level = 1) => ({ type: 'heading', level, text });
export const row = (header, cells) => ({ type: 'row', header, cells });
export const rows = (header, ...body) => body.map((cells) => row(header, cells));
export const code = (text) => ({ type: 'code', text });
export const unread = (pattern) => ({ type: 'unread', text: expect.stringMatching(pattern) });
