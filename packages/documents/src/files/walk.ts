import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { getSystemErrorMap } from 'node:util';
import ignore, { type Ignore } from 'ignore';
import { DocumentError } from '../errors.ts';

/** `path` is as the user would write it, and `realPath` has its links resolved. */
export interface FoundFile {
  path: string;
  realPath: string;
  size: number;
  modifiedMs: number;
  /** When it last changed in any way. Unlike `modifiedMs`, no program can set it back. */
  changedMs: number;
}

export interface Unreadable {
  path: string;
  cause: string;
  /** It was read whole, and has no text. */
  isEmpty?: true;
}

export type Found = FoundFile | Unreadable;

export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

interface IgnoreFile {
  /** Ends in a separator. */
  folder: string;
  rules: Ignore;
}

const asFolder = (path: string) => join(path, sep);

function ignoreFile(folder: string, name = '.gitignore'): IgnoreFile[] {
  const file = join(folder, name);
  if (!existsSync(file) || !statSync(file).isFile()) return [];
  return [{ folder: asFolder(folder), rules: ignore({ ignorecase: false }).add(readFileSync(file, 'utf8')) }];
}

/** As in git, the innermost file that mentions the path decides. */
function isIgnored(path: string, isFolder: boolean, files: IgnoreFile[]): boolean {
  for (const { folder, rules } of files.toReversed()) {
    const { ignored, unignored } = rules.test(path.slice(folder.length).replaceAll(sep, '/') + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The rules from above `folder` in its repository. Those that would hide the folder that was asked for do not count. */
function inheritedRules(folder: string): IgnoreFile[] {
  const files: IgnoreFile[] = [];
  for (let above = folder; ; above = dirname(above)) {
    if (above !== folder) files.unshift(...ignoreFile(above));
    if (existsSync(join(above, '.git'))) {
      files.unshift(...ignoreFile(above, '.git/info/exclude'));
      return files.filter((file) => file.folder === asFolder(folder) || !isIgnored(folder, true, [file]));
    }
    if (above === dirname(above)) return [];
  }
}

/** An entry of a folder. Ignore rules are matched against `place`, and `realPath` is known unless it is a link. */
interface Entry {
  place: string;
  realPath: string | undefined;
  rules: IgnoreFile[];
}

/**
 * Every file under a path that is not yet in `seen`. The path itself is taken even if it is hidden or ignored. The
 * calls are synchronous, as waiting for a worker thread would take longer than they do.
 */
export function* walk(root: string, seen: Set<string>, passOver?: (realPath: string) => boolean): Generator<Found> {
  let isEmpty = true;

  function* visit(path: string, entry?: Entry): Generator<Found> {
    try {
      const stats = statSync(path);
      if (entry && isIgnored(entry.place, stats.isDirectory(), entry.rules)) return;
      const isSpecial = !stats.isFile() && !stats.isDirectory();
      if (isSpecial && !entry) throw new DocumentError('it is a device, pipe or socket, not a file');
      const realPath = entry?.realPath ?? realpathSync.native(path);
      if (isSpecial || passOver?.(realPath)) {
        if (entry) return;
        throw new DocumentError('it is not a document');
      }
      isEmpty &&= stats.isDirectory() && !seen.has(realPath);
      if (seen.has(realPath)) return;
      seen.add(realPath);
      if (stats.isFile())
        return yield { path, realPath, size: stats.size, modifiedMs: stats.mtimeMs, changedMs: stats.ctimeMs };

      const [folder, real, place] = [path, realPath, entry?.place ?? realPath].map(asFolder);
      // A link to a folder that holds the one being read leads back here, by way of everything beside it.
      if (entry?.place.startsWith(real)) return;
      const rules = [...(entry?.rules ?? inheritedRules(realPath)), ...ignoreFile(place)];
      const entries = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !/^(\.|~\$)/.test(name));
      for (const each of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
        const { name } = each;
        const own = { place: place + name, realPath: each.isSymbolicLink() ? undefined : real + name, rules };
        yield* visit(folder === `.${sep}` ? name : folder + name, own);
      }
    } catch (error) {
      if (entry && ((error as NodeJS.ErrnoException).code === 'ELOOP' || isIgnored(entry.place, false, entry.rules)))
        return;
      isEmpty = false;
      yield { path, cause: causeOf(error) };
    }
  }

  yield* visit(root);
  if (isEmpty) yield { path: root, cause: 'it holds no files to read' };
}
