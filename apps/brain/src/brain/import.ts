import { resolve } from 'node:path';
import { BrainError } from '../errors.ts';
import { decodeArchive } from '../store/archive.ts';
import type { RunesChange } from '../store/rune-store.ts';
import { checkVersions, VERSIONS } from '../store/versions.ts';
import { takeOver } from './link/owner.ts';

export interface ImportOptions {
  home: string;
  /** Needed if the home already holds a brain, which is then lost. */
  replace?: boolean | undefined;
  onWait?: (() => void) | undefined;
}

/** Puts an export into a home, whole or not at all. */
export async function importBrain(bytes: Uint8Array, { home: folder, replace, onWait }: ImportOptions): Promise<void> {
  const { parts, runes, experiences, remarks } = await decodeArchive(bytes);
  const home = await takeOver(resolve(folder), onWait);
  try {
    checkVersions(home.folder, home.versions());
    if (!home.isEmpty && !replace) {
      throw new BrainError(
        'invalid',
        `${home.folder} already holds a brain; choose another --home, or pass --force to replace it`,
      );
    }
    await home.checkpoint(parts, () => {
      home.clear();
      home.recordVersions(VERSIONS);
      home.append('runes', { type: 'import', jsonl: runes } satisfies RunesChange);
      for (const experience of experiences) home.append('life', experience);
      for (const remark of remarks) home.append('talk', remark);
    });
    const { Operations } = await import('./operations.ts');
    await (await Operations.open(home, {})).close();
  } finally {
    home.release();
  }
}
