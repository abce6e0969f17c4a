export * from './documents/index.ts';
export { LanguageError } from './errors.ts';
export { Language, type LanguageOptions } from './language.ts';
export * from './types.ts';
