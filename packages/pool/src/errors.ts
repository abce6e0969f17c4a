/** Something that came over the wire breaks the protocol. The message says how. */
export class ProtocolError extends Error {
  override name = 'ProtocolError';
}

/** The server cannot be reached or refuses the credential, or the host has turned this donor away. */
export class PoolError extends Error {
  override name = 'PoolError';
}

/** A shard is gone. The engine starts again from its checkpoint, so no caller sees this. */
export class ShardLost extends Error {
  override name = 'ShardLost';
}

export function insist(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new ProtocolError(otherwise);
}

const MAX_REASON_LENGTH = 300;

/** A reason that is fit to send and to show, whoever wrote it. */
export function reasonOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.slice(0, MAX_REASON_LENGTH).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, ' ');
}
