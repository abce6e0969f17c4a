import type { Block } from '../../blocks.ts';
import { readHtml } from '../../markup/html.ts';
import type { Reading } from '../../reading.ts';
import { Archive, pathsOf } from '../archive.ts';
import { graphicsOf } from '../graphics.ts';
import { readMargins } from '../margins.ts';
import { child } from '../xml.ts';
import { WordDocument } from './document.ts';

export async function readDocx(bytes: Uint8Array, { budget }: Reading): Promise<Block[]> {
  const archive = new Archive(bytes, budget, 'a DOCX file');
  const { root, relations } = await archive.main();
  const body = archive.expect(child(root, 'body'));
  const [styles, numbering, footnotes, endnotes, comments] = await Promise.all(
    ['styles', 'numbering', 'footnotes', 'endnotes', 'comments'].map((type) =>
      archive.optional(pathsOf(relations, type)[0]),
    ),
  );
  const document = new WordDocument(
    { styles, numbering, footnotes, endnotes, comments },
    await graphicsOf(archive, relations),
  );
  const margins = await Promise.all(pathsOf(relations, 'header', 'footer').map((path) => archive.optional(path)));
  return readHtml(document.blocks(body)).concat(
    readMargins(margins.map((each) => (each ? document.blocks(each) : ''))),
  );
}
