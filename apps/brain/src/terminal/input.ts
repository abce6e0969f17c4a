import { createReadStream } from 'node:fs';
import { causeOf } from '../home/files.ts';

/** The bytes of a file, or of standard input for "-". */
export async function readInput(path: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > maxBytes) throw new Error(`it is larger than ${maxBytes / 2 ** 20} MB`);
      chunks.push(chunk);
    }
  } catch (cause) {
    throw new Error(`cannot read ${path === '-' ? 'standard input' : path}: ${causeOf(cause)}`, { cause });
  }
  return Buffer.concat(chunks);
}
