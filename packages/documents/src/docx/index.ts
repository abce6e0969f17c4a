import { unzipSync } from 'fflate';
import type { Block } from '../blocks.ts';
import { decode } from '../decode.ts';
import { DocumentError } from '../errors.ts';
import { readHtml } from '../html.ts';
import { WordDocument } from './document.ts';
import { child, type Element, parseXml } from './xml.ts';

const MAX_XML_BYTES = 64 * 2 ** 20;
/** Word for the web calls its main part document2.xml. */
const PART = /^\/?word\/(document|styles|footnotes|endnotes)\d*\.xml$/i;
/** A file with a password, like an old .doc, is a compound file and no zip. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];

function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  if (COMPOUND_FILE.every((byte, i) => bytes[i] === byte)) {
    throw new DocumentError('it is locked with a password, or is an old .doc file; save it as a plain DOCX');
  }
  let size = 0;
  try {
    return unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        if (!PART.test(name)) return false;
        size += originalSize;
        if (size <= MAX_XML_BYTES) return true;
        const limit = `${MAX_XML_BYTES / 2 ** 20} MB`;
        throw new DocumentError(`it unpacks to more than ${limit} of text and markup; split it into parts`);
      },
    });
  } catch (cause) {
    if (cause instanceof DocumentError) throw cause;
    throw new DocumentError('it is damaged, cut short, or not a DOCX file', { cause });
  }
}

function xmlOf(content: Uint8Array): string {
  try {
    return decode(content, false);
  } catch {
    return '';
  }
}

export function readDocx(bytes: Uint8Array): Block[] {
  const parts: Record<string, Element | undefined> = {};
  for (const [name, content] of Object.entries(unpack(bytes))) {
    const xml = xmlOf(content);
    if (!/(<\/[\w:]+|\/)>$/.test(xml.trimEnd().slice(-40))) throw new DocumentError(`it is damaged in ${name}`);
    const root = parseXml(xml);
    parts[root.name] = root;
  }
  const body = child(parts.document, 'body');
  if (!body) throw new DocumentError('it is not a DOCX file');
  return readHtml(new WordDocument(parts).blocks(body));
}
