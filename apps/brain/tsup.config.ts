import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';

export default defineConfig({
  ...library,
  entry: {
    index: 'src/index.ts',
    cli: 'src/cli.ts',
    'brain-thread': 'src/server/brain-thread.ts',
    'parse-thread': 'src/server/parse-thread.ts',
  },
  dts: { ...library.dts, entry: 'src/index.ts' },
  shims: true,
});
