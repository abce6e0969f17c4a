import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { openRunes } from '../src/index.ts';
import { store, tempFolder } from './helpers.ts';

test('duplicates merge among the live runes of one scope and thread', () => {
  const { runes, add, texts } = store();
  const id = add('same');
  expect(runes.inscribe({ text: ' same\n', tags: ['late'] })).toMatchObject({ id, merged: true, tags: ['late'] });
  expect(texts('late')).toEqual(['same']);
  expect(new Set([id, add('same', { thread: 't' }), add('same', { scope: 's' })]).size).toBe(3);
  expect(runes.count()).toBe(2);
});

test('A, superseded by B, superseded by A, ends at A with all three in history', () => {
  const { runes, add, texts } = store();
  const b = runes.supersede(add('plan A', { type: 'decision' }), { text: 'plan B' }).id;
  const last = runes.supersede(b, { text: 'plan A' });
  expect(last).toMatchObject({ merged: false, type: 'decision' });
  expect(texts('plan')).toEqual(['plan A']);
  expect(runes.list({ status: 'all' }).map(({ supersededBy }) => supersededBy)).toEqual([b, last.id, null]);
  expect(() => runes.supersede(b, { text: 'plan C' })).toThrow(`superseded by ${last.id}`);
});

test('bad input names its cause and writes nothing', () => {
  const { runes, add } = store();
  const id = add('kept');
  const before = runes.export();
  expect(() => add('  ')).toThrow('text: must not be blank');
  expect(() => add('x'.repeat(100_001))).toThrow('100000');
  expect(() => add('x', { tag: 'a' })).toThrow('"tag"');
  expect(() => add('x', { related: [id, 'nope'] })).toThrow('no rune "nope"');
  expect(() => runes.recall('x', { limit: 0 })).toThrow('limit');
  expect(() => runes.contradict(id, { by: id })).toThrow('itself');
  expect(runes.export()).toBe(before);
});

test('nothing crosses a scope', () => {
  const { runes, add } = store();
  const other = runes.within('other');
  other.inscribe({ text: 'Ann likes maps' });
  other.inscribe({ text: 'Bob likes Acme' });
  const scores = () => other.recall('Ann Acme works').map(({ score }) => score);
  const alone = scores();
  const id = add('Ann works at Acme');
  add('Ann is tall');
  runes.actOn([id], { task: 't' });
  runes.contradict(add('doubted'));
  expect(scores()).toEqual(alone);
  expect(other.inscribe({ text: 'Ann works at Globex' }).conflicts).toEqual([]);
  expect([
    other.get(id),
    other.find('doubted'),
    other.count(),
    other.conflicts(),
    other.recordOutcome('t', true),
  ]).toEqual([undefined, undefined, 3, [], []]);
  for (const method of ['delete', 'reject', 'contradict', 'history'])
    expect(() => other[method](id)).toThrow('no rune');
  expect(() => other.actOn([id])).toThrow('no rune');
  expect(() => other.supersede(id, { text: 'x' })).toThrow('no rune');
  expect(other.export()).not.toContain(id);
});

test('an update leaves the text index alone', () => {
  const path = join(tempFolder(), 'runes.db');
  const { runes, add, use, wait } = store({ path });
  use(add('note'), 3, 3);
  const db = new Database(path, { readonly: true });
  const index = () => db.prepare('SELECT * FROM postings_data').all();
  const before = index();
  wait(7);
  expect(runes.update().rise).toBe(1);
  expect(index()).toEqual(before);
  db.close();
  runes.close();
});

test('a deleted rune leaves no word in any file, even while the store is open', () => {
  const folder = tempFolder();
  const { runes, add, texts } = store({ path: join(folder, 'runes.db') });
  const [live, old] = [add('The password is xq7zebrafish', { tags: ['qqlabel'] }), add('zzformer key')];
  for (let i = 0; i < 150; i++) add(`filler ${i}`);
  runes.supersede(old, { text: 'a key' });
  add('The password is Other9');
  const bytes = () =>
    readdirSync(folder)
      .map((file) => readFileSync(join(folder, file), 'latin1'))
      .join();
  expect(bytes()).toContain('zebrafish');
  runes.delete(live);
  runes.delete(old);
  expect(texts('xq7zebrafish')).toEqual([]);
  expect(/zebrafish|qlabel|zformer/.exec(bytes())?.[0]).toBeUndefined();
  runes.close();
});

describe('a file is refused untouched when it is', () => {
  const sqlite = (sql) => (path) => new Database(path).exec(sql).close();
  const notOurs = 'not a runes database';
  test.each([
    ['text', (path) => writeFileSync(path, '{"type":"entity"}\n'.repeat(50)), notOurs],
    ['a single byte', (path) => writeFileSync(path, 'x'), notOurs],
    ["another program's database", sqlite('CREATE TABLE runes (x)'), notOurs],
    ["another program's WAL database", sqlite('PRAGMA journal_mode = WAL; CREATE TABLE t (x)'), notOurs],
    [
      'from a newer release',
      (path) => {
        openRunes({ path }).close();
        sqlite('PRAGMA user_version = 2')(path);
      },
      'upgrade',
    ],
  ])('%s', (_, make, message) => {
    const folder = tempFolder();
    const path = join(folder, 'file');
    make(path);
    const before = readFileSync(path);
    expect(() => openRunes({ path })).toThrow(message);
    expect(readFileSync(path).equals(before)).toBe(true);
    expect(readdirSync(folder)).toEqual(['file']);
  });

  test('a database that another program left with an unmerged log', () => {
    const folder = tempFolder();
    const db = new Database(join(folder, 'live')).exec('PRAGMA journal_mode = WAL; CREATE TABLE t (x)');
    const files = ['', '-wal'];
    for (const ending of files) copyFileSync(join(folder, `live${ending}`), join(folder, `left${ending}`));
    db.close();
    const bytes = () => files.map((ending) => readFileSync(join(folder, `left${ending}`), 'hex'));
    const before = bytes();
    expect(() => openRunes({ path: join(folder, 'left') })).toThrow(notOurs);
    expect(bytes()).toEqual(before);
  });
});

describe('export and import', () => {
  function eventful() {
    const { runes, add, use, wait } = store();
    const id = add('Ann works at Acme', { tags: ['hr'], symbol: 'Ann', source: 'cv', thread: 't' });
    use(id, 4, 3, 'hire');
    runes.recordOutcome('hire', true);
    for (const source of ['a', 'b']) add('Ann works at Globex', { source });
    add('frozen\n“note” \u2028 成语 \ud800', { confidence: 0.97 });
    wait(31);
    runes.reject(add('wrong'), 'a typo');
    runes.supersede(add('old'), { text: 'new' });
    runes.delete(runes.supersede(add('older'), { text: 'erased' }).id);
    return runes.export();
  }

  test('give the same bytes again, history included, in any scope and with any line ends', () => {
    const exported = eventful();
    for (const cause of ['rise', 'fall', 'frozen', 'rejected', 'superseded'])
      expect(exported).toContain(`"cause":"${cause}"`);
    const { runes, texts } = store({ scope: 'elsewhere' });
    expect(runes.import(`\uFEFF${exported.replaceAll('\n', '\r\n\r\n')}`)).toEqual({ imported: 7, skipped: 0 });
    expect(runes.import(exported)).toEqual({ imported: 0, skipped: 7 });
    expect(runes.export()).toBe(exported);
    expect(texts('Acme')).toEqual(['Ann works at Globex', 'Ann works at Acme']);
    expect(runes.count()).toBe(4);
  });

  test.each([
    [(text) => text.replace('"version":1', '"version":2'), 'upgrade'],
    [(text) => text.slice(0, -20), 'line 8'],
    [(text) => text.split('\n').slice(0, 4).join('\n'), 'cut short'],
    [(text) => text.replace('"confidence":0.97', '"confidence":7'), 'line 4: confidence'],
    [(text) => text.replace(/"by":"\w+"/, '"by":"gone"'), 'the file lacks'],
    [() => '\n', 'empty'],
    [() => '{"hello":1}', 'expected a brain-runes export'],
  ])('a damaged file adds nothing (%#)', (damage, message) => {
    const { runes } = store();
    expect(() => runes.import(damage(eventful()))).toThrow(message);
    expect(runes.list({ status: 'all' })).toEqual([]);
  });

  test("server-memory's file becomes runes, once", () => {
    const { runes, texts } = store();
    const jsonl = [
      { type: 'entity', name: 'Ada_King', entityType: 'person', observations: ['Speaks Welsh', ''] },
      { type: 'relation', from: 'Ada_King', to: 'Acme', relationType: 'works_at' },
    ]
      .map((line) => JSON.stringify(line))
      .join('\n');
    expect([runes.import(jsonl).imported, runes.import(jsonl).imported]).toEqual([3, 0]);
    expect(texts('what does Ada speak')[0]).toBe('Ada_King: Speaks Welsh');
    expect(texts('Acme')).toEqual(['Ada_King works at Acme']);
  });
});
