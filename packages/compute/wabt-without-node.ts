import { readFile } from 'node:fs/promises';
import type { Plugin } from 'esbuild';

/**
 * wabt asks for `fs` and `__dirname` to find a file that it in fact holds inline, and browser bundlers stop at that.
 * So the build carries a copy of wabt without them.
 */
export const wabtWithoutNode: Plugin = {
  name: 'wabt-without-node',
  setup(build) {
    build.onLoad({ filter: /[\\/]wabt[\\/]index\.js$/ }, async ({ path }) => {
      const source = (await readFile(path, 'utf8')).replace('require("fs")', '{}').replace('__dirname', '""');
      return { contents: `/*! wabt (Apache-2.0: see wabt.LICENSE), changed to need no file system */\n${source}` };
    });
  },
};
