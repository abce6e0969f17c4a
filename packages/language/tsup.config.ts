import { readFileSync, writeFileSync } from 'node:fs';
import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';

/** Megabytes of data, which the bundler would only slow down on, and which would bury the code in `dist`. */
const TABLES = ['glove', 'english'];

export default defineConfig({
  ...library,
  esbuildPlugins: [
    {
      name: 'tables',
      setup(build) {
        const extension = build.initialOptions.outExtension?.['.js'] ?? '.js';
        build.onResolve({ filter: new RegExp(`/generated/(${TABLES.join('|')})\\.mjs$`) }, ({ path }) => ({
          path: path.replace(/.*(\/\w+)\.mjs$/, `.$1${extension}`),
          external: true,
        }));
      },
    },
  ],
  async onSuccess() {
    for (const name of TABLES) {
      const text = readFileSync(`generated/${name}.mjs`, 'latin1');
      writeFileSync(`dist/${name}.js`, text);
      writeFileSync(`dist/${name}.cjs`, text.replace(/^export const /gm, 'exports.'));
    }
  },
});
