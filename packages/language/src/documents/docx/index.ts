import { unzipSync } from 'fflate';
import { LanguageError } from '../../errors.ts';
import type { Block } from '../../types.ts';
import { readHtml } from '../html.ts';
import { decodeText } from '../index.ts';
import { WordDocument } from './document.ts';
import { child, type Element, parseXml } from './xml.ts';

const MAX_XML_BYTES = 64 * 2 ** 20;
/** Word for the web calls its main part document2.xml. */
const PART = /^\/?word\/(document|styles|footnotes|endnotes)\d*\.xml$/i;
/** A file with a password, like an old .doc, is a compound file and no zip. */
const COMPOUND_FILE = [0xd0, 0xcf, 0x11, 0xe0];

function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  if (COMPOUND_FILE.every((byte, i) => bytes[i] === byte)) {
    throw new LanguageError('it is locked with a password, or is an old .doc file; save it as a plain DOCX');
  }
  let size = 0;
  try {
    return unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        if (!PART.test(name)) return false;
        size += originalSize;
        if (size <= MAX_XML_BYTES) return true;
        const limit = `${MAX_XML_BYTES / 2 ** 20} MB`;
        throw new LanguageError(`it unpacks to more than ${limit} of text and markup; split it into parts`);
      },
    });
  } catch (cause) {
    if (cause instanceof LanguageError) throw cause;
    throw new LanguageError('it is damaged, cut short, or not a DOCX file', { cause });
  }
}

export async function readDocx(bytes: Uint8Array): Promise<Block[]> {
  const parts: Record<string, Element | undefined> = {};
  for (const [name, content] of Object.entries(unpack(bytes))) {
    const xml = await decodeText(content).catch(() => '');
    if (!/(<\/[\w:]+|\/)>$/.test(xml.trimEnd().slice(-40))) throw new LanguageError(`it is damaged in ${name}`);
    const root = parseXml(xml);
    parts[root.name] = root;
  }
  const body = child(parts.document, 'body');
  if (!body) throw new LanguageError('it is not a DOCX file');
  return readHtml(new WordDocument(parts).blocks(body));
}
