/** Decides whether two statements can both hold. It errs towards yes, since a wrong flag demotes a true rune. */

import type { Severity } from '../model.ts';
import { type Claim, claimsOf, isPreposition, namesAttribute, type Word } from './claims.ts';
import * as english from './lexicon.ts';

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

type Difference = ReturnType<typeof align>;

const spelling = (words: Word[]) => words.map(({ lower }) => lower).join(' ');
const isMonth = ({ lower }: Word) => lower === 'may' || english.KINDS.get(lower) === 'january';
const kindOf = (word: Word) => (isMonth(word) ? 'january' : english.KINDS.get(word.lower));

/** The verb with the preposition that opens the value, as in "live in". */
const relation = (verb: string, { before }: Difference) =>
  isPreposition(before[0]) ? `${verb} ${before[0].term}` : verb;

function numbersClash({ verb }: Claim, difference: Difference): boolean {
  const { before, left, right } = difference;
  // Units must agree: "1 minute" may be "60 seconds".
  if (![...left, ...right].every((word) => isNumber(word) || isMonth(word) || /^[ap]m$/.test(word.lower))) return false;
  if (verb === 'be' && english.MANY_VALUED.has(before[0]?.term)) return false;
  return english.MEASURING.has(verb) || english.SINGLE_VALUED.has(relation(verb, difference));
}

/** Two weekdays, two colours and the like. */
function kindsClash({ verb }: Claim, kind: string, difference: Difference): boolean {
  const { before, after } = difference;
  if (english.SINGLE_VALUED.has(relation(verb, difference))) return true;
  if (verb === 'be' && before.every((word) => isPreposition(word) || isNumber(word))) return true;
  if (verb === 'have' && /^(?:eyes|hair)$/.test(spelling(after))) return true;
  return /^(?:tabs|dark|hourly|metric)$/.test(kind) && !english.MANY_VALUED.has(verb);
}

function wordsClash({ verb, subject }: Claim, difference: Difference): boolean {
  const { before, after, left, right } = difference;
  const names = [...left, ...right].every(({ name }) => name);
  const plain = [...left, ...right].every(({ name }) => !name);
  // Values of unlike sorts answer different questions: a path and a product, a country and a town.
  const differ = (sort: (text: string) => unknown) => sort(spelling(left)) !== sort(spelling(right));
  if (differ((text) => /[/@]/.test(text)) || differ(english.placeRank)) return false;
  if (differ((text) => english.NATIONALITY.test(text)) && verb === 'be' && before.length === 0) return false;
  // "Stored in UTC" tells how, and "stored in Postgres" where.
  if (/^(?:store|keep)$/.test(verb) && left[0].acronym !== right[0].acronym) return false;
  if (english.SINGLE_VALUED.has(relation(verb, difference))) return names || (plain && /^(?:default|set)$/.test(verb));
  if (verb === 'be') {
    if (namesAttribute(subject)) return names || (plain && subject.some(({ term }) => english.SELECTORS.has(term)));
    // A thing is in one place, but a person can be in Paris and in Marketing.
    return names && spelling(before) === 'in' && subject.some(({ name }) => !name);
  }
  // One tool for one purpose: "we use Jest for tests".
  return verb === 'us' && before.length === 0 && /^(?:for|as)$/.test(after[0]?.lower ?? '');
}

function givesAnotherValue(a: Claim, b: Claim): boolean {
  if (a.negated || b.negated || a.additive || b.additive || (a.past && !english.ONCE.has(a.verb))) return false;
  const difference = align(a.value, b.value);
  const { before, left, right } = difference;
  if (left.length === 0 || right.length === 0) return false;
  if (a.verb === 'prefer' && terms(left).join() === terms(right).reverse().join()) return true;
  const differing = [...left, ...right];
  if (differing.some((word) => isPreposition(word) || word.lower === 'and')) return false;
  const numbers = left.some(isNumber) && right.some(isNumber);
  // In "is 30 s in staging", the later preposition opens a circumstance, and the value lies before it.
  if (before.slice(1).some(isPreposition) && !(numbers && before.at(-1)?.lower === 'at')) return false;
  if (numbers) return numbersClash(a, difference);
  if (differing.some(isNumber) || left.some(({ term }) => terms(right).includes(term))) return false;
  const kind = differing.map(kindOf).find(Boolean);
  if (kind && differing.every((word) => kindOf(word) === kind)) return kindsClash(a, kind, difference);
  return !differing.some((word) => word.name && kindOf(word)) && wordsClash(a, difference);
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
