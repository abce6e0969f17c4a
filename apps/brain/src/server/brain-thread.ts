/** The thread in which a server's brain lives, so that no work of the brain's delays a request for its state. */
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { answerCalls } from '../brain/link/calls.ts';
import { Owner, takeOver } from '../brain/link/owner.ts';
import { channelOfPort } from '../brain/link/port.ts';
import type { WakeOptions } from '../simulation/lazy-simulation.ts';

export interface BrainThreadData extends WakeOptions {
  home: string;
  url: string;
  port: MessagePort;
  /** For the thread that watches folders. */
  watcher: MessagePort;
}

const { home, url, port, watcher, ...options }: BrainThreadData = workerData;

const log = (line: string) => parentPort?.postMessage(line);
const onProblem = (problem: string) => log(`brain: warning: ${problem}`);

const started = (async () => {
  const owner = await Owner.of(await takeOver(home), { ...options, log, onProblem });
  owner.servedAt = url;
  owner.admit(channelOfPort(watcher));
  return owner;
})();
// The server learns of a failure from its first call.
started.catch(() => {});

answerCalls(
  channelOfPort(port),
  async (method, args) => (method === 'close' ? (await started).close() : (await started).invoke(method, args)),
  () => {},
);
