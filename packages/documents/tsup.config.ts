import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';

/** The CommonJS build needs a stand-in for `import.meta.url`. */
export default defineConfig({ ...library, shims: true });
