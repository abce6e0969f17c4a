export type { ChatOptions, Conversation } from './chat/conversation.ts';
export type { TellOptions } from './chat/facts.ts';
export * from './cortex/public.ts';
export { LanguageError } from './errors.ts';
export {
  Language,
  type LanguageOptions,
  MAX_CHOICES,
  MAX_TURN_LENGTH,
  PROJECTIONS,
  type Projection,
  type Versions,
} from './language.ts';
export * from './types.ts';
