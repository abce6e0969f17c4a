import type { z } from 'zod';

export type RunesErrorCode = 'invalid-input' | 'not-found' | 'not-live' | 'foreign-file' | 'newer-version' | 'storage';

/** A fault that the caller can mend. Nothing was written, unless the message says so. */
export class RunesError extends Error {
  override readonly name = 'RunesError';
  constructor(
    readonly code: RunesErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const invalid = (message: string) => new RunesError('invalid-input', message);

/** Validates `value`, naming the first field at fault after `what`. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw invalid([what, path.join('.'), message].filter(Boolean).join(': '));
}
