/**
 * Search and insert over MCP, beside @modelcontextprotocol/server-memory on the same notes. Build first.
 * mcp.ts --peer PATH/server-memory/dist/index.js [--runes 100000] TEXT_FILE...
 */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { openRunes } from '../src/index.ts';
import { sentences, spread, timeEach } from './corpus.ts';

const { values, positionals } = parseArgs({
  options: { peer: { type: 'string' }, runes: { type: 'string', default: '100000' } },
  allowPositionals: true,
});
if (!values.peer) throw new Error("--peer: name server-memory's dist/index.js");
const texts = sentences(positionals, Number(values.runes));
const folder = mkdtempSync(join(tmpdir(), 'runes-'));
const [graph, store] = [join(folder, 'memory.jsonl'), join(folder, 'runes.db')];

// One entity a note, so that a search returns notes and not whole groups of them.
const entity = (name: string, text: string) => ({ name, entityType: '', observations: [text] });
const jsonl = texts.map((text, i) => JSON.stringify({ type: 'entity', ...entity(`n${i}`, text) })).join('\n');
writeFileSync(graph, jsonl);
const runes = openRunes({ path: store, scope: 'bench' });
runes.import(jsonl);
runes.close();

type Call = (text: string) => [tool: string, input: Record<string, unknown>];
const sample = spread(texts, 21);
// The peer matches substrings, so both get three words that stand together in a note.
const phrases = sample.map((text) => text.split(' ').slice(1, 4).join(' '));

async function measure(args: string[], env: Record<string, string>, search: Call, insert: Call) {
  const client = new Client({ name: 'bench', version: '0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
  const calling = (call: Call) => async (text: string) => {
    const [name, input] = call(text);
    const result = await client.callTool({ name, arguments: input });
    if (result.isError) throw new Error(JSON.stringify(result.content));
  };
  const times = {
    search: (await timeEach(phrases, calling(search))).median,
    insert: (
      await timeEach(
        sample.map((text) => `${text} Noted.`),
        calling(insert),
      )
    ).median,
  };
  await client.close();
  return times;
}

const ours = await measure(
  [fileURLToPath(new URL('../bin/brain-runes.js', import.meta.url)), 'mcp'],
  { BRAIN_RUNES_PATH: store, BRAIN_RUNES_SCOPE: 'bench' },
  (query) => ['recall', { query }],
  (text) => ['inscribe', { text }],
);
const peer = await measure(
  [values.peer],
  { MEMORY_FILE_PATH: graph },
  (query) => ['search_nodes', { query }],
  (text) => ['create_entities', { entities: [entity(text, text)] }],
);
const ratio = { search: Math.round(peer.search / ours.search), insert: Math.round(peer.insert / ours.insert) };
console.table({ 'brain-runes, ms': ours, 'server-memory, ms': peer, ratio });
rmSync(folder, { recursive: true });
