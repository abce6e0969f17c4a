import { unzipSync } from 'fflate';
import mammoth from 'mammoth';
import { LanguageError } from '../errors.ts';
import type { Block } from '../types.ts';
import { readHtml } from './html.ts';

/** The parser keeps the whole tree of the document's XML in memory, at some 80 times its size. */
const MAX_XML_BYTES = 20 * 2 ** 20;

export async function readDocx(bytes: Uint8Array): Promise<Block[]> {
  try {
    let xmlBytes = 0;
    unzipSync(bytes, {
      filter: ({ name, originalSize }) => {
        if (/\.(xml|rels)$/i.test(name)) xmlBytes += originalSize;
        return false;
      },
    });
    if (xmlBytes > MAX_XML_BYTES)
      throw new LanguageError(
        `it unpacks to more than ${MAX_XML_BYTES / 2 ** 20} MB of text and markup; split it into parts`,
      );
    // Mammoth's Node build reads `buffer`, and its browser build `arrayBuffer`. Both take any bytes.
    const input = { buffer: bytes, arrayBuffer: bytes } as unknown as { arrayBuffer: ArrayBuffer };
    const { value } = await mammoth.convertToHtml(input, {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      convertImage: mammoth.images.imgElement(async () => ({ src: '' })),
    });
    return readHtml(value.replace(/ <a href="#(?:foot|end)note-ref-\d+">↑<\/a>/g, ''));
  } catch (cause) {
    if (cause instanceof LanguageError) throw cause;
    throw new LanguageError('it is damaged, locked with a password, or not a DOCX file', { cause });
  }
}
