import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, it, onTestFinished } from 'vitest';
import { Brain } from '../src/brain/brain.ts';
import { BIN, BUILT, command, filesOf, GARDEN, scratch, start } from './scratch.ts';

const json = async (home, args, input?) => JSON.parse((await command(home, [...args, '--json'], input)).stdout);

async function contents(home) {
  const brain = await Brain.open({ home });
  const [sources, runes] = [await brain.sources(), await brain.runes({ limit: 1000 })];
  await brain.close();
  return { sources, runes: runes.items };
}

it('reads what it can, names what it cannot, and answers a batch', async () => {
  const { home, write } = scratch();
  const [garden, empty] = [write('garden.md', GARDEN), write('empty.txt', '')];
  const read = await command(home, ['read', garden, empty, '-', '--json'], 'Ann sings alto.');
  expect(read).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`brain: cannot read ${empty}: it is empty\n`),
  });
  expect(JSON.parse(read.stdout)).toMatchObject({ sources: 2, sentences: 3 });

  const before = filesOf(home);
  const paper =
    '\ufeff{"question":"What does the pond hold?","choices":["oak","carp"]}\r\n\r\n{"question":"Who built Petra?"}\r\n';
  const { stdout } = await command(home, ['ask', '--batch', write('paper.jsonl', paper)]);
  expect(stdout.trim().split('\n').map(JSON.parse)).toMatchObject([
    { choice: 1 },
    { answer: null, sentence: null, source: null },
  ]);

  for (const [args, cause] of [
    [['read', write('picture.png', Buffer.from([0x89, 0, 1]))], /picture\.png: it is damaged/],
    [['ask', '--batch', write('bad.jsonl', '{"question":"Why?"}\n{"choices":[]}')], /line 2: it has no "question"/],
    [['aks', 'Why?'], /Did you mean ask/],
  ]) {
    const { status, stdout, stderr } = await command(home, args);
    expect([status, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringMatching(cause)]]);
  }
  expect(filesOf(home)).toEqual(before);
});

it('chats a line a turn, and never hands the terminal a control character', async () => {
  const { stdout } = await command(
    scratch().home,
    ['chat'],
    'The door code is \x1b]0;x\x07 4711.\nWhat is the door code?\n',
  );
  expect(stdout).toMatch(/4711[\s\S]*4711.*\n {2}\(told:1, confidence \d+%, rune 75%\)/);
  expect([...stdout].filter((character) => character < ' ' && character !== '\n')).toEqual([]);
});

it('lets commands that run at once all take effect', async () => {
  const { home } = scratch();
  const facts = ['Ann sings alto.', 'Bob plays chess.', 'Cy grows figs.'];
  const told = await Promise.all(facts.map((fact) => json(home, ['tell', fact])));
  expect(told.map(({ source }) => source).sort()).toEqual(['told:1', 'told:2', 'told:3']);
  expect((await contents(home)).runes.map(({ text }) => text).sort()).toEqual(facts);
});

it('keeps all that it acknowledged, with engrams and runes in step, through kills at any moment', async () => {
  const { home } = scratch();
  const learner = `
    const { Brain } = await import(${JSON.stringify(BUILT)});
    const brain = await Brain.open({ home: process.argv[1] });
    for (let i = Number(process.argv[2]); ; i++) {
      const sentence = 'Locker ' + i + ' holds parcel ' + (i + 1) + '.';
      const acts = [() => brain.tell(sentence), () => brain.readText(sentence), async () => (await brain.chat(sentence)).told[0]];
      const { source } = await acts[i % 3]();
      if (i % 4 === 3) await brain.forget(source);
      console.log(i % 4 === 3 ? 'forgot' : 'kept', source);
    }`;
  for (const [round, delay] of [0, 7, 31, 59, 113].entries()) {
    const { child, ended } = start(process.execPath, ['--input-type=module', '-e', learner, home, `${1000 * round}`]);
    await Promise.race([once(child.stdout, 'data'), ended]);
    await setTimeout(delay);
    child.kill('SIGKILL');
    const { stdout, stderr } = await ended;
    const { sources, runes } = await contents(home);
    const held = sources.map(({ source }) => source);
    expect([stderr, stdout]).toEqual(['', expect.stringContaining('kept')]);
    const acknowledged = stdout
      .trim()
      .split('\n')
      .map((line) => line.split(' '));
    for (const [fate, source] of acknowledged) expect(held.includes(source), source).toBe(fate === 'kept');
    expect(runes.map(({ source }) => source).sort()).toEqual(held.filter((id) => id.startsWith('told:')).sort());
  }
});

it.skipIf(process.platform === 'win32')('keeps the last good state when the disk takes no more', async () => {
  const { home, write } = scratch();
  await command(home, ['read', write('garden.md', GARDEN)]);
  const before = filesOf(home);
  const limited = (blocks, ...args) =>
    start('sh', ['-c', `ulimit -f ${blocks} && exec "$@"`, 'sh', process.execPath, BIN, ...args, '--home', home], '')
      .ended;
  const book = write('book.txt', Array.from({ length: 3000 }, (_, i) => `Locker ${i} holds a parcel.`).join(' '));
  const refused = { status: 1, stdout: '', stderr: expect.stringMatching(/brain: cannot save in .*\n$/) };
  expect(await limited(100, 'read', book)).toMatchObject(refused);
  expect(await limited(0, 'tell', 'Ann sings alto.')).toMatchObject(refused);
  expect((await limited(0, 'ask', 'When was the oak planted?')).stdout).toContain('1987');
  expect(filesOf(home)).toEqual(before);
});

it('exports, imports and forgets', async () => {
  const { home, folder, write } = scratch();
  const [file, copy] = [join(folder, 'out.brain'), join(folder, 'copy')];
  await command(home, ['read', write('garden.md', GARDEN)]);
  await command(home, ['export', file]);
  expect((await command(home, ['export', file])).stderr).toMatch(/exists/);
  await command(copy, ['import', file]);
  expect(await json(copy, ['forget', 'garden.md'])).toMatchObject({ sentences: 2 });
  expect(await json(copy, ['sources'])).toEqual([]);
});

it('offers read, ask and tell over MCP, and shares the home meanwhile', async () => {
  const { home, write } = scratch();
  const client = new Client({ name: 'test', version: '0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp', '--home', home] }));
  onTestFinished(() => client.close());
  const call = async (name, args) => JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
  expect(await call('read', { path: write('garden.md', GARDEN) })).toMatchObject({ sources: 1 });
  expect(await call('tell', { sentence: 'Ann sings alto.' })).toMatchObject({ status: 'learned' });
  expect((await call('ask', { question: 'When was the oak planted?' })).answer).toContain('1987');
  expect((await client.callTool({ name: 'read', arguments: {} })).isError).toBe(true);
  expect((await contents(home)).sources).toHaveLength(2);
});
