import { Worker, type WorkerOptions } from 'node:worker_threads';

/** The build puts every chunk, both threads' entries and the page's folder side by side. */
const isSource = import.meta.url.endsWith('.ts');

/** A built thread takes none of the process's flags, since some, such as --input-type, would stop it loading. */
export function startThread(name: 'brain-thread' | 'parse-thread', options: WorkerOptions): Worker {
  const entry = new URL(`./${name}.${isSource ? 'ts' : 'js'}`, import.meta.url);
  return new Worker(entry, isSource ? options : { ...options, execArgv: [] });
}

export const pageFolder = (name: 'dashboard' | 'donate') =>
  new URL(`${isSource ? '../../dist' : '.'}/${name}/`, import.meta.url);
