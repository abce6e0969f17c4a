/** Reads plain English statements as subject, verb and value. What it cannot read makes no claim. */

import { expandNegations, IRREGULAR_PAST, splitLabel, stem, unaccent } from '../words.ts';
import * as english from './lexicon.ts';

export interface Word {
  lower: string;
  term: string;
  /** Capitalised, or spelt like an identifier. */
  name: boolean;
  acronym: boolean;
}

export interface Claim {
  subject: Word[];
  /** A stem; "be" for a plain copula, and empty when no verb was found. */
  verb: string;
  value: Word[];
  negated: boolean;
  past: boolean;
  /** "Also": the value joins others. */
  additive: boolean;
}

const MAX_READ = 2000; // characters of a text
const MAX_CLAUSES = 20;
const MAX_CLAUSE = 30; // words
const WORD =
  /[$€£/~]?(?:(?<!\S)-(?=\d))?[\p{L}\p{N}](?:[\p{L}\p{N}\p{M}_+#%]|[-./:@](?=[\p{L}\p{N}/])|(?<=\d),(?=\d{3}))*|'s\b/gu;
const CLAUSE_END = /(?<=[.!?;])\s+|\n|,? but (?!not )/;
const REJECTED_VALUE = /,\s*(?:and |but )?not\s|\s(?:but not|instead of|rather than)\s/i;

function wordOf(written: string): Word {
  const lower = written.toLowerCase();
  const root = english.PREPOSITIONS.has(lower) ? lower : (english.NUMBER_WORDS.get(lower) ?? stem(lower));
  const term = english.SYNONYMS.get(root) ?? root.replace(/,/g, '');
  return {
    lower,
    term,
    name: written !== lower || /^\P{L}*\p{L}.*[\d./@_]/u.test(written),
    acronym: /^\p{Lu}+$/u.test(written),
  };
}

const wordsOf = (text: string): Word[] => (text.match(WORD) ?? []).map(wordOf);
const isGrammar = ({ lower }: Word) =>
  english.COPULAS.has(lower) || english.AUXILIARIES.has(lower) || english.NEGATIONS.has(lower);
const isSilent = ({ lower }: Word) => english.FILLERS.has(lower) || english.ADDITIVES.has(lower);
const isContent = (word: Word) => !english.ARTICLES.has(word.lower) && word.lower !== "'s" && !isSilent(word);
const isPastForm = ({ lower }: Word) =>
  /..[^e]ed$|^used$|^died$|^born$/.test(lower) || (IRREGULAR_PAST.get(lower) ?? lower) !== lower;
export const isPreposition = (word: Word | undefined) => word !== undefined && english.PREPOSITIONS.has(word.lower);

/** Rewrites common ways to report a change as the state that results. */
const asState = (text: string) =>
  expandNegations(unaccent(text))
    .replace(/'m\b/gi, ' am')
    .replace(/'re\b/gi, ' are')
    .replace(/'ve\b/gi, ' have')
    .replace(/^(?:actually|correction|update|note|no)[,:]\s+/i, '')
    .replace(/\b(?:ha(?:s|ve) )?(?:switched|migrated) from (\S+) to ([^\s.,]+)/gi, 'use $2, not $1')
    .replace(/^(I|We|\p{Lu}\p{Ll}+) (?:ha(?:s|ve) )?(?:moved|relocated) to (?=\p{Lu})/u, '$1 live in ')
    .replace(/\b(?:ha(?:s|ve) )?(?:stopped|quit) (?=\w+ing\b)/gi, 'do not ')
    .replace(/\b(is|are) (?:turned |switched )?(on|off)(?=[.!]|$| by | in | for )/gi, (_, copula, state) =>
      state.toLowerCase() === 'on' ? `${copula} enabled` : `${copula} disabled`,
    )
    .replace(/\b(works?) for (?=\p{Lu})/gu, '$1 at ')
    .replace(/(\d)(ms|s|am|pm|kg|km|[kmgt]b)\b/gi, '$1 $2')
    .replace(/^([\w.]+) ?= ?(?=[^=\s]+$)/, '$1 is set to ')
    .replace(/\bany more\b/gi, 'anymore')
    .replace(/\b(is|are) (?:now )?rewritten\b|\bha(?:s|ve) been rewritten\b/gi, 'is written');

/** Where the subject ends. An auxiliary is sure; a listed verb might be a noun, as in "the test run is slow". */
function verbPosition(words: Word[]): number {
  const auxiliary = words.findIndex(isGrammar);
  // In "Ann eats no meat" the verb comes before the negation.
  if (auxiliary > 1 && words[auxiliary].lower === 'no' && words[auxiliary + 1]?.lower !== 'longer')
    return auxiliary - 1;
  if (auxiliary >= 0) return auxiliary;
  if (/^(?:i|we)$/.test(words[0].lower)) return 1;

  const listed = ({ lower }: Word) => english.VERBS.has(stem(lower)) && !lower.endsWith('ing');
  const mayBeVerb = (i: number) =>
    i > 0 &&
    i < words.length &&
    listed(words[i]) &&
    !words[i].name &&
    isContent(words[i - 1]) &&
    !isPreposition(words[i - 1]);
  // In "the tests run on Linux", a plural noun stands before the verb.
  const pluralNoun = (i: number) => mayBeVerb(i + 1) && isPreposition(words[i + 2]);
  const inflected = words.findIndex(({ lower }, i) => mayBeVerb(i) && lower.endsWith('s') && !pluralNoun(i));
  if (inflected >= 0) return inflected;
  const isOrder = listed(words[0]) && !/[^s]s$/.test(words[0].lower) && !isPastForm(words[0]);
  return isOrder ? 0 : words.findIndex((_, i) => mayBeVerb(i) && !pluralNoun(i));
}

function parseClause(clause: string, label: Word[]): Claim | undefined {
  const spelt = clause.match(WORD) ?? [];
  if (spelt.length > MAX_CLAUSE) return;
  const written = spelt.map(wordOf);
  if (written.some(({ lower, name }) => english.HEDGES.has(lower) && !(name && lower === 'may'))) return;
  if (/\bnot (?:only|just|always|all|every)\b|\bused to\b/i.test(clause)) return;
  const words = written.filter((word) => !isSilent(word) || word.lower === 'longer');
  if (words.length === 0 || english.POINTERS.has(words[0].lower)) return;

  const claim: Claim = {
    subject: [],
    verb: '',
    value: [],
    negated: words.filter(({ lower }) => english.NEGATIONS.has(lower)).length % 2 === 1,
    past: false,
    additive: written.some(({ lower }) => english.ADDITIVES.has(lower)),
  };
  const start = verbPosition(words);
  if (start < 0) {
    // "Timeout: 30 s" states a value, where "Ann: good night" does not.
    const setting = label.some(({ term }) => english.ATTRIBUTES.has(term) || english.SELECTORS.has(term));
    if (setting) return { ...claim, subject: label, verb: 'be', value: words.filter(isContent) };
    return words.length < 2 ? undefined : { ...claim, subject: [...label, ...words.filter(isContent)] };
  }

  let end = start;
  while (end < words.length && (isGrammar(words[end]) || words[end].lower === 'longer')) end++;
  const helpers = words.slice(start, end).map(({ lower }) => lower);
  const next = words.at(end);
  const copula = helpers.some((word) => english.COPULAS.has(word));
  const having = helpers.some((word) => /^ha(?:s|ve|d)$/.test(word));
  const participle = next !== undefined && !next.name && (isPastForm(next) || /^(?:set|due)$/.test(next.lower));
  if ((copula || having) && !participle) claim.verb = copula ? 'be' : 'have';
  else if (next) claim.verb = words[end++].term;
  else return;
  claim.past =
    helpers.some((word) => english.PAST_AUXILIARIES.has(word)) || (participle && !copula && isPastForm(next));
  claim.subject = [...label, ...words.slice(0, start).filter(isContent)];
  claim.value = words.slice(end).filter((word) => isContent(word) && !english.NEGATIONS.has(word.lower));
  if (claim.value.some(({ lower }) => /^(?:it|that|this|them|you|so)$/.test(lower))) return;

  // "Ann is the owner" says who the owner is.
  const definite =
    next?.lower === 'the' ||
    next?.lower === 'my' ||
    next?.lower === 'our' ||
    words.slice(end).some(({ lower }) => lower === "'s");
  if (
    claim.verb === 'be' &&
    definite &&
    label.length === 0 &&
    namesAttribute(claim.value) &&
    !namesAttribute(claim.subject)
  ) {
    [claim.subject, claim.value] = [claim.value, claim.subject];
  }
  // So does "Ann owns the billing service".
  if (english.IN_CHARGE.has(claim.verb) && words[end]?.lower === 'the' && claim.subject.every(({ name }) => name)) {
    return {
      ...claim,
      subject: [...claim.value, wordOf(claim.verb === 'own' ? 'owner' : 'lead')],
      verb: 'be',
      value: claim.subject,
    };
  }
  return claim;
}

/** Whether a noun phrase names something with one value, such as "my favourite city" or "the owner of billing". */
export function namesAttribute(phrase: Word[]): boolean {
  const end = phrase.findIndex(isPreposition);
  const head = phrase.at(end > 0 ? end - 1 : -1);
  if (!head || /[^su]s$/.test(head.lower)) return false;
  return english.ATTRIBUTES.has(head.term) || phrase.some(({ term }) => english.SELECTORS.has(term));
}

/** "Disabled" becomes "not enabled". */
function withoutOpposites(claim: Claim): Claim {
  const [first, ...rest] = claim.value;
  const said = claim.verb === 'be' && first && !first.name ? first.term : claim.verb;
  const denied = english.OPPOSITES.get(said);
  const isScale = denied !== undefined || [...english.OPPOSITES.values()].includes(said);
  if (!isScale) return claim;
  // "Is open" and "is closed" must meet, though only one is parsed as a participle.
  const value = said === claim.verb ? claim.value : rest;
  return { ...claim, verb: denied ?? said, value, negated: claim.negated !== (denied !== undefined) };
}

export function claimsOf(text: string): Claim[] {
  const { label, body } = splitLabel(asState(text.slice(0, MAX_READ)));
  const labelWords = wordsOf(label).filter(isContent);
  const clauses = body.split(CLAUSE_END);
  if (text.length > MAX_READ) clauses.pop(); // cut short
  return clauses.slice(0, MAX_CLAUSES).flatMap((clause) => {
    if (clause.trimEnd().endsWith('?')) return [];
    const [kept, rejected] = clause.split(REJECTED_VALUE);
    const claim = parseClause(kept, labelWords);
    if (!claim) return [];
    if (!rejected || claim.negated) return [withoutOpposites(claim)];
    // "I live in Rome, not Paris" also says "I do not live in Paris".
    const value = wordsOf(rejected).filter(isContent);
    if (isPreposition(claim.value[0]) && !isPreposition(value[0])) value.unshift(claim.value[0]);
    return [claim, { ...claim, value, negated: true }].map(withoutOpposites);
  });
}
