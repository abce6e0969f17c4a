import { Language } from '@brain/language';
import { BrainError } from '../errors.ts';
import { newer } from './home.ts';

export const VERSIONS = { ...new Language().versions };

/** Throws if a brain was made with a later tokeniser, or with other word vectors, than this release has. */
export function checkVersions(path: string, recorded: Record<string, string | number>): void {
  for (const [name, version] of Object.entries(VERSIONS)) {
    const found = recorded[name] ?? version;
    if (Number(found) > Number(version)) throw newer(path, name, found, version);
    if (typeof version === 'string' && found !== version) {
      const cause = `its ${name} are "${found}", and this release has "${version}"`;
      throw new BrainError('newer', `${path} is from another release: ${cause}. It was left as it is`);
    }
  }
}
