import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, tempFolder } from './helpers.ts';

function sandbox() {
  const home = realpathSync(tempFolder());
  const env = { HOME: home, USERPROFILE: home, LOCALAPPDATA: home };
  const run = (args, { variables = {}, ...options } = {}) =>
    spawnSync(process.execPath, [BIN, ...args], {
      cwd: home,
      env: { ...env, ...variables },
      encoding: 'utf8',
      ...options,
    });
  return { home, env, run, json: (args, options) => JSON.parse(run([...args, '--json'], options).stdout) };
}

test('the command keeps, finds, shows, moves and erases runes', () => {
  const { run, json } = sandbox();
  const { id } = json(['inscribe', 'The port is 80', '--tag', 'net', '--confidence', '0.8']);
  expect(run(['inscribe', '-'], { input: 'The port is 81\r\n' }).stdout).toContain(`contradicts ${id}`);
  expect(run(['recall', 'which', 'port', '--explain']).stdout).toMatch(
    /port is 81\n.*replaced.*port is 80\n.*relevance.*\n.*\[contradicted\] The port is 80/,
  );
  expect(run(['conflicts']).stdout).toContain('the newer replaces it');
  run(['contradict', id, '--source', 'me']);
  expect(json(['update'])).toEqual({ rise: 0, fall: 1, frozen: 0 });
  expect(run(['show', id]).stdout).toMatch(/0\.8000 {2}inscribed.*0\.7800 {2}fall/s);
  expect(run(['dry-run']).stdout).toMatch(/before +after: saturating +after: flat.*0\.75 +█+ 2/s);
  run(['export', 'out.jsonl']);
  expect(run(['export', 'out.jsonl']).stderr).toContain('already exists');
  expect(json(['import', 'out.jsonl', '--path', 'copy.db']).imported).toBe(2);
  expect(run(['export', '--path', 'copy.db']).stdout).toBe(run(['export']).stdout);
  run(['delete', id]);
  expect(run(['show', id])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^brain-runes: no rune .*\n$/),
  });
  expect(run(['inscribe', 'red \x1b[31m\nline']).stdout).toContain('red \uFFFD[31m line');
});

test("the path is the option's, then the variable's, then the data folder; the scope is the repository", () => {
  const { home, run, json } = sandbox();
  const variables = { BRAIN_RUNES_PATH: '~/from/variable.db' };
  run(['inscribe', 'a', '--path', 'deep/er/option.db'], { variables });
  expect(readdirSync(home)).toEqual(['deep']);
  run(['inscribe', 'a'], { variables });
  expect(existsSync(join(home, 'from/variable.db'))).toBe(true);
  for (const folder of ['app/.git', 'app/src']) mkdirSync(join(home, folder), { recursive: true });
  expect(json(['inscribe', 'a'], { cwd: join(home, 'app/src') }).scope).toBe(join(home, 'app'));
  for (const folder of ['app/.git/worktrees/fix', 'fix']) mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, 'fix/.git'), `gitdir: ${join(home, 'app/.git/worktrees/fix')}\n`);
  writeFileSync(join(home, 'app/.git/worktrees/fix/commondir'), '../..\n');
  expect(json(['inscribe', 'a'], { cwd: join(home, 'fix') })).toMatchObject({ scope: join(home, 'app'), merged: true });
  expect(readdirSync(home, { recursive: true }).filter((file) => file.endsWith('runes.db'))).toEqual([
    expect.stringMatching(/(share|Application Support).brain-runes.runes\.db|brain-runes.Data/),
  ]);
});

test("the MCP server works with the SDK's client, a scope to a project", async () => {
  const { home, env } = sandbox();
  const clients = [];
  async function connect(project) {
    const cwd = join(home, project);
    mkdirSync(cwd);
    const client = new Client({ name: 'test', version: '0' });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp'], cwd, env }));
    clients.push(client);
    return async (name, input = {}) => {
      const { content, isError } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(content[0].text);
      return JSON.parse(content[0].text);
    };
  }
  const [call, elsewhere] = await Promise.all([connect('one'), connect('two')]);
  try {
    expect((await clients[0].listTools()).tools).toHaveLength(13);
    const distinct = async (text) =>
      new Set(
        (await Promise.all(Array.from({ length: 20 }, (_, i) => call('inscribe', { text: text(i) })))).map(
          ({ id }) => id,
        ),
      ).size;
    expect([await distinct((i) => `note ${i}`), await distinct(() => 'twin')]).toEqual([20, 1]);
    expect(await call('recall', { query: 'note', limit: 25 })).toHaveLength(20);
    expect(await call('list', { limit: 1 })).toMatchObject({ inScope: 21, runes: [{ text: 'twin' }] });
    await expect(call('inscribe', { text: 'typo', tag: 'x' })).rejects.toThrow('"tag"');
    expect(await elsewhere('recall', { query: 'note' })).toEqual([]);

    const { id } = await call('inscribe', { text: 'Bisect first', type: 'strategy' });
    await call('act_on', { ids: [id], task: 'bug' });
    await call('record_outcome', { task: 'bug', success: true });
    expect(await call('contradict', { id, note: 'too slow' })).toMatchObject({ confidence: 0.8, contradicted: true });
    expect(await call('conflicts')).toMatchObject({ total: 1, conflicts: [{ id, reason: 'too slow' }] });
    const next = await call('supersede', { id, text: 'Read the log first' });
    expect(await call('show', { id })).toMatchObject({ status: 'superseded', supersededBy: next.id });
    await expect(elsewhere('delete', { id })).rejects.toThrow('no rune');
    await call('reject', { id: next.id });
    await call('delete', { id });
    await expect(call('show', { id })).rejects.toThrow('no rune');

    const long = await call('inscribe', { text: 'lengthy '.repeat(10_000) });
    expect(JSON.stringify(await call('recall', { query: 'lengthy' })).length).toBeLessThan(1000);
    expect(await call('show', { id: long.id })).toMatchObject({ nextOffset: 8000 });
    await expect(call('recall', { query: 'note', limit: 26 })).rejects.toThrow('limit');
  } finally {
    await Promise.all(clients.map((client) => client.close()));
  }
});

test('the command takes an instructions file, briefs, keeps personal notes, and exports Markdown', () => {
  const { home, run, json } = sandbox();
  writeFileSync(
    join(home, 'AGENTS.md'),
    '# Rules\r\n\r\n- Unit tests run with Jest\r\n- Orders are kept in Postgres\r\n',
  );
  expect(json(['import', 'AGENTS.md'])).toEqual({ imported: 2, skipped: 0 });
  run(['inscribe', 'We migrated unit tests from Jest to Vitest']);
  run(['inscribe', '--personal', 'I prefer short answers']);
  expect(run(['briefing']).stdout).toMatch(/New since.*Postgres.*Changed.*Vitest.*replaced.*Jest.*Personal.*short/s);
  expect(run(['recall', 'which database do we use']).stdout).toMatch(/^.*Postgres/);
  expect(run(['recall', 'answers', '--scope', 'other']).stdout).toMatch(/^.*\[personal\] I prefer short answers\n$/);
  expect(json(['recall', 'answers', '--scope', 'other', '--no-personal-scope'])).toEqual([]);
  expect(json(['recall', 'Jest', '--until', 'yesterday'])).toEqual([]);
  run(['export', 'notes.md']);
  expect(readFileSync(join(home, 'notes.md'), 'utf8')).toMatch(
    /## Insights\n\n- ~~Unit tests run with Jest~~ _\(.*\n- Orders/,
  );
});

test('over MCP, recall uses an embedder while it works, and says when it does not, or finds nothing', async () => {
  const requests = [];
  const api = createServer(async (request, response) => {
    const { model, input } = await json(request);
    requests.push([request.url, request.headers.authorization, model]);
    const data = input.map((text, index) => ({ index, embedding: /xqa|xqb/.test(text) ? [1, 0] : [0, 1] }));
    response.end(JSON.stringify({ data: data.reverse() }));
  }).listen(0, '127.0.0.1');
  await once(api, 'listening');
  const { home, env } = sandbox();
  const args = [BIN, 'mcp', '--embedder', `http://127.0.0.1:${api.address().port}`, '--embedder-model', 'tiny'];
  const client = new Client({ name: 'test', version: '0' });
  const settings = { command: process.execPath, args, cwd: home, env: { ...env, BRAIN_RUNES_EMBEDDER_KEY: 'k' } };
  await client.connect(new StdioClientTransport(settings));
  onTestFinished(() => client.close());
  const call = async (name, input) => {
    const [value, ...notices] = (await client.callTool({ name, arguments: input })).content.map(({ text }) => text);
    return [JSON.parse(value), ...notices];
  };
  await call('inscribe_many', { notes: [{ text: 'xqa' }, { text: 'The kettle leaks', personal: true }] });
  expect(await call('recall', { query: 'xqb' })).toMatchObject([[{ text: 'xqa' }]]);
  expect(requests[0]).toEqual(['/v1/embeddings', 'Bearer k', 'tiny']);
  api.closeAllConnections();
  await once(api.close(), 'close');
  const down = expect.stringContaining('Recalled without the embedder');
  expect(await call('recall', { query: 'kettle' })).toMatchObject([[{ personal: true }], down]);
  expect(await call('recall', { query: 'xqb' })).toEqual([[], down, 'Nothing matches.']);
  expect(await call('briefing', {})).toMatchObject([{ added: { total: 1 }, personal: { total: 1 } }]);
});
