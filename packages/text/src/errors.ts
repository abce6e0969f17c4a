/** Bad input. The message is one line that names the cause. */
export class TextError extends Error {
  override name = 'TextError';
}
