import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { openRunes } from '../src/index.ts';

export const DAY = 86_400_000;
/** The command as users get it; `npm test` builds it first. */
export const BIN = fileURLToPath(new URL('../bin/brain-runes.js', import.meta.url));

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'runes-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A store whose clock the test moves. */
export function store(options = {}) {
  let now = Date.UTC(2025, 0, 1);
  const runes = openRunes({ path: ':memory:', clock: () => now, ...options });
  const wait = (days) => {
    now += days * DAY;
  };
  return {
    runes,
    wait,
    add: (text, more = {}) => runes.inscribe({ text, ...more }).id,
    texts: (query, more = {}) => runes.recall(query, more).map(({ text }) => text),
    use(id, recalls, acted, task = undefined) {
      for (let i = 0; i < recalls; i++) {
        runes.logRecall([id]);
        if (i < acted) runes.actOn([id], { task });
      }
    },
  };
}
