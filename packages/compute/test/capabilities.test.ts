import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BACKEND_NAMES, FEATURES, openBackend } from '../src/index.ts';

/** A backend that needs a device exports its features, so that they can be read without one. */
const featuresOf = async (name) =>
  (name === 'reference' || name === 'wasm' ? await openBackend(name) : await import(`../src/${name}/backend.ts`))
    .features;

test("the manual's table of capabilities is the code's", async () => {
  const rows = [['Backend', ...FEATURES.map((feature) => `\`${feature}\``)]];
  for (const name of BACKEND_NAMES) {
    const features = await featuresOf(name);
    rows.push([`\`${name}\``, ...FEATURES.map((feature) => (features.includes(feature) ? 'yes' : 'no'))]);
  }
  const widths = rows[0].map((_, i) => Math.max(...rows.map((cells) => cells[i].length)));
  const line = (cells) => `| ${cells.map((cell, i) => cell.padEnd(widths[i])).join(' | ')} |`;
  const table = [rows[0], widths.map((width) => '-'.repeat(width)), ...rows.slice(1)].map(line).join('\n');
  const path = join(import.meta.dirname, '../../../docs/backends.md');
  const page = readFileSync(path, 'utf8').replace(
    /(?<=<!-- capabilities -->).*(?=<!-- \/capabilities -->)/s,
    `\n\n${table}\n\n`,
  );
  expect(page).toContain(table);
  // `vitest --update` rewrites the page.
  await expect(page).toMatchFileSnapshot(path);
});
