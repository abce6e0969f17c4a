import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { Brain } from '../src/brain/brain.ts';

/** Processes and threads cannot load the source, so their tests use the build. */
export const BIN = fileURLToPath(new URL('../bin/brain.js', import.meta.url));
export const BUILT = new URL('../dist/index.js', import.meta.url).href;

export const GARDEN = '# Garden\n\nThe oak was planted in 1987. The pond holds eleven carp.\n';

/** A folder that is removed when the test ends. */
export function scratch() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'brain-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const write = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  return { folder, home: join(folder, 'home'), write };
}

/** Each file of a closed home, by name. Opening the ledger of one that this process owns would drop its lock. */
export function filesOf(home) {
  const names = readdirSync(home).filter((name) => statSync(join(home, name)).isFile());
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(home, name), 'latin1')]));
}

export const filesHolding = (home, text) =>
  Object.entries(filesOf(home)).flatMap(([name, content]) => (content.toLowerCase().includes(text) ? name : []));

export function start(command, args, input?) {
  const child = spawn(command, args);
  onTestFinished(() => void child.kill('SIGKILL'));
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => {});
  if (input !== undefined) child.stdin.end(input);
  const ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output })));
  return { child, output, ended };
}

export const command = (home, args, input = '') => start(process.execPath, [BIN, ...args, '--home', home], input).ended;

export async function using(home, work) {
  const brain = await Brain.open({ home });
  try {
    return await work(brain);
  } finally {
    await brain.close();
  }
}
