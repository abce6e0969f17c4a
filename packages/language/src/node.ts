import { type LoadOptions, loadDocuments, type Unreadable } from '@brain/documents/node';
import type { Document, ReadResult } from './types.ts';

/** Has a `Language` read files and folders. A file that cannot be read is listed, and the rest are learned. */
export async function readPaths(
  language: { read(document: Document): ReadResult },
  paths: string | string[],
  options?: LoadOptions,
): Promise<{ read: ReadResult[]; failed: Unreadable[] }> {
  const read: ReadResult[] = [];
  const failed: Unreadable[] = [];
  for await (const loaded of loadDocuments(paths, options)) {
    try {
      if ('cause' in loaded) failed.push(loaded);
      else read.push(language.read(loaded.document));
    } catch (error) {
      failed.push({ path: loaded.path, cause: (error as Error).message });
    }
  }
  return { read, failed };
}
