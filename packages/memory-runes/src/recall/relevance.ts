/** Scores runes against a query: BM25 over the index, then what a rune's thread and subject add. */

import { termsOf } from '@brain/text';
import type { Scope } from '../store/scope.ts';
import { facets, lengthOfKey, runeOfKey, stopWordsOf } from '../store/text-index.ts';

const MAX_QUERY_TERMS = 64;
/** How many runes, best by their own words, are scored in full along with their neighbours. */
const SEEDS = 40;
const LENGTH_PENALTY = 0.2;
const TYPICAL_LENGTH = 15; // content terms
/** The share of a term's score that a rune gets from a neighbour. A reply leans most on the question before it. */
const NEIGHBOUR = { twoBefore: 0.3, before: 0.4, questionBefore: 0.8, after: 0.35, twoAfter: 0.2 };
const THREAD_SHARE = 0.3;
/** For a rune whose symbol or opening label, as in "Ann: ...", is named by the query. */
const SUBJECT_BOOST = 1.6;
/** A rare term also finds the words that start as it does: "auth" finds "authentication". */
const FAMILY = { shortest: 4, letters: 5, rarerThan: 100, share: 0.5 };

export interface Match {
  relevance: number;
  matched: string[];
}

export interface Filter {
  type?: string | undefined;
  tag?: string | undefined;
  symbol?: string | undefined;
}

interface QueryTerm {
  term: string;
  weight: number;
  keys: number[];
  /** False for the longer words that merely start with the term. */
  exact: boolean;
}

interface Note {
  seq: number;
  thread: string | null;
  asks: number;
}

/** The key of `rune` in an ascending list, if it is there. */
function findKey(keys: number[], rune: number): number | undefined {
  let [low, high] = [0, keys.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (runeOfKey(keys[middle]) < rune) low = middle + 1;
    else high = middle;
  }
  return runeOfKey(keys[low]) === rune ? keys[low] : undefined;
}

/** BM25's length factor for a term that occurs once; notes are too short for repeats to tell much. */
const brevity = (key: number) => 1 / (1 - LENGTH_PENALTY + (LENGTH_PENALTY * lengthOfKey(key)) / TYPICAL_LENGTH);

export type Allowed = (rune: number) => boolean;

export function passing(scope: Scope, { type, tag, symbol }: Filter): Allowed {
  const lists = facets({ type, symbol, tags: tag ? [tag] : [] }).map((facet) => scope.index.keys('facet', facet));
  return (rune) => lists.every((keys) => findKey(keys, rune) !== undefined);
}

function lookUp(scope: Scope, field: 'word' | 'stop', words: string[]): QueryTerm[] {
  const total = scope.count();
  const weigh = (keys: number[]) => Math.log(1 + (total - keys.length + 0.5) / (keys.length + 0.5));
  const terms = [...new Set(words)];
  // Of a very long query, the longer words tend to be the rarer.
  if (terms.length > MAX_QUERY_TERMS) terms.sort((a, b) => b.length - a.length).length = MAX_QUERY_TERMS;
  return terms.flatMap((term) => {
    const keys = scope.index.keys(field, term);
    const found = [{ term, keys, weight: weigh(keys), exact: true }];
    if (term.length >= FAMILY.shortest && keys.length < FAMILY.rarerThan && !/\d/.test(term)) {
      const family = scope.index.keys(field, term.slice(0, FAMILY.letters), { prefix: true });
      const others = family.filter((key) => findKey(keys, runeOfKey(key)) === undefined);
      found.push({ term, keys: others, weight: FAMILY.share * weigh(family), exact: false });
    }
    return found.filter((entry) => entry.keys.length > 0);
  });
}

/** Stop words count only in a query that has nothing else, such as "The Who". */
function termsOfQuery(scope: Scope, query: string): QueryTerm[] {
  const [content, stop] = [termsOf(query), stopWordsOf(query)];
  const terms = lookUp(scope, 'word', content);
  const stopWords = new Set(stop);
  return terms.length === 0 && content.every((term) => stopWords.has(term)) ? lookUp(scope, 'stop', stop) : terms;
}

/** The `most` runes that score best on their own words. Ties go to the newer. */
function bestAlone(terms: QueryTerm[], most: number, allowed: Allowed): number[] {
  if (terms.length === 0) return [];
  const first = runeOfKey(Math.min(...terms.map(({ keys }) => keys[0])));
  const last = runeOfKey(Math.max(...terms.map(({ keys }) => keys[keys.length - 1])));
  const scores = new Float32Array(last - first + 1);
  for (const { keys, weight } of terms) for (const key of keys) scores[runeOfKey(key) - first] += weight * brevity(key);

  const best: number[] = [];
  const prune = () => best.sort((a, b) => scores[b] - scores[a] || b - a).splice(most);
  let threshold = 0;
  for (let i = scores.length - 1; i >= 0; i--) {
    if (scores[i] <= threshold || !allowed(first + i) || best.push(i) < 2 * most) continue;
    prune();
    threshold = scores[best[most - 1]];
  }
  prune();
  return best.map((i) => first + i);
}

const NOTES = `SELECT seq, thread, instr(text, '?') OR instr(text, '？') AS asks FROM runes JOIN texts ON rune = seq`;
const IN_THREAD = `${NOTES} WHERE scope = ? AND thread = ? AND status = 'live'`;

/** A rune with up to two neighbours on each side, in the order written. */
function surroundings(scope: Scope, note: Note): Note[] {
  if (note.thread === null) return [note];
  const side = (clause: string) =>
    scope.db.all<Note>(`${IN_THREAD} ${clause} LIMIT 2`, scope.seq, note.thread, note.seq);
  return [...side('AND seq < ? ORDER BY seq DESC').reverse(), note, ...side('AND seq > ? ORDER BY seq')];
}

/** Relevance is 1 for the best rune. */
export function matchWords(scope: Scope, query: string, limit: number, allowed: Allowed): Map<number, Match> {
  const terms = termsOfQuery(scope, query);
  const holdings = new Map<number, number[]>();
  /** What each term of the query earns in a rune's own text. */
  const held = (rune: number) => {
    let shares = holdings.get(rune);
    if (!shares) {
      shares = terms.map(({ keys, weight }) => {
        const key = findKey(keys, rune);
        return key === undefined ? 0 : weight * brevity(key);
      });
      holdings.set(rune, shares);
    }
    return shares;
  };
  const raise = (shares: number[], from: number[], factor: number) => {
    for (let i = 0; i < shares.length; i++) shares[i] = Math.max(shares[i], factor * from[i]);
  };

  // A term counts once for a rune: in full from its own text, or else in part from a neighbour's.
  const candidates = new Map<number, { note: Note; shares: number[] }>();
  const threads = new Map<string | null, number[]>();
  for (const seq of bestAlone(terms, Math.max(SEEDS, 2 * limit), allowed)) {
    const [seed] = scope.db.all<Note>(`${NOTES} WHERE seq = ?`, seq);
    const window = surroundings(scope, seed);
    window.forEach((note, i) => {
      const candidate = candidates.get(note.seq) ?? { note, shares: [...held(note.seq)] };
      candidates.set(note.seq, candidate);
      const from = (offset: number, factor: number) =>
        window[i + offset] && raise(candidate.shares, held(window[i + offset].seq), factor);
      from(-2, NEIGHBOUR.twoBefore);
      from(-1, window[i - 1]?.asks ? NEIGHBOUR.questionBefore : NEIGHBOUR.before);
      from(1, NEIGHBOUR.after);
      from(2, NEIGHBOUR.twoAfter);
    });
    if (seed.thread === null) continue;
    const shares = threads.get(seed.thread) ?? terms.map(() => 0);
    threads.set(seed.thread, shares);
    raise(shares, held(seq), 1);
  }

  const sum = (shares: number[]) => shares.reduce((total, share) => total + share, 0);
  const subjects = terms.filter(({ exact }) => exact).map(({ term }) => scope.index.keys('about', term));
  const matches = new Map<number, Match>();
  let top = 0;
  for (const [seq, { note, shares }] of candidates) {
    if (!allowed(seq)) continue;
    let relevance = sum(shares) + THREAD_SHARE * sum(threads.get(note.thread) ?? shares);
    if (subjects.some((keys) => findKey(keys, seq) !== undefined)) relevance *= SUBJECT_BOOST;
    top = Math.max(top, relevance);
    const own = held(seq);
    matches.set(seq, {
      relevance,
      matched: terms.filter(({ exact }, i) => exact && own[i] > 0).map(({ term }) => term),
    });
  }
  for (const match of matches.values()) match.relevance /= top;
  return matches;
}
