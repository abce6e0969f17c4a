import { DocumentError, unread } from '../errors.ts';
import { Budget, MB } from '../limits.ts';
import { Recogniser } from '../ocr/recogniser.ts';
import { Engine } from './engine.ts';
import { bodySizeOf, type Page } from './layout.ts';
import { type Line, UNNAMED } from './lines.ts';

/** The long side of A4 at 260 dots an inch. Small print needs as many, and more only take longer. */
const LONG_SIDE_PIXELS = 3000;
/** A colour scan at 600 dots an inch takes 100 MB once it is decoded. */
const WORKING_BYTES = 384 * MB;
const [GREY, WHITE] = [1, 0xffffffff];

/** A page as a PGM file, which is its grey pixels after a line of text. */
export async function render(bytes: Uint8Array, index: number): Promise<Uint8Array> {
  const engine = await Engine.open(bytes, new Budget(), WORKING_BYTES);
  const { c } = engine;
  return engine.withPage(index, (page) => {
    const sides = [c.FPDF_GetPageWidthF(page), c.FPDF_GetPageHeightF(page)];
    const [width, height] = sides.map((side) => Math.ceil((side * LONG_SIDE_PIXELS) / Math.max(...sides)));
    const head = new TextEncoder().encode(`P5\n${width} ${height}\n255\n`);
    const start = c.malloc(head.length + width * height);
    const bitmap = c.FPDFBitmap_CreateEx(width, height, GREY, start + head.length, width);
    c.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    c.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0);
    const { HEAPU8 } = engine.library.pdfium;
    HEAPU8.set(head, start);
    return HEAPU8.slice(start, start + head.length + width * height);
  });
}

const lengthOf = (lines: Line[]) => lines.reduce((sum, { text }) => sum + text.replace(UNNAMED, '').length, 0);

/** Gives each page that needs it the lines that OCR finds, or else says why it was not read. */
export async function readScans(bytes: Uint8Array, pages: Page[], isAllowed: boolean): Promise<void> {
  const size = bodySizeOf(pages.filter(({ needsOcr }) => !needsOcr));
  const recogniser = new Recogniser(isAllowed);
  try {
    for (const [i, own] of pages.entries()) {
      if (!own.needsOcr) continue;
      const page = i + 1;
      try {
        const found = await recogniser.read(() => render(bytes, i), { page }, size);
        // Real text is exact, so a slide's few words over a photograph are kept unless OCR finds more.
        if (lengthOf(found.lines) > 1.2 * lengthOf(own.lines)) Object.assign(own, found);
        else if (own.lines.length === 0) throw new DocumentError('OCR found no text in it');
      } catch (error) {
        if (!(error instanceof DocumentError)) throw error;
        own.gaps = [
          unread(
            own.lines.length > 0 ? `Part of page ${page}` : `Page ${page}`,
            `${own.needsOcr}, and ${error.message}`,
            { page },
          ),
        ];
      }
    }
  } finally {
    await recogniser.close();
  }
}
