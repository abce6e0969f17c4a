import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';

export default defineConfig({
  ...library,
  entry: [...library.entry, 'src/main.ts'],
  dts: { ...library.dts, entry: library.entry },
});
