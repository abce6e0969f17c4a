import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { getSystemErrorMap } from 'node:util';
import type { Block } from './blocks.ts';
import { checkDocumentSize, type DocumentFormat, formatOf, parseDocument } from './formats.ts';
import { type Found, walk } from './walk.ts';

export interface Unreadable {
  path: string;
  cause: string;
}

export interface LoadOptions {
  /** Overrides every file's extension. */
  format?: DocumentFormat;
  /** Picks out files and folders that are never opened. */
  passOver?: (realPath: string) => boolean;
  /** Called before each file, with the bytes read so far and in all. */
  onProgress?: (path: string, done: number, total: number) => void;
}

export type Loaded = { path: string; document: { source: string; blocks: Block[] } } | Unreadable;

/** Up to this many bytes, a file is read sooner than a worker thread could be asked to. */
const SMALL_FILE = 2 ** 18;

function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Each file under the paths as a document whose source is its real path, or else why it cannot be read. */
export async function* loadDocuments(paths: string | string[], options: LoadOptions = {}): AsyncGenerator<Loaded> {
  const files: Found[] = [];
  for await (const found of walk([paths].flat(), options.passOver)) files.push(found);
  const total = files.reduce((sum, file) => sum + ('size' in file ? file.size : 0), 0);
  let done = 0;
  for (const file of files) {
    const { path } = file;
    try {
      if ('error' in file) throw file.error;
      options.onProgress?.(path, done, total);
      done += file.size;
      const format = options.format ?? formatOf(path);
      checkDocumentSize(file.size, format);
      const bytes = file.size > SMALL_FILE ? await readFile(path) : await setImmediate().then(() => readFileSync(path));
      const blocks = await parseDocument(bytes, { format });
      yield { path, document: { source: file.realPath, blocks } };
    } catch (error) {
      yield { path, cause: causeOf(error) };
    }
  }
}
