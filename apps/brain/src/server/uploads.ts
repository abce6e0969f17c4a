import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { BrainError, codeOf, messageOf } from '../errors.ts';
import { startThread } from '../places.ts';
import type { PackedDocument } from '../store/packed.ts';
import type { Parsed } from './parse-thread.ts';

const PARSE_SECONDS = 300;
export const PARSE_MEGABYTES = 2048;
/** Starting the thread takes longer than parsing most files, so it waits this long for the next one. */
const IDLE_MS = 5000;

/** Parses uploads in a thread of their own, one at a time. */
export class UploadParser {
  private worker: Worker | undefined;
  private timer: NodeJS.Timeout | undefined;
  private parsing: AbortController | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly stopping: AbortSignal) {
    stopping.addEventListener('abort', () => this.endThread());
  }

  readonly parse = (bytes: Uint8Array, name: string): Promise<PackedDocument> => {
    const parsed = this.queue.then(() => this.parseInThread(bytes, name));
    this.queue = parsed.catch(() => {}).then(() => {});
    return parsed;
  };

  private async parseInThread(bytes: Uint8Array, name: string): Promise<PackedDocument> {
    let parsed: Parsed;
    try {
      this.stopping.throwIfAborted();
      const worker = this.worker ?? this.startThread();
      this.parsing = new AbortController();
      this.endThreadIn(1000 * PARSE_SECONDS);
      worker.postMessage({ bytes, name });
      [parsed] = await once(worker, 'message', { signal: this.parsing.signal });
      this.endThreadIn(IDLE_MS);
    } catch (error) {
      if (this.stopping.aborted) throw new BrainError('unavailable', 'the server is stopping');
      if (['ABORT_ERR', 'ERR_WORKER_OUT_OF_MEMORY'].includes(codeOf(error))) {
        throw new BrainError('too-large', `cannot read ${name} within ${PARSE_SECONDS} s and ${PARSE_MEGABYTES} MB`);
      }
      parsed = { cause: messageOf(error) };
    }
    if ('cause' in parsed) throw new BrainError('invalid', `cannot read ${name}: ${parsed.cause}`);
    return parsed;
  }

  private startThread(): Worker {
    const worker = startThread('parse-thread', { resourceLimits: { maxOldGenerationSizeMb: PARSE_MEGABYTES } });
    this.worker = worker.on('error', () => {
      if (this.worker === worker) this.worker = undefined;
    });
    return worker;
  }

  private endThreadIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.endThread(), ms).unref();
  }

  private endThread(): void {
    this.parsing?.abort();
    this.worker?.terminate();
    this.worker = undefined;
  }
}
