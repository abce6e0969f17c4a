import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';
import { ENTRIES } from './src/places.ts';

export default defineConfig({
  ...library,
  entry: {
    index: 'src/index.ts',
    cli: 'src/cli/main.ts',
    ...Object.fromEntries(Object.entries(ENTRIES).map(([name, path]) => [name, `src/${path}`])),
  },
  dts: { ...library.dts, entry: 'src/index.ts' },
  shims: true,
});
