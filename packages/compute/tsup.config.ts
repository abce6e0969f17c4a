import { copyFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { defineConfig } from 'tsup';
import { library } from '../../tsup.config.ts';
import { wabtWithoutNode } from './wabt-without-node.ts';

export default defineConfig({
  ...library,
  noExternal: ['wabt'],
  esbuildPlugins: [wabtWithoutNode],
  onSuccess: () => copyFile(createRequire(`${process.cwd()}/`).resolve('wabt/LICENSE'), 'dist/wabt.LICENSE'),
});
