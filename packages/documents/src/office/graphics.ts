import { tidy } from '../lines.ts';
import { escaped, unreadTag } from '../markup/tags.ts';
import type { Archive, Relations } from './archive.ts';
import { child, type Element, within } from './xml.ts';

const textOf = (element: Element | undefined) =>
  within(element, 't')
    .map(({ text }) => text)
    .join('');

/** Stands in for a picture, a chart or an embedded file, and names it by its title or description. */
export function unreadGraphic(kind: 'picture' | 'chart' | 'embedded file', title = ''): string {
  const part = tidy(title) ? `The ${kind} "${tidy(title)}"` : `${kind === 'embedded file' ? 'An' : 'A'} ${kind}`;
  return unreadTag(part, kind === 'embedded file' ? 'save it as a file of its own' : 'only text and tables are read');
}

/** The charts and diagrams that a part refers to, as HTML by their ids. */
export async function graphicsOf(archive: Archive, relations: Relations): Promise<Map<string | undefined, string>> {
  const graphics = new Map<string | undefined, string>();
  for (const [id, { type, path }] of relations) {
    if (type !== 'diagramData' && type !== 'chart' && type !== 'chartEx') continue;
    const root = await archive.optional(path).catch(() => undefined);
    if (type !== 'diagramData') graphics.set(id, unreadGraphic('chart', textOf(child(root, 'chart', 'title'))));
    else if (root)
      graphics.set(
        id,
        within(root, 'p')
          .map((each) => `<li>${escaped(textOf(each))}</li>`)
          .join(''),
      );
  }
  return graphics;
}

/** What a drawing of Word, PowerPoint or Excel holds beside its text boxes, as HTML. */
export function readGraphic(drawing: Element, graphics: Map<string | undefined, string>): string {
  const { descr, title } = within(drawing, 'docPr cNvPr').at(0)?.attributes ?? {};
  if (within(drawing, 'oleObj OLEObject').length > 0) return unreadGraphic('embedded file', descr);
  const parts = drawing.name === 'pic' ? [drawing] : within(drawing, 'chart relIds pic imagedata');
  return parts
    .map(({ name, attributes: { id, dm } }) =>
      /^(pic|imagedata)$/.test(name)
        ? unreadGraphic('picture', descr || title)
        : (graphics.get(dm ?? id) ?? unreadGraphic('chart')),
    )
    .join('');
}
