import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { licencesOf } from '../dashboard/licences.mjs';

const here = fileURLToPath(new URL('.', import.meta.url));
const outdir = join(here, '../dist/donate');

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: ['page.ts', 'worker.ts', 'style.css'],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: 'esm',
  target: ['chrome123', 'firefox120', 'safari17.5'],
  // From source, so that every package in the bundle shows up for its licence. wabt asks for `fs` only in Node.
  conditions: ['@brain/source'],
  external: ['fs'],
  legalComments: 'none',
});
copyFileSync(join(here, 'index.html'), join(outdir, 'index.html'));
writeFileSync(join(outdir, 'licences.txt'), licencesOf(metafile, here));
