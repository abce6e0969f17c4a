import { resolve } from 'node:path';
import { Language } from '@brain/language';
import { arrayOf, decodeSafetensors, encodeSafetensors } from '@brain/sparse';
import { checkVersions, VERSIONS } from '../core/knowledge.ts';
import type { RunesChange } from '../core/notes.ts';
import { BrainError, messageOf } from '../errors.ts';
import { takeOver } from '../link/owner.ts';
import { HOME_FORMAT, PARTS, type Parts } from './home.ts';

const FORMAT = { format: 'brain', version: HOME_FORMAT };

export function encodeArchive(parts: Parts, runes: string): Uint8Array {
  return encodeSafetensors({ ...FORMAT, arrays: { ...parts, runes: Buffer.from(runes) }, meta: VERSIONS });
}

/** Loads every part that it can without waking the brain, so that a bad file replaces nothing. */
async function decodeArchive(bytes: Uint8Array): Promise<{ parts: Parts; runes: string }> {
  const { openRunes } = await import('@brain/memory-runes');
  const trial = openRunes({ path: ':memory:' });
  try {
    const { arrays, meta } = decodeSafetensors<Record<string, string | number>>(bytes, FORMAT);
    checkVersions('the export', meta);
    const held = PARTS.filter((part) => part in arrays);
    const parts: Parts = Object.fromEntries(held.map((part) => [part, arrayOf(arrays, part, Uint8Array)]));
    const runes = new TextDecoder().decode(arrayOf(arrays, 'runes', Uint8Array));
    Language.load(arrayOf(arrays, 'language', Uint8Array));
    if (runes !== '') trial.import(runes);
    return { parts, runes };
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
  const { parts, runes } = await decodeArchive(bytes);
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
    });
    const { Core } = await import('../core/core.ts');
    await (await Core.open(home, {})).close();
  } finally {
    home.release();
  }
}
