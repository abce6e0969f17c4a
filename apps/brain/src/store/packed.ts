import { createHash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import type { Block, Document } from '@brain/language';

const BLOCKS_PER_CHUNK = 1000;

/** A document whose blocks cross to the owner as bytes, so that it can unpack them a slice at a time. */
export interface PackedDocument extends Omit<Document, 'blocks'> {
  chunks: Uint8Array[];
}

export function pack({ blocks, ...document }: Document): PackedDocument {
  const all = [...blocks];
  const chunks: Uint8Array[] = [];
  for (let i = 0; i < all.length; i += BLOCKS_PER_CHUNK) chunks.push(serialize(all.slice(i, i + BLOCKS_PER_CHUNK)));
  return { ...document, chunks };
}

export function unpack({ chunks, ...document }: PackedDocument): Document {
  const blocks: Iterable<Block> = {
    *[Symbol.iterator]() {
      for (const chunk of chunks) yield* deserialize(chunk);
    },
  };
  return { ...document, blocks };
}

export const sizeOf = ({ chunks }: PackedDocument) => chunks.reduce((sum, { length }) => sum + length, 0);

/** An id for text that has no path, from its bytes or its name. */
export function idOf(origin: 'upload' | 'stdin' | 'text', content: Uint8Array | string): string {
  return `${origin}:${createHash('sha256').update(content).digest('hex').slice(0, 16)}`;
}
