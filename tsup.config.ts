import { copyFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { defineConfig, type Options } from 'tsup';

/** Each export in the manifest of the package being built names its own source file. */
const manifest: { exports: Record<string, { '@brain/source'?: string }> } = JSON.parse(
  readFileSync('package.json', 'utf8'),
);

export const library = {
  entry: Object.values(manifest.exports).flatMap((target) => target['@brain/source'] ?? []),
  format: ['esm', 'cjs'],
  target: 'es2023',
  // `npm run typecheck` checks the source. Here the other packages' built types are enough, and far quicker.
  dts: { compilerOptions: { noCheck: true, customConditions: [] } },
  splitting: true,
  clean: true,
  removeNodeProtocol: false,
} satisfies Options;

/** Generated word tables and weights are megabytes of data that load on demand, so they are copied as they are and serve both formats. */
const tables = {
  esbuildPlugins: [
    {
      name: 'tables',
      setup(build) {
        build.onResolve({ filter: /\/generated\/\w+\.cjs$/ }, ({ path }) => ({
          path: `./${basename(path)}`,
          external: true,
        }));
      },
    },
  ],
  async onSuccess() {
    for (const name of readdirSync('generated')) {
      if (/\.(cjs|json)$/.test(name)) copyFileSync(`generated/${name}`, `dist/${name}`);
    }
  },
} satisfies Options;

export default defineConfig(existsSync('generated') ? { ...library, ...tables } : library);
