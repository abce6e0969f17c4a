import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';

/** CommonJS has no `import.meta`, and tsup's own shim does not work together with splitting. */
export default defineConfig({
  ...library,
  esbuildOptions(options, { format }) {
    if (format === 'cjs') options.define = { ...options.define, 'import.meta.url': '__filename' };
  },
});
