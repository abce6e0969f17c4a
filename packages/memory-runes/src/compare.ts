/** Decides whether two statements can both hold. It errs towards yes, since a wrong flag demotes a true rune. */
import { type Claim, claimsOf, isPreposition, namesAttribute, type Word } from './claims.ts';
import * as english from './lexicon.ts';
import type { Severity } from './model.ts';

export interface Verdict {
  severity: Severity | 'none';
  reason: string;
}

const terms = (words: Word[]) => words.map(({ term }) => term);
const gist = ({ subject, verb, value }: Claim) => [...terms(subject), verb, ...terms(value)].filter(Boolean);
const topic = ({ subject, verb }: Claim) => [...terms(subject), verb].join(' ');
const isNumber = ({ term }: Word) => /^[$€£v-]?\d/.test(term);

/** Claims that can conflict share one of these. */
export const keysOf = (claims: Claim[]): string[] => [
  ...new Set(claims.flatMap((claim) => [topic(claim).trim(), gist(claim).join(' ')])),
];

/** A denial covers every narrower statement: "no coffee" denies "coffee at night", and not the other way round. */
function denies(denial: Claim, statement: Claim): boolean {
  const [denied, stated] = [gist(denial), gist(statement)];
  if (!denied.every((term, i) => term === stated[i])) return false;
  if (denied.length === stated.length) return true;
  const narrowing = statement.value.at(denied.length - stated.length);
  return denial.value.length > 0 && !denial.past && isPreposition(narrowing) && narrowing?.lower !== 'of';
}

/** Splits two values into the words they share at each end and the parts that differ. */
function align(a: Word[], b: Word[]) {
  const shortest = Math.min(a.length, b.length);
  let head = 0;
  while (head < shortest && a[head].term === b[head].term) head++;
  let tail = 0;
  while (head + tail < shortest && a[a.length - 1 - tail].term === b[b.length - 1 - tail].term) tail++;
  return {
    before: a.slice(0, head),
    after: a.slice(a.length - tail),
    left: a.slice(head, a.length - tail),
    right: b.slice(head, b.length - tail),
  };
}

function givesAnotherValue(a: Claim, b: Claim): boolean {
  const { verb, subject } = a;
  if (a.negated || b.negated || a.additive || b.additive || (a.past && !english.ONCE.has(verb))) return false;
  const { before, after, left, right } = align(a.value, b.value);
  if (left.length === 0 || right.length === 0) return false;
  if (verb === 'prefer' && terms(left).join() === terms(right).reverse().join()) return true;
  const differing = [...left, ...right];
  // Values with a preposition of their own, or with a word in common, may well be about different things.
  if (differing.some((word) => isPreposition(word) || word.lower === 'and')) return false;
  const both = (test: (word: Word) => boolean) => differing.every(test);
  const lead = before.filter((word, i) => i === 0 && isPreposition(word));
  // In "is 30 s in staging", the second preposition opens a circumstance, and the value lies before it.
  if (before.slice(1).some(isPreposition) && !(both(isNumber) && before.at(-1)?.lower === 'at')) return false;
  const single =
    english.SINGLE_VALUED.has([verb, ...terms(lead)].join(' ')) &&
    !a.value.slice(lead.length).some((w, i) => i === 0 && isPreposition(w));
  const attribute = verb === 'be' && namesAttribute(subject);

  const dated = (word: Word) =>
    isNumber(word) || english.KINDS.get(word.lower) === 'january' || /^(?:[ap]m|may)$/.test(word.lower);
  if (left.some(isNumber) && right.some(isNumber)) {
    if (!both(dated)) return false; // "1 minute" may be "60 seconds"
    return single || (!english.MANY_VALUED.has(verb) && (verb !== 'be' || !english.MANY_VALUED.has(before[0]?.term)));
  }
  if (differing.some(isNumber) || left.some(({ term }) => terms(right).includes(term))) return false;
  const kind = english.KINDS.get(left[0].lower);
  if (kind && both(({ lower }) => english.KINDS.get(lower) === kind)) {
    const stative = verb === 'be' && before.length === lead.length;
    if (
      single ||
      stative ||
      (verb === 'have' && after.length > 0 && kind === 'red' && /^(?:ey|hair)/.test(after[0].term))
    )
      return true;
    if (/^(?:tabs|dark|hourly)$/.test(kind) && !english.MANY_VALUED.has(verb)) return true;
  }
  const names = both(({ name }) => name);
  if (single) return names || (both(({ name }) => !name) && /^(?:default|set)$/.test(verb));
  if (attribute) return names || (both(({ name }) => !name) && subject.some(({ term }) => english.SELECTORS.has(term)));
  if (verb === 'be') return names && lead[0]?.lower === 'in';
  // One tool for one purpose: "we use Jest for tests".
  return verb === 'us' && before.length === 0 && /^(?:for|as)$/.test(after[0]?.lower ?? '');
}

export function compareClaims(older: Claim[], newer: Claim[]): Verdict {
  let verdict: Verdict = { severity: 'none', reason: 'no subject in common' };
  for (const a of older) {
    for (const b of newer) {
      const sameTopic = topic(a) === topic(b);
      if (a.past === b.past) {
        if (a.negated !== b.negated && (a.negated ? denies(a, b) : denies(b, a))) {
          return { severity: 'high', reason: 'opposite polarity' };
        }
        if (sameTopic && givesAnotherValue(a, b)) return { severity: 'high', reason: 'same subject, another value' };
      }
      if (sameTopic) verdict = { severity: 'medium', reason: 'same subject and verb' };
    }
  }
  return verdict;
}

/** The verdict that inscribing `newer` after `older` would reach. */
export const compareStatements = (older: string, newer: string): Verdict =>
  compareClaims(claimsOf(older), claimsOf(newer));
