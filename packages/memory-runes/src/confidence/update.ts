import { OPEN_AND_HIGH, type Scope } from '../store/scope.ts';
import {
  advance,
  DAY,
  FREEZING_POINT,
  pairUp,
  RECALL_WINDOW,
  RECALLS_TO_RISE,
  ruleFor,
  type Standing,
} from './rules.ts';

/** How many changes of each kind an update made. */
export interface UpdateReport {
  rise: number;
  fall: number;
  frozen: number;
}

interface Candidate extends Standing {
  seq: number;
  spentRecalls: number;
  recalls: number;
  acted: number;
  lastRecall: number;
}

interface Observed {
  seq: number;
  rune: number;
  source: string | null;
  spent: number;
}

export const isDue = (scope: Scope): boolean => Math.abs(scope.now - scope.updatedAt) >= DAY;

export function update(scope: Scope): UpdateReport {
  const { db, now, policy } = scope;
  const rule = ruleFor(policy.beta ?? undefined);
  const against = new Map<number, Observed[]>();
  for (const observed of db.all<Observed>(
    `SELECT o.seq, rune, source, spent FROM observations o CROSS JOIN runes ON runes.seq = rune
     WHERE scope = ? AND ${OPEN_AND_HIGH} ORDER BY o.seq`,
    scope.seq,
  )) {
    const list = against.get(observed.rune) ?? [];
    against.set(observed.rune, list);
    if (!observed.spent) list.push(observed);
  }

  const candidates = db.all<Candidate>(
    `SELECT seq, type, confidence, createdAt, roseAt, highSince, spentRecalls, count(n) AS recalls,
            total(actedAt IS NOT NULL AND NOT (? AND success IS 0)) AS acted, max(n) AS lastRecall
     FROM runes LEFT JOIN recalls ON rune = seq AND n > spentRecalls AND at > ?
     WHERE scope = ? AND status = 'live' AND NOT frozen GROUP BY seq
     HAVING count(n) >= ${RECALLS_TO_RISE} OR confidence >= ${FREEZING_POINT}
         OR seq IN (SELECT rune FROM observations WHERE ${OPEN_AND_HIGH} AND NOT spent)`,
    ...[Number(policy.outcomes), now - RECALL_WINDOW, scope.seq],
  );

  const report: UpdateReport = { rise: 0, fall: 0, frozen: 0 };
  for (const rune of candidates) {
    rune.frozen = false;
    const { seq, recalls, acted } = rune;
    const pairs = pairUp(against.get(seq) ?? []);
    const steps = advance(rune, { recalls, acted, falls: pairs.length, contradicted: against.has(seq) }, rule, now);
    for (const { cause, confidence } of steps) {
      let detail: string | null = null;
      if (cause === 'rise') {
        rune.spentRecalls = rune.lastRecall;
        detail = `${acted} of ${recalls} recalls acted on`;
      } else if (cause === 'fall') {
        const [[first, second]] = pairs.splice(0, 1);
        db.run('UPDATE observations SET spent = 1 WHERE seq IN (?, ?)', first.seq, second.seq);
        detail = `contradicted by ${[first, second].map(({ source }) => source ?? 'an unnamed source').join(' and ')}`;
      }
      scope.log({ seq, confidence }, cause, detail);
      report[cause]++;
    }
    if (steps.length > 0) scope.saveStanding(rune);
  }
  db.run('UPDATE scopes SET updatedAt = ? WHERE seq = ?', now, scope.seq);
  return report;
}
