import { copyFile } from 'node:fs/promises';
import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';

export default defineConfig({ ...library, onSuccess: () => copyFile('generated/NOTICE.txt', 'dist/NOTICE.txt') });
