export * from './api.ts';
export { Brain, type BrainOptions, type SearchOptions } from './brain/brain.ts';
export type { ReadOptions, ReadReport } from './brain/folders.ts';
export { type ImportOptions, importBrain } from './brain/import.ts';
export { BrainError, type BrainErrorCode } from './errors.ts';
export { type BrainServer, type ServeOptions, serve } from './server/serve.ts';
