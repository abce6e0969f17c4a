import { readFileSync } from 'node:fs';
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

export default defineConfig(library);
