import { mkdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { BUILT, command, filesHolding, scratch, using } from './scratch.ts';

const { serve } = await import(BUILT);

function notes() {
  const { folder, home } = scratch();
  const path = join(folder, 'notes');
  mkdirSync(path);
  const write = (name, text) => writeFileSync(join(path, name), text);
  write('gate.txt', 'The gate code is 4471.');
  write('shed.txt', 'The shed is painted zaffre.');
  write('pond.txt', 'The pond holds eleven carp.');
  return { home, path, write, at: (name) => join(path, name) };
}

const titles = async (brain) => (await brain.sources()).map(({ title }) => title).sort();

it('a second reading follows new, changed, renamed, emptied and deleted files', async () => {
  const { home, path, write, at } = notes();
  write('oak.txt', 'The oak was planted by Quillon.');
  await using(home, (brain) => brain.read(path));
  write('gate.txt', 'The gate code is 9902.');
  write('new.txt', 'The bins go out on Tuesday.');
  write('oak.txt', '');
  renameSync(at('pond.txt'), at('water.txt'));
  rmSync(at('shed.txt'));
  await using(home, async (brain) => {
    const { removed } = await brain.read(path);
    expect(removed.map((file) => basename(file)).sort()).toEqual(['oak.txt', 'pond.txt', 'shed.txt']);
    expect(await titles(brain)).toEqual(['gate.txt', 'new.txt', 'water.txt']);
    expect((await brain.ask('What is the gate code?')).answer).toBe('9902');
  });
  expect(['zaffre', 'quillon', 'shed.txt'].flatMap((text) => filesHolding(home, text))).toEqual([]);
});

it('a missing folder, a damaged file and a hidden one that was named forget nothing', async () => {
  const { home, path, write, at } = notes();
  write('.secret.txt', 'The safe is behind the clock.');
  await using(home, async (brain) => {
    await brain.read([path, at('.secret.txt')]);
    write('gate.txt', Buffer.from([1, 0, 0, 0, 2, 0, 0, 0, 0]));
    expect(await brain.read(path)).toMatchObject({ removed: [], failed: [{ path: at('gate.txt') }] });
    renameSync(path, `${path}-away`);
    expect(await brain.read(path)).toMatchObject({ removed: [], failed: [{ path }] });
    expect(await titles(brain)).toHaveLength(4);
  });
});

it('opens only what has changed, even if its size and time were kept, and what was forgotten', async () => {
  const { home, path, write, at } = notes();
  await setTimeout(50);
  await using(home, async (brain) => {
    await brain.read(path);
    const { atime, mtime } = statSync(at('gate.txt'));
    write('gate.txt', 'The gate code is 9902.');
    utimesSync(at('gate.txt'), atime, mtime);
    await brain.forget(at('pond.txt'));
    const labels = [];
    const { sources } = await brain.read(path, { onProgress: ({ label }) => labels.push(label) });
    expect(labels.filter((label) => label.startsWith('opening'))).toEqual([
      `opening ${at('gate.txt')}`,
      `opening ${at('pond.txt')}`,
    ]);
    expect(sources).toBe(3);
  });
});

it('names what it could not read of a file', async () => {
  const { home, write } = scratch();
  const file = write('guide.rst', 'Guide\n=====\n\nThe pump is blue.\n\n.. include:: other.rst\n');
  expect(await command(home, ['read', file])).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/warning: .*other\.rst.*not read/),
  });
});

it('search keeps to a folder, and cites the line', async () => {
  const { home, path } = notes();
  await command(home, ['read', path]);
  await command(home, ['tell', 'The gate is green.']);
  const { stdout } = await command(home, ['search', 'gate', '--in', path, '--json']);
  expect(JSON.parse(stdout).passages).toMatchObject([
    { sentence: 'The gate code is 4471.', line: 1, title: 'gate.txt' },
  ]);
});

it('a server keeps in step with a folder that it watches, and an upload replaces its namesake', async () => {
  const { home, path, write, at } = notes();
  const { url, close } = await serve({ home, port: 0, school: false, neurons: 1000, watch: [path] });
  onTestFinished(close);
  const listed = async () => (await (await fetch(`${url}/api/sources`)).json()).items.map(({ title }) => title).sort();
  const becomes = (names) =>
    vi.waitFor(async () => expect(await listed()).toEqual(names), { timeout: 30_000, interval: 100 });
  await becomes(['gate.txt', 'pond.txt', 'shed.txt']);
  rmSync(at('shed.txt'));
  write('bins.txt', 'The bins go out on Tuesday.');
  await becomes(['bins.txt', 'gate.txt', 'pond.txt']);

  const upload = async (name, body) =>
    (await (await fetch(`${url}/api/sources?name=${name}`, { method: 'POST', body })).json()).status;
  const statuses = [
    await upload('a.txt', 'The van is red.'),
    await upload('a.txt', 'The van is blue.'),
    await upload('b.txt', 'The van is blue.'),
  ];
  expect(statuses).toEqual(['learned', 'replaced', 'learned']);
  expect(await listed()).toEqual(['a.txt', 'b.txt', 'bins.txt', 'gate.txt', 'pond.txt']);
});
