/** Parses uploads. A parser cannot be sliced, and a file made to exhaust it takes only this thread down. */
import { parentPort } from 'node:worker_threads';
import { parseDocument } from '@brain/documents';
import { messageOf } from '../errors.ts';
import { type PackedDocument, pack } from '../store/packed.ts';

export type Parsed = PackedDocument | { cause: string };

parentPort?.on('message', async ({ bytes, name }: { bytes: Uint8Array; name: string }) => {
  const parsed: Parsed = await parseDocument(bytes, { name }).then(
    (blocks) => pack({ source: name, blocks }),
    (error) => ({ cause: messageOf(error) }),
  );
  parentPort?.postMessage(parsed);
});
