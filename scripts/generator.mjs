import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

/** One character past Latin-1 would double the memory and the parsing time of a whole file. */
const ascii = (value) =>
  JSON.stringify(value).replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * Writes modules of data into a folder. Each is rewritten only when its inputs have changed.
 *
 * Each export named in `lazy` becomes a function that loads a JSON file when first called. Such a module is CommonJS,
 * since only `require` loads on demand without making its callers asynchronous. A bundler inlines the files.
 */
export function generator(folder) {
  function write(name, text) {
    const draft = new URL(`${process.pid}.${name}`, folder);
    writeFileSync(draft, text);
    renameSync(draft, new URL(name, folder));
  }

  return async (name, inputs, makeExports, { lazy } = {}) => {
    const file = `${name}.${lazy ? 'cjs' : 'mjs'}`;
    const target = new URL(file, folder);
    const hash = createHash('sha256')
      .update(JSON.stringify(lazy ? [inputs, lazy] : inputs))
      .digest('hex');
    const stamp = `// Generated from inputs ${hash}\n`;
    if (existsSync(target) && readFileSync(target, 'latin1').startsWith(stamp)) return;
    const lines = Object.entries(await makeExports()).map(([key, value]) => {
      if (!lazy?.includes(key)) return `${lazy ? 'exports.' : 'export const '}${key} = ${ascii(value)};\n`;
      write(`${name}-${key}.json`, ascii(value));
      return `let ${key};\nexports.${key} = () => (${key} ??= require('./${name}-${key}.json'));\n`;
    });
    write(file, stamp + lines.join(''));
  };
}
