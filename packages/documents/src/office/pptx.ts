import type { Block } from '../blocks.ts';
import { unread } from '../errors.ts';
import { readHtml } from '../markup/html.ts';
import { commented, escaped, tableTag } from '../markup/tags.ts';
import type { Reading } from '../reading.ts';
import { inFont } from '../symbols.ts';
import { Archive, pathsOf } from './archive.ts';
import { joinParts } from './equation.ts';
import { graphicsOf, readGraphic } from './graphics.ts';
import { child, type Element, isTrue, within } from './xml.ts';

/** Placeholders that repeat on every slide, and the picture of the slide on its page of notes. */
const FURNITURE = /^(sldNum|dt|ftr|hdr|sldImg)$/;
const LEVELS = 9;

const isFallback = ({ name }: Element) => name === 'Fallback';
const placeholderOf = (shape: Element) => child(shape.children[0], 'nvPr', 'ph')?.attributes;
const isTitle = (shape: Element) =>
  /title$/i.test(placeholderOf(shape)?.type ?? '') && placeholderOf(shape)?.type !== 'subTitle';

function inline(element: Element): string {
  if (element.name === 'br') return '<br>';
  const text = child(element, 't')?.text;
  if (text === undefined) return isFallback(element) ? '' : joinParts(element, element.children.map(inline));
  const settings = child(element, 'rPr');
  const fontOf = (script: string) => child(settings, script)?.attributes.typeface;
  const html = escaped(
    inFont(
      text.replace(/[\uf020-\uf0ff]/g, (sign) => inFont(sign, fontOf('sym'))),
      fontOf('latin'),
    ),
  );
  if (/^(sng|dbl)/.test(settings?.attributes.strike ?? '')) return '';
  return Number.parseFloat(settings?.attributes.baseline ?? '') > 0 ? `<sup>${html}</sup>` : html;
}

/** The paragraphs of a shape or a cell. In a slide's body they are bullets unless they say otherwise. */
function paragraphs(parent: Element, isBody = false): string {
  const counts: number[] = [];
  const written = within(parent, 'p').map((paragraph) => {
    const [html, settings] = [inline(paragraph), child(paragraph, 'pPr')];
    if (html.trim() === '') return '';
    const level = Math.min(Math.abs(Number.parseInt(settings?.attributes.lvl ?? '', 10) || 0), LEVELS);
    const numbering = child(settings, 'buAutoNum')?.attributes;
    counts.length = level + 1;
    counts[level] = numbering ? (counts[level] || 0) + 1 : 0;
    if (numbering) return `<li value=${Number(numbering.startAt ?? 1) + counts[level] - 1}>${html}</li>`;
    return child(settings, 'buChar') || (isBody && !child(settings, 'buNone')) ? `<li>${html}</li>` : `<p>${html}</p>`;
  });
  return written.join('');
}

function table(element: Element): string {
  const { firstRow } = child(element, 'tblPr')?.attributes ?? {};
  const rows = within(element, 'tr').map((row) =>
    within(row, 'tc').filter(({ attributes }) => !isTrue(attributes.hMerge) && !isTrue(attributes.vMerge)),
  );
  return tableTag(
    rows.map((cells, i) =>
      cells.map((cell) => ({
        html: paragraphs(cell),
        isHeader: i === 0 && isTrue(firstRow),
        columns: Number(cell.attributes.gridSpan ?? 1),
        rows: Number(cell.attributes.rowSpan ?? 1),
      })),
    ),
  );
}

/** The shapes of a slide, or of a sheet's drawing, as HTML with the title first. */
export function shapesHtml(root: Element | undefined, graphics = new Map<string | undefined, string>()): string {
  const shapes = within(root, 'sp pic graphicFrame', isFallback).sort(
    (a, b) => Number(isTitle(b)) - Number(isTitle(a)),
  );
  const written = shapes.map((shape) => {
    const placeholder = placeholderOf(shape);
    if (FURNITURE.test(placeholder?.type ?? '')) return '';
    if (isTitle(shape)) return `<h1>${within(shape, 'p').map(inline).join(' ')}</h1>`;
    if (shape.name !== 'sp') return within(shape, 'tbl').map(table).join('') + readGraphic(shape, graphics);
    return paragraphs(shape, root?.name === 'sld' && placeholder !== undefined && placeholder.type !== 'subTitle');
  });
  return written.join('');
}

async function readSlide(archive: Archive, path: string, slide: number): Promise<Block[]> {
  const [root, relations] = [await archive.xml(path), await archive.relations(path)];
  if (!isTrue(root.attributes.show ?? '1')) return [unread(`Slide ${slide}`, 'it is hidden')];
  const [notes, comments] = await Promise.all(
    ['notesSlide', 'comments'].map((type) => archive.optional(pathsOf(relations, type)[0])),
  );
  const remarks = within(comments, 'text txBody').map((each) =>
    commented(paragraphs(each) || `<p>${escaped(each.text)}</p>`),
  );
  return readHtml(shapesHtml(root, await graphicsOf(archive, relations)) + shapesHtml(notes) + remarks.join(''));
}

export async function readPptx(bytes: Uint8Array, { budget }: Reading): Promise<Block[]> {
  const archive = new Archive(bytes, budget, 'a PPTX file');
  const { root, relations } = await archive.main();
  const slides: Block[][] = [];
  for (const { attributes } of archive.expect(child(root, 'sldIdLst')).children) {
    const slide = slides.length + 1;
    const path = relations.get(attributes.id)?.path ?? '';
    const blocks = await readSlide(archive, path, slide).catch((error) => [unread(`Slide ${slide}`, error)]);
    slides.push(blocks.map((block) => ({ ...block, slide })));
  }
  return slides.flat();
}
