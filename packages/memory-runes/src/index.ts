export type { Distribution, DryRun, Replay } from './confidence/dry-run.ts';
export {
  RUNE_TYPES,
  type RuneType,
} from './confidence/rules.ts';
export type { UpdateReport } from './confidence/update.ts';
export { compareStatements, type Verdict } from './conflicts.ts';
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
export type { Embedder } from './recall/vectors.ts';
export { openRunes, type Runes, type RunesOptions } from './runes.ts';
export type { ImportReport } from './transfer/import.ts';
