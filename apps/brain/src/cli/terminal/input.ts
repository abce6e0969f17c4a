import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { causeOf } from '../../store/files.ts';

export const nameOf = (path: string) => (path === '-' ? 'standard input' : path);

const unreadable = (path: string, cause: unknown) =>
  new Error(`cannot read ${nameOf(path)}: ${causeOf(cause)}`, { cause });

/** The bytes of a file, or of standard input for "-". */
export async function readInput(path: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  const checkSize = (bytes: number) => {
    if (bytes > maxBytes) throw new Error(`it is larger than ${Math.round(maxBytes / 2 ** 20)} MB`);
  };
  try {
    if (path !== '-') checkSize((await stat(path)).size);
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path, { highWaterMark: 2 ** 20 })) {
      size += chunk.length;
      checkSize(size);
      chunks.push(chunk);
    }
  } catch (cause) {
    throw unreadable(path, cause);
  }
  return Buffer.concat(chunks);
}

/** The same as text, decoded as a document is. */
export async function readText(path: string, maxBytes: number): Promise<string> {
  const [{ decodeText }, bytes] = await Promise.all([import('@brain/documents'), readInput(path, maxBytes)]);
  try {
    return await decodeText(bytes);
  } catch (cause) {
    throw unreadable(path, cause);
  }
}
