import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import type { Block } from './blocks.ts';
import { NoTextError } from './errors.ts';
import { inOneLine, withoutAlbums } from './files/albums.ts';
import { causeOf, type Found, type FoundFile, type Unreadable, walk } from './files/walk.ts';
import { checkSize, formatOfName, isPictureOrVideo } from './identify.ts';
import { MOST_PICTURES } from './limits.ts';
import { type ParseOptions, parseDocument } from './parse.ts';

export type { Found, FoundFile, Unreadable };

export interface FindOptions {
  /** Picks out files and folders that are never opened. */
  passOver?: (realPath: string) => boolean;
  /** How many pictures and videos are taken from under one folder. Those that are named are always taken. */
  mostPictures?: number;
}

export interface LoadOptions extends FindOptions, Omit<ParseOptions, 'name'> {
  /** Called before each file, with the bytes read so far and in all. */
  onProgress?: (path: string, done: number, total: number) => void;
}

export type Loaded = { path: string; document: { source: string; blocks: Block[] } } | Unreadable;

/** Up to this many bytes, a file is read sooner than a worker thread could be asked to. */
const SMALL_FILE = 2 ** 18;
/** A long walk gives the caller's timers and sockets their turn after this many files. */
const FILES_IN_A_TURN = 1000;

/** Every file under the paths, once each and without opening any, or else why a path cannot be followed. */
export async function findFiles(
  paths: string | string[],
  { passOver, mostPictures = MOST_PICTURES }: FindOptions = {},
): Promise<Found[]> {
  const seen = new Set<string>();
  const all: Found[][] = [];
  for (const path of [paths].flat()) {
    const found: Found[] = [];
    for (const file of walk(path, seen, passOver)) if (found.push(file) % FILES_IN_A_TURN === 0) await setImmediate();
    all.push(found[0]?.path === path ? found : withoutAlbums(found, mostPictures));
  }
  return all.flat();
}

/** A file as a document whose source is its real path, or else why it cannot be read. It never rejects. */
export async function loadFile(file: FoundFile, { format, ocr }: Omit<ParseOptions, 'name'> = {}): Promise<Loaded> {
  const { path, realPath, size } = file;
  try {
    checkSize(size, format ?? formatOfName(path));
    const bytes =
      size > SMALL_FILE ? await readFile(realPath) : await setImmediate().then(() => readFileSync(realPath));
    return { path, document: { source: realPath, blocks: await parseDocument(bytes, { name: path, format, ocr }) } };
  } catch (error) {
    return { path, cause: causeOf(error), ...(error instanceof NoTextError && { isEmpty: true }) };
  }
}

/** Loads each file under the paths. The pictures of a folder that fail for one cause come last, in one line. */
export async function* loadDocuments(paths: string | string[], options: LoadOptions = {}): AsyncGenerator<Loaded> {
  const [files, named] = [await findFiles(paths, options), new Set([paths].flat())];
  const total = files.reduce((sum, file) => sum + ('size' in file ? file.size : 0), 0);
  const pictures = new Map<string, string[]>();
  let done = 0;
  for (const file of files) {
    if ('cause' in file) {
      yield file;
      continue;
    }
    options.onProgress?.(file.path, done, total);
    done += file.size;
    const loaded = await loadFile(file, options);
    if ('document' in loaded || named.has(file.path) || !isPictureOrVideo(file.path)) yield loaded;
    else pictures.set(loaded.cause, [...(pictures.get(loaded.cause) ?? []), file.path]);
  }
  for (const [cause, alike] of pictures) yield inOneLine(alike, cause);
}
