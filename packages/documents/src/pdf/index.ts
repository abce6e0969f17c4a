import { getDocumentProxy } from 'unpdf';
import type { Block } from '../blocks.ts';
import { DocumentError } from '../errors.ts';
import { readLayout } from './layout.ts';
import { type Line, linesOf, type Run } from './lines.ts';
import { checkStreams, isCutShort } from './streams.ts';

const MAX_PAGES = 10_000;
/** Runs are words or lines. A dense page has a few thousand. */
const MAX_RUNS = { page: 100_000, file: 5_000_000 };

async function pagesOf(bytes: Uint8Array): Promise<Line[][]> {
  // PDF.js takes over the buffer that it is given, and at any other verbosity prints to standard output.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false });
  try {
    if (pdf.numPages > MAX_PAGES) throw new DocumentError(`it has more than ${MAX_PAGES} pages; split it into parts`);
    const pages: Line[][] = [];
    for (let number = 1, total = 0; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const reader = page.streamTextContent().getReader();
      const runs: Run[] = [];
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        total += chunk.value.items.length;
        if (runs.push(...chunk.value.items) <= MAX_RUNS.page && total <= MAX_RUNS.file) continue;
        const error = new DocumentError(
          total > MAX_RUNS.file
            ? `it holds more than ${MAX_RUNS.file} pieces of text; split it into parts`
            : `page ${number} holds more than ${MAX_RUNS.page} pieces of text`,
        );
        await reader.cancel(error);
        throw error;
      }
      pages.push(linesOf(runs));
      page.cleanup();
    }
    return pages;
  } finally {
    await pdf.destroy();
  }
}

/** Refuses a file of which so little can be read that learning it would pass for knowing it. */
function checkLegible(pages: Line[][]): void {
  const written = pages.filter((lines) => lines.length > 0).length;
  if (written > 0 && written <= pages.length / 4) {
    throw new DocumentError(
      `it has text on only ${written} of its ${pages.length} pages; scanned pages need character recognition first`,
    );
  }
  let [all, unnamed] = [0, 0];
  for (const { text } of pages.flat()) {
    all += text.length;
    unnamed += text.match(/[\ufffd\p{Co}]/gu)?.length ?? 0;
  }
  if (unnamed > all / 5) {
    throw new DocumentError('its fonts do not say which letters they draw; it needs character recognition first');
  }
}

export async function readPdf(bytes: Uint8Array): Promise<Block[]> {
  if (isCutShort(bytes)) throw new DocumentError('it is cut short; copy or download it again');
  checkStreams(bytes);
  const pages = await pagesOf(bytes).catch((cause) => {
    if (cause instanceof DocumentError) throw cause;
    const locked = cause instanceof Error && cause.name === 'PasswordException';
    throw new DocumentError(locked ? 'it is locked with a password' : 'it is damaged, or not a PDF file', { cause });
  });
  checkLegible(pages);
  return readLayout(pages);
}
