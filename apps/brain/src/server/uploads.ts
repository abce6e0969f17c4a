import { once } from 'node:events';
import type { PackedDocument } from '../core/packed.ts';
import { BrainError, codeOf, messageOf } from '../errors.ts';
import { startThread } from './places.ts';

const PARSE_SECONDS = 300;
const PARSE_MEGABYTES = 2048;

async function parseInThread(bytes: Uint8Array, name: string, stopping: AbortSignal): Promise<PackedDocument> {
  const worker = startThread('parse-thread', {
    workerData: { bytes, name },
    resourceLimits: { maxOldGenerationSizeMb: PARSE_MEGABYTES },
  });
  try {
    const signal = AbortSignal.any([stopping, AbortSignal.timeout(1000 * PARSE_SECONDS)]);
    return (await once(worker, 'message', { signal }))[0];
  } catch (error) {
    if (stopping.aborted) throw new BrainError('unavailable', 'the server is stopping');
    if (!['ABORT_ERR', 'ERR_WORKER_OUT_OF_MEMORY'].includes(codeOf(error))) {
      throw new BrainError('invalid', `cannot read ${name}: ${messageOf(error)}`);
    }
    throw new BrainError('too-large', `cannot read ${name} within ${PARSE_SECONDS} s and ${PARSE_MEGABYTES} MB`);
  } finally {
    await worker.on('error', () => {}).terminate();
  }
}

/** Returns a function that parses uploads, one at a time. */
export function uploadParser(stopping: AbortSignal): (bytes: Uint8Array, name: string) => Promise<PackedDocument> {
  let queue: Promise<unknown> = Promise.resolve();
  return (bytes, name) => {
    const parsed = queue.then(() => parseInThread(bytes, name, stopping));
    queue = parsed.then(
      () => {},
      () => {},
    );
    return parsed;
  };
}
