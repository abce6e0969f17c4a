/** Bad input or damaged state. The message is one line that names the cause. */
export class LanguageError extends Error {
  override name = 'LanguageError';
}
