import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';

export default defineConfig({ ...library, entry: ['src/cli.ts'], format: 'esm', dts: false });
