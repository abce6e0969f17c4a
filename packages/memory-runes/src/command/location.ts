import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** The store's file. An MCP client's settings pass through no shell, so `~` is expanded here. */
export function storePath(given: string | undefined): string {
  if (!given) return join(envPaths('brain-runes', { suffix: '' }).data, 'runes.db');
  return /^~[\\/]/.test(given) ? join(homedir(), given.slice(2)) : given;
}

/** A linked worktree is the same project as the checkout that it was made from. */
function mainCheckout(root: string): string {
  const link = join(root, '.git');
  if (!statSync(link).isFile()) return root;
  const own = resolve(root, readFileSync(link, 'utf8').replace('gitdir:', '').trim());
  if (!existsSync(join(own, 'commondir'))) return root;
  const common = realpathSync(resolve(own, readFileSync(join(own, 'commondir'), 'utf8').trim()));
  return basename(common) === '.git' ? dirname(common) : common;
}

/** The root of the repository that holds `folder`, or else the folder. Whole paths, since two projects can share a name. */
export function projectScope(folder: string): string {
  const start = realpathSync(folder);
  for (let current = start; ; current = dirname(current)) {
    if (existsSync(join(current, '.git'))) return mainCheckout(current);
    if (current === dirname(current)) return start;
  }
}
