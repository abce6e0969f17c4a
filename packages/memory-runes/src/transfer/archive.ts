/** A rune with all its logs, as the export writes it and the dry run replays it. */
import { z } from 'zod';
import * as model from '../model.ts';
import type { Scope } from '../store/scope.ts';

export const HEADER = { format: 'brain-runes', version: 1 } as const;

const time = z.int().min(-model.MAX_TIME).max(model.MAX_TIME);
const label = model.label.nullable();

export const archivedRune = z.strictObject({
  id: model.label,
  text: model.text,
  type: model.runeType,
  confidence: model.confidence,
  symbol: label,
  tags: model.tags,
  source: label,
  thread: label,
  status: z.enum(model.STATUSES),
  supersededBy: label,
  createdAt: time,
  statedAt: time,
  roseAt: time.nullable(),
  highSince: time.nullable(),
  frozen: z.boolean(),
  spentRecalls: z.int().min(0),
  history: z.array(
    z.strictObject({
      at: time,
      cause: z.enum(model.CAUSES),
      confidence: model.confidence,
      detail: z.string().nullable(),
    }),
  ),
  recalls: z.array(
    z.strictObject({ at: time, actedAt: time.nullable(), task: label, success: z.boolean().nullable() }),
  ),
  conflicts: z.array(
    z.strictObject({
      at: time,
      by: label,
      severity: model.severity,
      source: label,
      reason: label,
      spent: z.boolean(),
      closedAt: time.nullable(),
    }),
  ),
});

export type ArchivedRune = z.output<typeof archivedRune>;
type Stored<Entry, Flag extends keyof Entry> = Omit<Entry, Flag> & Record<Flag, number | null>;

export const historyOf = (scope: Scope, rune: number) =>
  scope.db.all<model.HistoryEntry>(
    'SELECT at, cause, confidence, detail FROM history WHERE rune = ? ORDER BY seq',
    rune,
  );

/** Every rune of the scope, in the order written. */
export function* archive(scope: Scope): Generator<ArchivedRune> {
  for (const { seq, contradicted, ...fields } of scope.eachRow('ORDER BY seq')) {
    const recalls = scope.db.all<Stored<ArchivedRune['recalls'][number], 'success'>>(
      'SELECT at, actedAt, task, success FROM recalls WHERE rune = ? ORDER BY n',
      seq,
    );
    const conflicts = scope.db.all<Stored<ArchivedRune['conflicts'][number], 'spent'>>(
      `SELECT at, id AS "by", severity, source, reason, spent, closedAt
       FROM observations o LEFT JOIN runes ON runes.seq = rival WHERE rune = ? ORDER BY o.seq`,
      seq,
    );
    yield {
      ...fields,
      history: historyOf(scope, seq),
      recalls: recalls.map((recall) => ({ ...recall, success: recall.success === null ? null : recall.success === 1 })),
      conflicts: conflicts.map((conflict) => ({ ...conflict, spent: conflict.spent === 1 })),
    };
  }
}

export function exportScope(scope: Scope, write: (line: string) => void): void {
  write(`${JSON.stringify({ ...HEADER, runes: scope.count('all') })}\n`);
  for (const rune of archive(scope)) write(`${JSON.stringify(rune)}\n`);
}
