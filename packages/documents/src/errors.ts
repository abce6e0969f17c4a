/** A file that cannot be read. The message is one line that names the cause. */
export class DocumentError extends Error {
  override name = 'DocumentError';
}
