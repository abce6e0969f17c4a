import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

/** One character past Latin-1 would double the memory and the parsing time of a whole module. */
const ascii = (json) => json.replace(/[^ -~]/g, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Writes modules of data into a folder. Each is rewritten only when its inputs have changed. */
export function generator(folder) {
  return async (name, inputs, makeExports) => {
    const target = new URL(`${name}.mjs`, folder);
    const stamp = `// Generated from inputs ${createHash('sha256').update(JSON.stringify(inputs)).digest('hex')}\n`;
    if (existsSync(target) && readFileSync(target, 'latin1').startsWith(stamp)) return;
    const lines = Object.entries(await makeExports()).map(
      ([key, value]) => `export const ${key} = ${ascii(JSON.stringify(value))};\n`,
    );
    const draft = new URL(`${name}.${process.pid}.mjs`, folder);
    writeFileSync(draft, stamp + lines.join(''));
    renameSync(draft, target);
  };
}
