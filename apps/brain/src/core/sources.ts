import { sep } from 'node:path';
import type { SourceInfo } from '../api.ts';
import { BrainError } from '../errors.ts';

const plain = (text: string) => text.trim().replace(/[.!]$/, '').toLowerCase();

/** The sources that a user means by `name`, which is no id: a real path, a title, or every file under that path. */
export function findSources(all: SourceInfo[], name: string, path?: string): SourceInfo[] {
  const exact = all.find(({ source }) => source === path);
  if (exact) return [exact];
  if (path !== undefined) {
    const folder = path.endsWith(sep) ? path : path + sep;
    const inside = all.filter(({ source }) => source.startsWith(folder));
    if (inside.length > 0) return inside;
    const titled = all.filter(({ title }) => plain(title) === plain(name));
    if (titled.length === 1) return titled;
    if (titled.length > 1) {
      const some = titled.slice(0, 3).map(({ source }) => source);
      throw new BrainError(
        'invalid',
        `${titled.length} sources are called ${JSON.stringify(name)}; name one, such as ${some.join(' or ')}`,
      );
    }
  }
  throw new BrainError('not-found', `no source is called ${JSON.stringify(name)}; \`brain sources\` lists them`);
}
