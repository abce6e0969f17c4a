import { strFromU8, Unzlib } from 'fflate';
import { DocumentError } from '../errors.ts';

const MB = 2 ** 20;
const MAX_UNPACKED = { stream: 64 * MB, file: 512 * MB };
/** Deflate packs some 1,000 to one at most, so a slice unpacks to a few megabytes. */
const SLICE = 4096;
/** How far before a stream its dictionary is looked for. */
const DICTIONARY = 2000;

function find(bytes: Uint8Array, word: string, from: number): number {
  const [first, ...rest] = [...word].map((letter) => letter.charCodeAt(0));
  let at = bytes.indexOf(first, from);
  while (at >= 0 && !rest.every((code, i) => bytes[at + 1 + i] === code)) at = bytes.indexOf(first, at + 1);
  return at < 0 ? bytes.length : at;
}

function inflater(onData: (bytes: Uint8Array) => void): (bytes: Uint8Array) => void {
  const stream = new Unzlib(onData);
  return (bytes) => {
    for (let at = 0; at < bytes.length; at += SLICE) stream.push(bytes.subarray(at, at + SLICE));
  };
}

/** PDF.js unpacks a stream whole, whatever its size, so they are first measured here and nothing is kept. */
export function checkStreams(bytes: Uint8Array): void {
  let total = 0;
  for (let from = 0, at = find(bytes, 'stream', 0); at < bytes.length; at = find(bytes, 'stream', from)) {
    const before = strFromU8(bytes.subarray(Math.max(from, at - DICTIONARY), at), true);
    const dictionary = before.slice(before.lastIndexOf(' obj') + 1);
    const start = at + 'stream'.length + (bytes[at + 'stream'.length] === 13 ? 2 : 1);
    const end = />>\s*$/.test(before.slice(-20)) ? find(bytes, 'endstream', start) : at;
    from = end + 'stream'.length;
    const layers = dictionary.match(/\/Fl(ateDecode)?\b/g) ?? [];
    // Pictures and attachments are never unpacked.
    if (layers.length === 0 || /\/Subtype\s*\/Image\b|\/Type\s*\/EmbeddedFile\b/.test(dictionary)) continue;
    let size = 0;
    const count = ({ length }: Uint8Array) => {
      size += length;
      total += length;
      if (size <= MAX_UNPACKED.stream && total <= MAX_UNPACKED.file) return;
      throw new DocumentError(
        size > MAX_UNPACKED.stream
          ? `a page or font in it unpacks to more than ${MAX_UNPACKED.stream / MB} MB`
          : `it unpacks to more than ${MAX_UNPACKED.file / MB} MB; split it into parts`,
      );
    };
    try {
      layers.reduce((onData) => inflater(onData), count)(bytes.subarray(start, end));
    } catch (error) {
      // A stream that is encrypted, or packed in another way too, is for PDF.js to judge.
      if (error instanceof DocumentError) throw error;
    }
  }
}

/** Whether it starts as a PDF and stops before the end. PDF.js would read what it could, and say nothing of the rest. */
export function isCutShort(bytes: Uint8Array): boolean {
  const tail = new TextDecoder().decode(bytes.subarray(-MB));
  return find(bytes.subarray(0, 1024), '%PDF-', 0) === 0 && tail.lastIndexOf('%%EOF') <= tail.lastIndexOf(' obj');
}
