export { compareStatements, type Verdict } from './compare.ts';
export {
  ALPHA,
  exponential,
  flat,
  RUNE_TYPES,
  type Rule,
  type RuneType,
  type Signal,
  saturating,
} from './confidence.ts';
export type { Distribution, DryRun, Replay } from './dry-run.ts';
export { RunesError, type RunesErrorCode } from './errors.ts';
export type {
  Cause,
  Conflict,
  Contradiction,
  HistoryEntry,
  Inscribed,
  Inscription,
  ListOptions,
  Recalled,
  RecallOptions,
  Rune,
  Severity,
  Status,
} from './model.ts';
export { openRunes, type Runes, type RunesOptions } from './runes.ts';
export type { ImportReport } from './transfer.ts';
export type { UpdateReport } from './update.ts';
export type { Embedder } from './vectors.ts';
