import type { Block, Place } from './blocks.ts';

/** A file that cannot be read. The message is one line that names the cause. */
export class DocumentError extends Error {
  override name = 'DocumentError';
}

/** A file that was read whole, and has no text. */
export class NoTextError extends DocumentError {}

/** Stands in for a part that could not be read. Any error but a `DocumentError` is a fault, and is thrown on. */
export function unread(part: string, cause: unknown, place: Place = {}): Block {
  if (typeof cause !== 'string' && !(cause instanceof DocumentError)) throw cause;
  return {
    type: 'unread',
    text: `${part} was not read: ${typeof cause === 'string' ? cause : cause.message}`,
    ...place,
  };
}
