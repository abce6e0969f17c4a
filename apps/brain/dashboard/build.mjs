import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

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

// The bundle carries other people's code and fonts, so it carries their licences.
const folders = new Set(
  Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
);
const licences = [...folders].sort().map((folder) => {
  const file = readdirSync(join(here, folder)).find((name) => /^licen[cs]e/i.test(name));
  if (!file) throw new Error(`${folder} is bundled, but has no licence file`);
  return `# ${folder.split('node_modules/').at(-1)}\n\n${readFileSync(join(here, folder, file), 'utf8')}`;
});
writeFileSync(join(outdir, 'licences.txt'), licences.join('\n\n'));
