export type { Distribution, DryRun, Replay } from './confidence/dry-run.ts';
export {
  RUNE_TYPES,
  type RuneType,
} from './confidence/rules.ts';
export type { UpdateReport } from './confidence/update.ts';
export { compareStatements, type Verdict } from './conflicts.ts';
export { RunesError, type RunesErrorCode } from './errors.ts';
export type {
  Briefing,
  BriefingOptions,
  Cause,
  Conflict,
  Contradiction,
  HistoryEntry,
  Inscribed,
  Inscription,
  ListOptions,
  Note,
  Recalled,
  RecallOptions,
  Rune,
  Severity,
  Some,
  Status,
  Time,
} from './model.ts';
export { type HttpEmbedderOptions, httpEmbedder } from './recall/http-embedder.ts';
export type { Embedder } from './recall/vectors.ts';
export { openRunes, type Runes, type RunesOptions } from './runes.ts';
export type { ImportReport } from './transfer/import.ts';
