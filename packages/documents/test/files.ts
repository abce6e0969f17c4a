/** Makes the files that the tests and the benchmark read. */
import { degrees, PDFDocument, PDFName } from '@cantoo/pdf-lib';
import { strToU8, zipSync } from 'fflate';
import { render } from '../src/pdf/scans.ts';

export const zipOf = (parts) =>
  zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)])));

/** Each is [type, target], and its id is its target. */
export const relations = (...all) =>
  `<Relationships>${all.map(([type, target]) => `<Relationship Id="${target}" Type="http://x/${type}" Target="${target}"/>`).join('')}</Relationships>`;

/** An Office file whose main part refers to `parts`, each [type, name, xml], all in one folder. */
export function officeOf(main, xml, parts = [], others = {}) {
  const folder = main.split('/')[0];
  return zipOf({
    '_rels/.rels': relations(['officeDocument', `/${main}`]),
    [main]: xml,
    [main.replace(/[^/]+$/, '_rels/$&.rels')]: relations(...parts),
    ...Object.fromEntries(parts.map(([, name, content]) => [`${folder}/${name}`, content])),
    ...others,
  });
}

export const docxOf = (body, parts = {}, main = 'word/document.xml') =>
  officeOf(
    main,
    `<w:document><w:body>${body}</w:body></w:document>`,
    Object.entries(parts).map(([type, xml]) => [type, `${type}.xml`, `<w:${type}>${xml}</w:${type}>`]),
  );

/** A cell is a text, a number, or its own XML with `@` for its address. */
export function sheetOf(rows, more = '') {
  const cell = (value) => {
    if (typeof value === 'number') return `<c r="@"><v>${value}</v></c>`;
    return value.startsWith('<') ? value : `<c r="@" t="inlineStr"><is><t>${value}</t></is></c>`;
  };
  const row = (cells, i) =>
    cells.map((value, at) => cell(value).replace('@', String.fromCharCode(65 + at) + (i + 1))).join('');
  return `<worksheet><sheetData>${rows.map((cells, i) => `<row r="${i + 1}">${row(cells, i)}</row>`).join('')}</sheetData>${more}</worksheet>`;
}

export function xlsxOf(sheets, { parts = [], settings = '', others = {} } = {}) {
  const list = Object.keys(sheets).map(
    (name) => `<sheet name="${name}" r:id="${name}.xml" ${name === 'Hidden' ? 'state="hidden"' : ''}/>`,
  );
  const own = Object.entries(sheets).map(([name, xml]) => ['worksheet', `${name}.xml`, xml]);
  return officeOf(
    'xl/workbook.xml',
    `<workbook>${settings}<sheets>${list.join('')}</sheets></workbook>`,
    [...own, ...parts],
    others,
  );
}

export const shapeOf = (type, ...paragraphs) =>
  `<p:sp><p:nvSpPr><p:nvPr>${type ? `<p:ph type="${type}"/>` : ''}</p:nvPr></p:nvSpPr><p:txBody>${paragraphs
    .map((text) => `<a:p>${text.startsWith('<') ? text : `<a:r><a:t>${text}</a:t></a:r>`}</a:p>`)
    .join('')}</p:txBody></p:sp>`;

/** The slides' files are named against their order, which only the list of slides gives. */
export function pptxOf(slides, others = {}) {
  const parts = slides.map((xml, i) => [
    'slide',
    `s${slides.length - i}.xml`,
    xml.startsWith('<p:sld') ? xml : `<p:sld>${xml}</p:sld>`,
  ]);
  const list = parts.map(([, name]) => `<p:sldId r:id="${name}" id="1"/>`).join('');
  return officeOf(
    'ppt/presentation.xml',
    `<p:presentation><p:sldIdLst>${list}</p:sldIdLst></p:presentation>`,
    parts,
    others,
  );
}

export const odfOf = (kind, body, styles = '') =>
  zipOf({
    'content.xml': `<office:document-content><office:automatic-styles>${styles}</office:automatic-styles><office:body><office:${kind}>${body}</office:${kind}></office:body></office:document-content>`,
  });

export function epubOf(chapters, others = {}) {
  const each = (write) => chapters.map((_, i) => write(i)).join('');
  return zipOf({
    'META-INF/container.xml': '<container><rootfile full-path="a b/book.opf"/></container>',
    'a b/book.opf': `<package><dc:title>Trees</dc:title><dc:creator>Ann Lee</dc:creator>${each((i) => `<item id="c${i}" href="c%20${i}.xhtml"/>`)}${each((i) => `<itemref idref="c${i}"/>`)}</package>`,
    ...Object.fromEntries(
      chapters.flatMap((html, i) => (html ? [[`a b/c ${i}.xhtml`, `<html><title/>${html}</html>`]] : [])),
    ),
    ...others,
  });
}

/** A mail whose body and attachments, each [name, type, content], are in base64. */
export function mailOf(subject, body, ...attachments) {
  const part = (type, content, name) =>
    `--b\nContent-Type: ${type}\n${name ? `Content-Disposition: attachment; filename="${name}"\n` : ''}Content-Transfer-Encoding: base64\n\n${Buffer.from(content).toString('base64').replace(/.{76}/g, '$&\n')}\n`;
  const parts = [
    part('text/plain; charset=utf-8', body),
    ...attachments.map(([name, type, content]) => part(type, content, name)),
  ];
  return `Subject: ${subject}\nFrom: Ann <ann@example.com>\nContent-Type: multipart/mixed; boundary=b\n\n${parts.join('')}--b--\n`;
}

/** Each page is a list of [text, x, y, size, bold]. An x of '+' goes on from the run before, and '-' steps back over its end. */
export async function pdfOf(pages, { turned = false } = {}) {
  const pdf = await PDFDocument.create();
  const fonts = [await pdf.embedFont('Helvetica'), await pdf.embedFont('Helvetica-Bold')];
  for (const runs of pages) {
    const page = pdf.addPage([800, 800]);
    let right = 0;
    for (const [text, at, y, size = 12, bold = 0] of runs) {
      const x = { '+': right, '-': right - 5 }[at] ?? at;
      const place = turned ? { x: 800 - y, y: x, rotate: degrees(90) } : { x, y };
      page.drawText(text, { ...place, size, font: fonts[bold] });
      right = x + fonts[bold].widthOfTextAtSize(text, size);
    }
  }
  return pdf;
}

/** The first page of a PDF as a picture, in PGM. */
export const pictureOf = async (pdf) => render(await (await pdf).save(), 0);

/** Adds a page that holds only that picture, as a scanner would. */
export function addScan(pdf, picture) {
  const [head, Width, Height] = /^P5\n(\d+) (\d+)\n255\n/.exec(Buffer.from(picture.subarray(0, 30)).toString());
  const dictionary = { Type: 'XObject', Subtype: 'Image', ColorSpace: 'DeviceGray', BitsPerComponent: 8 };
  const image = pdf.context.flateStream(picture.subarray(head.length), {
    ...dictionary,
    Width: +Width,
    Height: +Height,
  });
  const page = pdf.addPage([800, 800]);
  page.node.setXObject(PDFName.of('Scan'), pdf.context.register(image));
  addContent(page, 'q 800 0 0 800 0 0 cm /Scan Do Q');
  return page;
}

export function addContent(page, content, dictionary = {}) {
  const { context } = page.doc;
  page.node.addContentStream(context.register(context.stream(content, dictionary)));
}
