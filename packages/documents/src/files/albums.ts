import { dirname } from 'node:path';
import { isPictureOrVideo } from '../identify.ts';
import type { Found, Unreadable } from './walk.ts';

/** One line for many files that have the same cause. */
export function inOneLine([path, ...others]: string[], cause: string): Unreadable {
  return { path, cause: others.length > 0 ? `${cause} (and so for ${others.length} more like it)` : cause };
}

/**
 * Leaves out the albums among what one path holds. Folders are let in from the one with the fewest pictures up, so a
 * few scans are read however many holiday photos lie beside them.
 */
export function withoutAlbums(found: Found[], mostPictures: number): Found[] {
  const folders = new Map<string, string[]>();
  for (const { path } of found.filter((file) => 'size' in file && isPictureOrVideo(file.path))) {
    const pictures = folders.get(dirname(path)) ?? [];
    folders.set(dirname(path), pictures);
    pictures.push(path);
  }
  let count = 0;
  const albums = [...folders.values()]
    .sort((a, b) => a.length - b.length)
    .filter(({ length }) => {
      count += length;
      return count > mostPictures;
    });
  const passed = new Set(albums.flat());
  if (passed.size === 0) return found;
  const cause = `it was passed over as one of over ${mostPictures} pictures; name those that hold text to read them`;
  return [...found.filter(({ path }) => !passed.has(path)), inOneLine([...passed], cause)];
}
