/** Parses one upload. A parser cannot be sliced, and a file made to exhaust it takes only this thread down. */
import { parentPort, workerData } from 'node:worker_threads';
import { parseDocument } from '@brain/language/node';
import { idOf, pack } from '../core/packed.ts';

const { bytes, name }: { bytes: Uint8Array; name: string } = workerData;

parseDocument(bytes, { name }).then((blocks) => {
  parentPort?.postMessage(pack({ source: idOf('upload', bytes), title: name, blocks }));
});
