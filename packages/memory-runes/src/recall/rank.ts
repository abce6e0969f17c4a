import { DAY } from '../confidence/rules.ts';
import { MAX_TIME, type Recalled } from '../model.ts';
import { isOlder, type Row, type Scope } from '../store/scope.ts';
import type { Allowed } from '../store/sketches.ts';
import { type Match, WEAK } from './relevance.ts';

const CONFIDENCE_WEIGHT = 0.12;
const STALE = { after: 30 * DAY, under: 0.9, factor: 0.85 };
const ASH_HALF_LIFE = 45 * DAY;
const LIFT_MARGIN = 0.001;
const STANDING = `severity = 'high' AND at <= :asOf AND (closedAt IS NULL OR closedAt > :asOf)`;
const RIVALS = `
  SELECT seq AS rival, EXISTS (SELECT 1 FROM observations WHERE rune = runes.seq AND ${STANDING}) AS contradicted
  FROM runes WHERE seq IN (SELECT rival FROM observations WHERE rune = :seq AND ${STANDING})
  ORDER BY statedAt DESC, seq DESC`;
const THEN = `
  SELECT confidence, EXISTS (SELECT 1 FROM observations WHERE rune = :seq AND ${STANDING}) AS contradicted
  FROM history WHERE rune = :seq AND at <= :asOf ORDER BY seq DESC LIMIT 1`;

export interface Ranked extends Pick<Recalled, 'score' | 'weak' | 'explanation'> {
  row: Row;
}

/** With `asOf`, the rune has the confidence and the flag that it had then. */
function score(scope: Scope, seq: number, { relevance, matched }: Match, asOf: number): Ranked {
  const row = scope.at(seq);
  const then = asOf < MAX_TIME && scope.db.get<{ confidence: number; contradicted: number }>(THEN, { seq, asOf });
  if (then) Object.assign(row, { confidence: then.confidence, contradicted: then.contradicted === 1 });
  const now = Math.min(scope.now, asOf);
  const recalledAt = scope.db.value<number | undefined>(
    'SELECT at FROM recalls WHERE rune = ? ORDER BY n DESC LIMIT 1',
    seq,
  );
  const idle = now - Math.max(row.statedAt, recalledAt ?? -Infinity);
  const staleness = row.confidence < STALE.under && idle >= STALE.after ? STALE.factor : 1;
  const decay = row.type === 'ash' ? 0.5 ** (Math.max(0, now - row.statedAt) / ASH_HALF_LIFE) : 1;
  const confidence = CONFIDENCE_WEIGHT * row.confidence;
  const explanation = { relevance, confidence, staleness, decay, lift: 0, outranks: null, matched };
  return { row, score: (relevance + confidence) * staleness * decay, weak: relevance < WEAK, explanation };
}

export const byScore = (a: Ranked, b: Ranked): number =>
  b.score - a.score || b.row.statedAt - a.row.statedAt || b.row.seq - a.row.seq;

/** The best `limit` matches. Whatever contradicts one of them is ranked above it, whether or not it matched. */
export function rank(
  scope: Scope,
  matches: Map<number, Match>,
  limit: number,
  allowed: Allowed,
  asOf = MAX_TIME,
): Ranked[] {
  const ranked = new Map<number, Ranked>();
  const best: Ranked[] = [];
  for (const [seq, match] of [...matches].sort(([, a], [, b]) => b.relevance - a.relevance)) {
    if (best.length === limit && match.relevance + CONFIDENCE_WEIGHT < best[limit - 1].score) break;
    const scored = score(scope, seq, match, asOf);
    ranked.set(seq, scored);
    best.splice(best.findLastIndex((other) => byScore(other, scored) < 0) + 1, 0, scored);
    best.splice(limit);
  }

  // A conflict points from the older rune to the newer, so going oldest first settles a whole chain in one pass.
  const waiting = new Set(best.filter(({ row }) => row.contradicted));
  const settled = new Set<Ranked>();
  while (waiting.size > 0) {
    const struck = [...waiting].reduce((a, b) => (isOlder(a.row, b.row) ? a : b));
    waiting.delete(struck);
    settled.add(struck);
    const rivals = scope.db.all<{ rival: number; contradicted: number }>(RIVALS, { seq: struck.row.seq, asOf });
    for (const [i, { rival, contradicted }] of rivals.filter((entry) => allowed(entry.rival)).entries()) {
      // Of a value that changed many times, the steps in between are not worth bringing in.
      if (i > 0 && contradicted && !ranked.has(rival)) continue;
      const winner =
        ranked.get(rival) ?? score(scope, rival, matches.get(rival) ?? { relevance: 0, matched: [] }, asOf);
      ranked.set(rival, winner);
      if (winner.row.contradicted && !settled.has(winner)) waiting.add(winner);
      winner.weak &&= struck.weak;
      if (winner.score > struck.score) continue;
      winner.explanation.lift += struck.score + LIFT_MARGIN - winner.score;
      winner.explanation.outranks = struck.row.id;
      winner.score = struck.score + LIFT_MARGIN;
    }
  }
  return [...ranked.values()].sort(byScore).slice(0, limit);
}
