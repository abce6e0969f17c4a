import type { Block } from '../../blocks.ts';
import { DocumentError, unread } from '../../errors.ts';
import { readHtml } from '../../markup/html.ts';
import type { Reading } from '../../reading.ts';
import { Archive, resolve } from '../archive.ts';
import { readMargins } from '../margins.ts';
import { readNamedSheet } from '../sheets.ts';
import { child, type Element, within } from '../xml.ts';
import { OpenSheet } from './sheet.ts';
import { Styles } from './styles.ts';
import { OpenText } from './text.ts';

/** Each formula is a small document of its own, which also holds it as it was typed. */
async function formulasOf(archive: Archive, manifest: Element | undefined): Promise<Map<string | undefined, string>> {
  const formulas = new Map<string | undefined, string>();
  for (const {
    attributes: { 'media-type': type = '', 'full-path': folder },
  } of within(manifest, 'file-entry')) {
    if (!type.endsWith('.formula')) continue;
    const math = await archive.optional(resolve(`${folder}content.xml`));
    const [typed] = within(math, 'annotation');
    const text =
      typed?.text ??
      within(math, 'mi mn mo mtext')
        .map(({ text }) => text)
        .join(' ');
    for (const link of [`./${folder}`, `${folder}`]) formulas.set(link.slice(0, -1), text).set(link, text);
  }
  return formulas;
}

/** A text, a spreadsheet or a presentation. They share one vocabulary, and the content says which it is. */
export async function readOdf(bytes: Uint8Array, { budget }: Reading): Promise<Block[]> {
  const archive = new Archive(bytes, budget, 'an OpenDocument file');
  const manifest = await archive.optional('meta-inf/manifest.xml');
  if (within(manifest, 'encryption-data').length > 0) throw new DocumentError('it is locked with a password');
  const [styles, shared] = [new Styles(), await archive.optional('styles.xml')];
  styles.add(shared);
  const text = new OpenText(styles, await formulasOf(archive, manifest));
  const sheets = new Map<Element, OpenSheet>();
  const content = await archive.optional('content.xml', {
    'automatic-styles': (element) => styles.add(element),
    'table-row'(row, parents) {
      const [, , , kind, table] = parents;
      if (kind?.name !== 'spreadsheet') return false;
      if (!sheets.has(table)) sheets.set(table, new OpenSheet(text, styles, budget));
      return sheets.get(table)?.addRow(row);
    },
  });
  const body = archive.expect(child(content, 'body')?.children[0]);

  if (body.name === 'spreadsheet') {
    const read = [...sheets].map(([table, sheet]) =>
      readNamedSheet(table.attributes.name ?? '', styles.of(table).display === 'false', async () => sheet.read(table)),
    );
    return (await Promise.all(read)).flat();
  }
  if (body.name === 'presentation') {
    return within(body, 'page').flatMap((page, i) => {
      if (styles.of(page).visibility === 'hidden') return unread(`Slide ${i + 1}`, 'it is hidden', { slide: i + 1 });
      page.children.sort((a, b) => Number(b.attributes.class === 'title') - Number(a.attributes.class === 'title'));
      return readHtml(text.blocks(page)).map((block) => ({ ...block, slide: i + 1 }));
    });
  }
  const margins = within(
    child(shared, 'master-styles'),
    'header footer header-first footer-first header-left footer-left',
  );
  return readHtml(text.blocks(body)).concat(readMargins(margins.map((margin) => text.blocks(margin))));
}
