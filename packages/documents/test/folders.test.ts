import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { findFiles, loadDocuments, loadFile } from '../src/node.ts';

function folderOf(files) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'documents-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const load = async (...paths) => {
    const found = [];
    for await (const one of loadDocuments(
      paths.map((path) => join(root, path)),
      { ocr: false },
    )) {
      found.push(one.document ? relative(root, one.document.source) : `${relative(root, one.path)}: ${one.cause}`);
    }
    return found.map((line) => line.replaceAll('\\', '/'));
  };
  return { root, load };
}

it.skipIf(process.platform === 'win32')(
  'walks a folder past hidden, ignored and special files and link loops',
  async () => {
    const { root, load } = folderOf({
      '.git/HEAD': 'x',
      '.gitignore': '*.log\nout/\n',
      'outside.txt': 'Outside.',
      'notes/.hidden': 'Hidden.',
      'notes/a.txt': 'A.',
      'notes/a.log': 'Ignored.',
      'notes/empty.txt': '',
      'notes/out/b.txt': 'Ignored.',
      'notes/deep/.gitignore': '!kept.log\n',
      'notes/deep/kept.log': 'Kept.',
    });
    for (const [target, name] of [
      ['..', 'deep/up'],
      ['..', 'above'],
      ['self', 'self'],
      ['a.txt', 'same.txt'],
    ]) {
      symlinkSync(target, join(root, 'notes', name));
    }
    execFileSync('mkfifo', [join(root, 'notes/pipe')]);
    mkdirSync(join(root, 'bare'));
    expect(await load('notes')).toEqual(['notes/a.txt', 'notes/deep/kept.log', 'notes/empty.txt: it is empty']);
    expect(await load('notes/out', 'notes/a.log', 'gone', 'bare', 'notes/pipe')).toEqual([
      'notes/out/b.txt',
      'notes/a.log',
      'gone: no such file or directory',
      'bare: it holds no files to read',
      'notes/pipe: it is a device, pipe or socket, not a file',
    ]);
  },
);

it('finds files without opening them, and loads one by itself', async () => {
  const { root } = folderOf({ 'a.log': '# Oaks\n*They* grow.', 'b.brain': '', 'home/c.txt': 'C.' });
  truncateSync(join(root, 'b.brain'), 300 * 2 ** 20);
  const [path, gone] = [join(root, 'a.log'), join(root, 'gone')];
  const [file, brain, ...rest] = await findFiles([root, gone], { passOver: (realPath) => realPath.endsWith('home') });
  expect(file).toEqual({
    path,
    realPath: path,
    size: 19,
    modifiedMs: statSync(path).mtimeMs,
    changedMs: statSync(path).ctimeMs,
  });
  expect(rest).toEqual([{ path: gone, cause: 'no such file or directory' }]);
  expect((await loadFile(brain)).cause).toMatch(/exported brain/);
  expect(await loadFile(file, { format: 'markdown' })).toMatchObject({
    path,
    document: { source: path, blocks: [{ text: 'Oaks' }, { text: 'They grow.' }] },
  });
  rmSync(path);
  expect(await loadFile(file)).toEqual({ path, cause: 'no such file or directory' });
});

it('passes over an album in one line, and tries the few pictures beside it and any that is named', async () => {
  const album = Array.from({ length: 60 }, (_, i) => [`holiday/${100 + i}.${i % 9 ? 'jpg' : 'mov'}`, 'x']);
  const { load } = folderOf({
    ...Object.fromEntries(album),
    'holiday/plan.txt': 'We fly.',
    'scans/a.png': 'x',
    'scans/b.png': 'x',
  });
  expect(await load('.')).toEqual([
    'holiday/plan.txt',
    expect.stringMatching(/^holiday\/100.mov: it was passed over.*name those.*59 more/),
    expect.stringMatching(/^scans\/a.png: OCR is switched off.*1 more/),
  ]);
  expect(await load('holiday/101.jpg')).toEqual(['holiday/101.jpg: OCR is switched off']);
});
