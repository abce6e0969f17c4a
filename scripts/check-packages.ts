/** Packs each built package, and checks the tarball with publint and Are The Types Wrong. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { workspaces } from './workspaces.ts';

const folder = mkdtempSync(join(tmpdir(), 'brain-packages-'));
try {
  for (const { name, path } of workspaces('.')) {
    const listing = execFileSync('npm', ['pack', '--silent', '--pack-destination', folder], {
      cwd: path,
      encoding: 'utf8',
    });
    const tarball = join(folder, listing.trim().split('\n').at(-1) ?? '');
    execFileSync('publint', ['run', '--strict', tarball], { stdio: 'inherit' });
    execFileSync(
      'attw',
      ['--profile', 'node16', '--no-definitely-typed', '--format', 'ascii', '--no-summary', tarball],
      { stdio: 'inherit' },
    );
    console.log(`${name} passes`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
