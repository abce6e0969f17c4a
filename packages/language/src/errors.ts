/** Bad input or damaged state. The message is one line that names the cause. */
export class LanguageError extends Error {
  override name = 'LanguageError';
}

/** The longest question with its choices, told fact or turn of chat, in characters. */
export const MAX_TURN_LENGTH = 10_000;

export function checkText(name: string, text: string): string {
  if (typeof text !== 'string')
    throw new LanguageError(`${name}: expected text, got ${text === null ? text : typeof text}`);
  if (text.length <= MAX_TURN_LENGTH) return text;
  throw new LanguageError(`${name}: expected at most ${MAX_TURN_LENGTH} characters, got ${text.length}`);
}

export function checkSaid(name: string, text: string): string {
  if (checkText(name, text).trim() === '') throw new LanguageError(`${name}: it is empty`);
  return text;
}
