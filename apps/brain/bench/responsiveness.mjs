// Latency of a built server while it goes to school, reads, saves and feeds many pages; and its memory over a soak.
// node apps/brain/bench/responsiveness.mjs TEXT_FILE [--school 60] [--seconds 10] [--soak MINUTES] [--home DIR]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import WebSocket from 'ws';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    school: { type: 'string', default: '60' },
    seconds: { type: 'string', default: '10' },
    soak: { type: 'string' },
    home: { type: 'string' },
  },
});
const text = readFileSync(positionals[0], 'utf8');
const home = options.home ?? mkdtempSync(join(tmpdir(), 'brain-bench-'));
const bin = fileURLToPath(new URL('../bin/brain.js', import.meta.url));

const began = performance.now();
const server = spawn(process.execPath, [bin, 'serve', '--port', '0', '--json', '--home', home], {
  stdio: ['ignore', 'pipe', 'inherit'],
});
process.on('exit', () => server.kill());
const { url } = JSON.parse(await once(server.stdout, 'data'));

async function call(path, body) {
  const response = await fetch(url + path, body === undefined ? {} : { method: 'POST', body });
  const result = await response.json();
  if (!response.ok) throw new Error(`${path}: ${result.error}`);
  return result;
}
const state = () => call('/api/state');
await state();
console.log(`up in ${Math.round(performance.now() - began)} ms`);
while (!(await state()).life) await setTimeout(100);

let turn = 0;
function chat() {
  const locker = ++turn % 50;
  const turns = [
    `Locker ${locker} holds the spare key.`,
    `What does locker ${locker} hold?`,
    'What is a cell membrane?',
    'Hello there',
  ];
  return call('/api/chat', JSON.stringify({ text: turns[Math.floor(turn / 3) % turns.length] }));
}

/** Asks for the state and chats, each with a short pause between requests, until `work` is done. */
async function measure(name, work) {
  let working = true;
  const time = async (request, pauseMs) => {
    const times = [];
    while (working) {
      const start = performance.now();
      await request();
      times.push(performance.now() - start);
      await setTimeout(pauseMs);
    }
    times.sort((a, b) => a - b);
    return `${[0.5, 0.99, 1].map((q) => Math.round(times[Math.ceil(q * times.length) - 1])).join('/')} ms (${times.length})`;
  };
  const [start, before] = [performance.now(), await state()];
  const timings = Promise.all([time(state, 20), time(chat, 40)]);
  await work();
  working = false;
  const [[states, chats], after] = [await timings, await state()];
  const seconds = (performance.now() - start) / 1000;
  const ticks = Math.round((after.life.ticks - before.life.ticks) / seconds);
  const megabytes = Math.round(execFileSync('ps', ['-o', 'rss=', '-p', server.pid], { encoding: 'utf8' }) / 1024);
  console.log(`${name}, ${seconds.toFixed(1)} s: state ${states}, chat ${chats}, ${ticks} ticks/s, ${megabytes} MB`);
}

const wait = () => setTimeout(1000 * options.seconds);
const openPages = (count) =>
  Array.from({ length: count }, () => new WebSocket(`${url.replace('http', 'ws')}/api/events`));
console.log(`${(await state()).life.neurons} neurons; times are median/99th percentile/worst (requests)`);

if (options.soak) {
  await call('/api/school', '{"running": false}');
  for (let minute = 1; minute <= options.soak; minute++) {
    const pages = openPages(10);
    await measure(`minute ${minute}`, () => setTimeout(60_000));
    for (const page of pages) page.close();
  }
} else {
  await measure('at school', async () => {
    const end = performance.now() + 1000 * options.school;
    do await setTimeout(500);
    while (performance.now() < end && (await state()).school.running);
  });
  console.log(`${(await state()).school.taught} courses taught`);
  await call('/api/school', '{"running": false}');
  while ((await state()).school.running) await setTimeout(100);
  await measure('at home', wait);
  const pages = openPages(100);
  await measure('100 pages', wait);
  for (const page of pages) page.close();
  const document = text.repeat(Math.ceil(1e7 / text.length)).slice(0, 1e7);
  await measure('reading and saving 10 MB', () => call('/api/sources?name=big.md', document));
  await measure('sleeping on it', wait);
}

server.kill();
await once(server, 'exit');
if (!options.home) rmSync(home, { recursive: true });
