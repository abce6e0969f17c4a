export type BrainErrorCode = 'invalid' | 'not-found' | 'too-large' | 'storage' | 'damaged' | 'newer' | 'unavailable';

/** The message is one line that names the cause. */
export class BrainError extends Error {
  override name = 'BrainError';

  constructor(
    readonly code: BrainErrorCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown) => String((error as { code?: unknown } | null)?.code ?? '');

/** The libraries refuse bad input with errors of their own. Any other error is a fault, and stays as it is. */
export function asBrainError(error: unknown): unknown {
  const refusal =
    error instanceof Error && /^(Language|Document|Text|Input|Runes|Mind|Endocrine|Curriculum)Error$/.test(error.name);
  if (!refusal) return error;
  return new BrainError(codeOf(error) === 'storage' ? 'storage' : 'invalid', error.message, { cause: error });
}
