import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { licencesOf } from './licences.mjs';

const here = fileURLToPath(new URL('.', import.meta.url));
const outdir = join(here, '../dist/dashboard');

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  absWorkingDir: here,
  entryPoints: { main: 'src/main.tsx', style: 'src/styles/index.css' },
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  format: 'esm',
  target: ['chrome123', 'firefox120', 'safari17.5'],
  loader: { '.woff2': 'file' },
  legalComments: 'none',
});
cpSync(join(here, 'public'), outdir, { recursive: true });
writeFileSync(join(outdir, 'licences.txt'), licencesOf(metafile, here));
