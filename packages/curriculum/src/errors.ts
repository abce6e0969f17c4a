/** Bad input to the curriculum. The message is one line that names the cause. */
export class CurriculumError extends Error {
  override readonly name = 'CurriculumError';
}
