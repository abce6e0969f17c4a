export * from './api.ts';
export { Brain, type BrainOptions, type Question, type ReadOptions, type ReadReport } from './brain.ts';
export { BrainError, type BrainErrorCode } from './errors.ts';
export { type ImportOptions, importBrain } from './home/archive.ts';
export { type BrainServer, type ServeOptions, serve } from './server/serve.ts';
