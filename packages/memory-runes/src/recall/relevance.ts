/** How well a rune answers a query, on one scale for every query. */
import { reader } from '@brain/text/learning';
import { dot, sigmoid } from '@brain/text/maths';
import learned from '../../weights/relevance.json';
import type { Scope } from '../store/scope.ts';
import { type Candidate, candidatesFor, type Field } from './candidates.ts';
import { kindOf, SIGNALS } from './signals.ts';

/** A rune with every term of the query has at least this relevance, and no other has more. */
const WHOLE = 0.8;
/** Log odds are spread over the scale, so that confidence decides only between runes that match about as well. */
const SPREAD = { middle: -1, width: 3 };
/** A rune with no term of the query is left out under the first relevance, and any is weak under the second. */
const LEAST = 0.15;
export const WEAK = 0.4;

const signalsOf = reader(SIGNALS);
const inOrder = (named: Record<string, number>) => Object.keys(SIGNALS).map((name) => named[name] ?? 0);
const weights = { note: inOrder(learned.note), turn: inOrder(learned.turn) };

export interface Match {
  relevance: number;
  matched: string[];
}

function matchOf(candidate: Candidate): Match {
  const { matched, isWhole, own } = candidate;
  const likely = sigmoid((dot(weights[kindOf(candidate)], signalsOf(candidate)) - SPREAD.middle) / SPREAD.width);
  if (!isWhole) return { matched, relevance: WHOLE * likely };
  return { matched, relevance: WHOLE + (1 - WHOLE) * (own.length <= matched.length ? 1 : likely) };
}

export function matchText(scope: Scope, query: string, field: Field): Map<number, Match> {
  const matches = candidatesFor(scope, query, field).map((each) => [each.seq, matchOf(each)] as const);
  return new Map(matches.filter(([, { matched, relevance }]) => matched.length > 0 || relevance >= LEAST));
}
