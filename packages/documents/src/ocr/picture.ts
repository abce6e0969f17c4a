import { imageMeta } from 'image-meta';
import type { Block } from '../blocks.ts';
import { DocumentError } from '../errors.ts';
import { bodySizeOf, type Page, readLayout } from '../pdf/layout.ts';
import type { Reading } from '../reading.ts';
import { damaged, Recogniser } from './recogniser.ts';

/** Decoded, and with Tesseract's copies, this many take some 1 GB. */
const MAX_MEGAPIXELS = 64;
const MAX_FRAMES = 1000;

/** Tesseract reads only the first page of a TIFF, so each page is given as the file with that page put first. */
function framesOf(bytes: Uint8Array): (() => Uint8Array)[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isLittle = bytes[0] === 0x49;
  if (bytes.length < 8 || view.getUint16(2, isLittle) !== 42) return [() => bytes];
  const starts = new Set<number>();
  for (let link = 4; link + 4 <= bytes.length; ) {
    const start = view.getUint32(link, isLittle);
    if (start === 0 || start + 2 > bytes.length || starts.has(start)) break;
    if (starts.add(start).size > MAX_FRAMES)
      throw new DocumentError(`it has more than ${MAX_FRAMES} pages; split it into parts`);
    link = start + 2 + 12 * view.getUint16(start, isLittle);
  }
  return [...starts].map((start) => () => {
    const copy = new Uint8Array(bytes);
    new DataView(copy.buffer).setUint32(4, start, isLittle);
    return copy;
  });
}

function checked(frame: Uint8Array): Uint8Array {
  let [width, height] = [0, 0];
  try {
    ({ width = 0, height = 0 } = imageMeta(frame));
  } catch (cause) {
    damaged(cause);
  }
  if (width * height > MAX_MEGAPIXELS * 1e6)
    throw new DocumentError(`it has more than ${MAX_MEGAPIXELS} megapixels; make it smaller`);
  return frame;
}

export async function readPicture(bytes: Uint8Array, { ocr }: Reading): Promise<Block[]> {
  const recogniser = new Recogniser(ocr);
  const pages: Page[] = [];
  try {
    for (const frame of framesOf(bytes)) {
      const found = await recogniser.read(async () => checked(frame()), { page: pages.length + 1 }, bodySizeOf([]));
      pages.push({ ...found, notes: [] });
    }
  } finally {
    await recogniser.close();
  }
  return readLayout(pages);
}
