import type { z } from 'zod';
import { detectConflicts } from '../confidence/evidence.ts';
import { FREEZING_POINT, INITIAL } from '../confidence/rules.ts';
import { check } from '../errors.ts';
import { type Inscribed, type inscription, tags as tagList } from '../model.ts';
import type { Row, Scope } from './scope.ts';
import { digest } from './text-index.ts';

type Input = z.output<typeof inscription>;

/** Stores a new rune, which the caller then publishes. */
export function create(scope: Scope, input: Input): number {
  const { now } = scope;
  const confidence = input.confidence ?? INITIAL;
  const seq = scope.insert({
    id: digest(JSON.stringify([scope.name, scope.nextSeq(), now, input.text])),
    text: input.text,
    type: input.type ?? 'insight',
    confidence,
    symbol: input.symbol ?? null,
    tags: [...new Set(input.tags)],
    source: input.source ?? null,
    thread: input.thread ?? null,
    status: 'live',
    supersededBy: null,
    createdAt: now,
    statedAt: now,
    roseAt: null,
    highSince: confidence >= FREEZING_POINT ? now : null,
    frozen: false,
    spentRecalls: 0,
  });
  scope.log({ seq, confidence }, 'inscribed');
  return seq;
}

/** A restated rune gains the tags that it lacks, and a symbol if it has none. */
function restate(scope: Scope, row: Row, input: Input): number {
  scope.restate(row, scope.now, input.source ?? null);
  const tags = check(tagList, [...new Set([...row.tags, ...(input.tags ?? [])])], 'inscribe: tags');
  const symbol = row.symbol ?? input.symbol ?? null;
  if (tags.length > row.tags.length || symbol !== row.symbol) {
    scope.db.run('UPDATE texts SET tags = ?, symbol = ? WHERE rune = ?', JSON.stringify(tags), symbol, row.seq);
    scope.index.remove(row.seq);
    scope.index.stage(row.seq, { ...row, tags, symbol });
  }
  return row.seq;
}

/** Only the runes numbered under `before` are looked at for conflicts. */
export function inscribe(scope: Scope, given: Input, before = Infinity): Inscribed {
  const replaced = given.supersedes === undefined ? undefined : scope.requireLive(given.supersedes);
  // A correction keeps the place and the labels of what it corrects, unless it brings its own.
  const input: Input = {
    ...given,
    type: given.type ?? replaced?.type,
    tags: given.tags ?? replaced?.tags,
    symbol: given.symbol === undefined ? replaced?.symbol : given.symbol,
    thread: given.thread === undefined ? replaced?.thread : given.thread,
  };

  const twin = scope.byText(input.text, input.thread ?? null);
  const seq = twin ? restate(scope, twin, input) : create(scope, input);
  scope.index.publish();
  const row = scope.at(seq);
  if (replaced && replaced.seq !== seq) scope.retire(replaced, 'superseded', row.id, `by ${row.id}`);
  const conflicts = detectConflicts(scope, row, input.source ?? null, before);
  return { ...scope.present(row), merged: twin !== undefined, conflicts };
}
