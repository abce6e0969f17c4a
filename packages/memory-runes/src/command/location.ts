import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import envPaths from 'env-paths';

/** The store's file. An MCP client's settings pass through no shell, so `~` is expanded here. */
export function storePath(given: string | undefined): string {
  if (!given) return join(envPaths('brain-runes', { suffix: '' }).data, 'runes.db');
  return /^~[\\/]/.test(given) ? join(homedir(), given.slice(2)) : given;
}

/** The root of the repository that holds `folder`, or else the folder. Whole paths, since two projects can share a name. */
export function projectScope(folder: string): string {
  const start = realpathSync(folder);
  for (let current = start; ; current = dirname(current)) {
    if (existsSync(join(current, '.git'))) return current;
    if (current === dirname(current)) return start;
  }
}
