import { copyFileSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';

/** The word tables are megabytes of data that load on demand, so they are copied as they are and serve both formats. */
export default defineConfig({
  ...library,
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
});
