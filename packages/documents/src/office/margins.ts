import type { Block } from '../blocks.ts';
import { PAGE_NUMBER } from '../lines.ts';
import { readHtml } from '../markup/html.ts';

/** Page headers and footers from their HTML: once each, however many sections repeat them, and without page numbers. */
export const readMargins = (margins: string[]): Block[] =>
  readHtml([...new Set(margins)].join('')).filter((block) => block.type === 'row' || !PAGE_NUMBER.test(block.text));
