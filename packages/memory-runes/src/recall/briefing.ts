/** What an agent should know as it starts work, in a bounded size. */
import { openConflicts } from '../confidence/evidence.ts';
import type { Briefing, Rune, Some } from '../model.ts';
import { OPEN_AND_HIGH, type Scope } from '../store/scope.ts';

const STANDING = `AND status = 'live' AND seq NOT IN (SELECT rune FROM observations WHERE ${OPEN_AND_HIGH})`;
const REPLACES = `(seq IN (SELECT rival FROM observations WHERE ${OPEN_AND_HIGH} AND rival IS NOT NULL)
  OR EXISTS (SELECT 1 FROM runes old WHERE old.scope = runes.scope AND old.supersededBy = runes.id))`;
const BY_TRUST = 'confidence DESC, (SELECT count(actedAt) FROM recalls WHERE rune = runes.seq) DESC, seq DESC';

export function brief(scope: Scope, personal: Scope | undefined, since: number, limit: number): Briefing {
  const some = (of: Scope, test: string, order: string, ...values: (string | number)[]): Some<Rune> => ({
    total: of.db.value(`SELECT count(*) FROM runes WHERE scope = ? ${STANDING} AND ${test}`, of.seq, ...values),
    items: of.rows(`${STANDING} AND ${test} ORDER BY ${order} LIMIT ?`, ...values, limit).map((row) => of.present(row)),
  });
  const added = some(scope, `createdAt >= ? AND NOT ${REPLACES}`, 'seq DESC', since);
  const changed = some(scope, `statedAt >= ? AND ${REPLACES}`, 'statedAt DESC, seq DESC', since);
  const shown = [...added.items, ...changed.items].map(({ id }) => id);
  const conflicts = openConflicts(scope).filter(({ by, severity }) => severity === 'high' && !shown.includes(by ?? ''));
  return {
    since,
    added,
    changed,
    conflicts: { total: conflicts.length, items: conflicts.slice(0, limit) },
    trusted: some(scope, 'id NOT IN (SELECT value FROM json_each(?))', BY_TRUST, JSON.stringify(shown)),
    personal: personal ? some(personal, 'TRUE', BY_TRUST) : { total: 0, items: [] },
  };
}
