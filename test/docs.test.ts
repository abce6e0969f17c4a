import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { codeBlocks, PAGES, ROOT, read } from './workspace.ts';

const EXAMPLES = PAGES.flatMap((page) => codeBlocks(page, 'js').map((code, i) => ({ page, number: i + 1, code })));

test.each(EXAMPLES)('$page: example $number runs against the built packages', async ({ code }) => {
  const folder = mkdtempSync(join(tmpdir(), 'brain-example-'));
  try {
    symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'), 'junction');
    writeFileSync(join(folder, 'example.mjs'), code);
    const cwd = join(folder, 'empty');
    mkdirSync(cwd);
    const env = { ...process.env, BRAIN_HOME: join(folder, 'home') };
    await expect(
      promisify(execFile)(process.execPath, ['../example.mjs'], { cwd, env, timeout: 100_000 }),
    ).resolves.toBeDefined();
  } finally {
    rmSync(folder, { recursive: true });
  }
});

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('%s links only to what exists', (page) => {
  const prose = read(page).replace(/^```.*?^```|`[^`\n]*`/gms, '');
  const links = [...prose.matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});
