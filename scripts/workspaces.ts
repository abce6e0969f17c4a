import { execFileSync } from 'node:child_process';

export interface Workspace {
  name: string;
  path: string;
  exports: Record<string, { '@brain/source'?: string }>;
}

export function workspaces(root: string): Workspace[] {
  return JSON.parse(execFileSync('npm', ['query', '.workspace'], { cwd: root, encoding: 'utf8' }));
}
