import { type ChildProcess, fork } from 'node:child_process';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** The build puts every chunk, these entries and the pages' folders side by side. */
export const ENTRIES = {
  'brain-thread': 'server/brain-thread.ts',
  'parse-thread': 'server/parse-thread.ts',
  'watch-thread': 'server/watch-thread.ts',
  'doctor-process': 'cli/commands/doctor-process.ts',
};
type Entry = keyof typeof ENTRIES;

const isSource = import.meta.url.endsWith('.ts');
const urlOf = (entry: Entry) => new URL(isSource ? ENTRIES[entry] : `${entry}.js`, import.meta.url);
/** A built entry takes none of the process's flags, since some, such as --input-type, would stop it loading. */
const flags = isSource ? {} : { execArgv: [] };

export const startThread = (entry: Entry, options: WorkerOptions) => new Worker(urlOf(entry), { ...options, ...flags });

export const startProcess = (entry: Entry): ChildProcess =>
  fork(urlOf(entry), { ...flags, stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });

export const pageFolder = (name: 'dashboard' | 'donate') =>
  new URL(`${isSource ? '../dist' : '.'}/${name}/`, import.meta.url);
