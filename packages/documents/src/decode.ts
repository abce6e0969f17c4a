import { TextDecoder } from '@exodus/bytes/encoding.js';
import sniff from 'html-encoding-sniffer';
import { DocumentError } from './errors.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: text saved from a terminal keeps its colours.
const COLOUR_CODE = /\x1b\[[\d;]*m/g;

/** UTF-8, unless a byte-order mark or an HTML page declares otherwise. Every line end becomes a line feed. */
export function decode(bytes: Uint8Array, isHtml: boolean): string {
  const options = { xml: !isHtml, defaultEncoding: 'UTF-8' };
  const encoding = sniff(bytes, options);
  const notText = () => new DocumentError(`it is binary, or is not ${encoding} text; if it is text, save it as UTF-8`);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw notText();
  }
  if (text.includes('\0')) throw notText();
  return text.replace(/\r\n?/g, '\n').replace(COLOUR_CODE, '');
}
