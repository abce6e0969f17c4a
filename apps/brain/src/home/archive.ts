import { resolve } from 'node:path';
import { Language } from '@brain/language';
import { arrayOf, decodeSafetensors, encodeSafetensors } from '@brain/sparse';
import { checkVersions, VERSIONS } from '../core/knowledge.ts';
import type { Experience } from '../core/living.ts';
import type { RunesChange } from '../core/notes.ts';
import { BrainError, messageOf } from '../errors.ts';
import { takeOver } from '../link/owner.ts';
import { checkFileSize, HOME_FORMAT, PARTS, type Parts } from './home.ts';

const FORMAT = { format: 'brain', version: HOME_FORMAT };

interface Archive {
  parts: Parts;
  /** JSON Lines. */
  runes: string;
  /** Those that the saved life does not include yet. */
  experiences: Experience[];
}

type Meta = { versions: Record<string, string | number>; experiences: Experience[] };

export function encodeArchive({ parts, runes, experiences }: Archive): Uint8Array {
  const bytes = encodeSafetensors({
    ...FORMAT,
    arrays: { ...parts, runes: Buffer.from(runes) },
    meta: { versions: VERSIONS, experiences } satisfies Meta,
  });
  checkFileSize(bytes);
  return bytes;
}

/** Loads every part that it can without waking the brain, so that a bad file replaces nothing. */
async function decodeArchive(bytes: Uint8Array): Promise<Archive> {
  const { openRunes } = await import('@brain/memory-runes');
  const trial = openRunes({ path: ':memory:' });
  try {
    const { arrays, meta } = decodeSafetensors<Meta>(bytes, FORMAT);
    checkVersions('the export', meta.versions);
    const held = PARTS.filter((part) => part in arrays);
    const parts: Parts = Object.fromEntries(held.map((part) => [part, arrayOf(arrays, part, Uint8Array)]));
    const runes = new TextDecoder().decode(arrayOf(arrays, 'runes', Uint8Array));
    Language.load(arrayOf(arrays, 'language', Uint8Array));
    if (runes !== '') trial.import(runes);
    return { parts, runes, experiences: meta.experiences };
  } catch (cause) {
    throw cause instanceof BrainError
      ? cause
      : new BrainError('invalid', `cannot import it: ${messageOf(cause)}`, { cause });
  } finally {
    trial.close();
  }
}

export interface ImportOptions {
  home: string;
  /** Needed if the home already holds a brain, which is then lost. */
  replace?: boolean | undefined;
  onWait?: (() => void) | undefined;
}

/** Puts an export into a home, whole or not at all. */
export async function importBrain(bytes: Uint8Array, { home: folder, replace, onWait }: ImportOptions): Promise<void> {
  const { parts, runes, experiences } = await decodeArchive(bytes);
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
    });
    const { Core } = await import('../core/core.ts');
    await (await Core.open(home, {})).close();
  } finally {
    home.release();
  }
}
