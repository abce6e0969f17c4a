/** The files and standard streams that the command reads and writes. */
import { closeSync, createReadStream, fsyncSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { invalid } from '../errors.ts';
import type { Runes } from '../runes.ts';

const CHUNK_CHARACTERS = 2 ** 16;

/** A file, or standard input for "-". */
export async function readBytes(file: string, limit: { bytes: number; words: string }): Promise<Uint8Array> {
  const tooLarge = () => invalid(`${file === '-' ? 'standard input' : file} is over the limit of ${limit.words}`);
  if (file !== '-') {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats || stats.isDirectory()) throw invalid(`there is no file ${file}`);
    if (stats.size > limit.bytes) throw tooLarge();
    if (stats.isFile()) return readFile(file);
  }
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
    size += chunk.length;
    if (size > limit.bytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export function exportInChunks(runes: Runes, write: (chunk: string) => void): void {
  let chunk = '';
  runes.exportLines((line) => {
    chunk += line;
    if (chunk.length < CHUNK_CHARACTERS) return;
    write(chunk);
    chunk = '';
  });
  write(chunk);
}

/** Writes over no file, and leaves none that is cut short. */
export function writeNewFile(file: string, fill: (write: (chunk: string) => void) => void): void {
  const descriptor = openSync(file, 'wx', 0o600);
  try {
    fill((chunk) => writeFileSync(descriptor, chunk));
    fsyncSync(descriptor);
  } catch (error) {
    rmSync(file);
    throw error;
  } finally {
    closeSync(descriptor);
  }
}
