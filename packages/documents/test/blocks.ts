import { parseDocument } from '../src/index.ts';

export const parse = (name, content) => parseDocument(Buffer.from(content), { name });
export const paragraph = (text) => ({ type: 'paragraph', text });
export const item = (text) => ({ type: 'item', text });
export const heading = (text, level = 1) => ({ type: 'heading', level, text });
export const row = (header, cells) => ({ type: 'row', header, cells });
