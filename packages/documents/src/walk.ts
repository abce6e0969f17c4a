import { existsSync, realpathSync, statSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { DocumentError } from './errors.ts';

/** A file to read, or a path that could not be followed. `path` is as the user would write it. */
export type Found = { path: string; realPath: string; size: number } | { path: string; error: unknown };

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

async function ignoreFile(folder: string, name = '.gitignore'): Promise<IgnoreFile[]> {
  const file = join(folder, name);
  if (!(await stat(file).catch(() => null))?.isFile()) return [];
  return [{ folder, rules: ignore({ ignorecase: false }).add(await readFile(file, 'utf8')) }];
}

/** As in git, the innermost file that mentions the path decides. */
function isIgnored(path: string, isFolder: boolean, files: IgnoreFile[]): boolean {
  for (const { folder, rules } of files.toReversed()) {
    const { ignored, unignored } = rules.test(relative(folder, path).replaceAll(sep, '/') + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules from above `folder` in its repository. Those that would hide the folder that was asked for do not count. */
async function inheritedRules(folder: string): Promise<IgnoreFile[]> {
  const files: IgnoreFile[] = [];
  for (let above = folder; ; above = dirname(above)) {
    if (above !== folder) files.unshift(...(await ignoreFile(above)));
    if (existsSync(join(above, '.git'))) {
      files.unshift(...(await ignoreFile(above, '.git/info/exclude')));
      return files.filter((file) => file.folder === folder || !isIgnored(folder, true, [file]));
    }
    if (above === dirname(above)) return [];
  }
}

/** Every file under the paths, once each. A path that is named is read even if it is hidden or ignored. */
export async function* walk(paths: string[], passOver?: (realPath: string) => boolean): AsyncGenerator<Found> {
  const seen = new Set<string>();
  let empty = true;

  // `place` is the path with the links above it resolved, which is what ignore rules are matched against.
  async function* visit(path: string, within?: { place: string; rules: IgnoreFile[] }): AsyncGenerator<Found> {
    try {
      if (within && isIgnored(within.place, false, within.rules) && isIgnored(within.place, true, within.rules)) return;
      // Waiting for a worker thread would take longer than the call.
      const stats = statSync(path);
      if (within && isIgnored(within.place, stats.isDirectory(), within.rules)) return;
      if (!stats.isFile() && !stats.isDirectory()) {
        if (within) return;
        throw new DocumentError('it is a device, pipe or socket, not a file');
      }
      const realPath = realpathSync.native(path);
      if (passOver?.(realPath)) {
        if (within) return;
        throw new DocumentError('it is not a document');
      }
      if (seen.has(realPath)) {
        empty = false;
        return;
      }
      seen.add(realPath);
      if (stats.isFile()) return yield { path, realPath, size: stats.size };

      // A link to a folder that holds the one being read leads back here, by way of everything beside it.
      if (within?.place.startsWith(join(realPath, sep))) return;
      const place = within?.place ?? realPath;
      const rules = [...(within?.rules ?? (await inheritedRules(place))), ...(await ignoreFile(place))];
      const names = (await readdir(path)).filter((name) => !name.startsWith('.') && !name.startsWith('~$')).sort();
      for (const name of names) yield* visit(join(path, name), { place: join(place, name), rules });
    } catch (error) {
      if (!within || (error as NodeJS.ErrnoException).code !== 'ELOOP') yield { path, error };
    }
  }

  for (const path of paths) {
    empty = true;
    for await (const found of visit(path)) {
      empty = false;
      yield found;
    }
    if (empty) yield { path, error: new DocumentError('it holds no files to read') };
  }
}
