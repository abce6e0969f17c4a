import { isTimeKind, valueKindOf } from '../mentions.ts';
import { sentencesOf } from '../sentences.ts';
import type { Relation } from '../syntax/labeller.ts';
import { parse, type Word, written } from '../syntax/parse.ts';
import { wordSet } from '../words.ts';

export interface Phrase {
  text: string;
  head: Word;
  words: Word[];
}

export interface Qualifier extends Phrase {
  kind: 'time' | 'place' | 'condition' | 'other';
}

/** What one clause says, as read off its parse. */
export interface Claim {
  /** Null for an order, such as "Use tabs". */
  subject: Phrase | null;
  /** The verb's lemma, with any particle. It is "be" for a copula, and for a label with its value. */
  relation: string;
  /** The object or the complement, or else the first phrase that the verb governs. */
  value: Phrase | null;
  negated: boolean;
  qualifiers: Qualifier[];
  /** The word that heads the clause. */
  predicate: Word;
}

const NEGATORS = wordSet("not n't nt never no neither nor nobody nothing none without");
const PLACING = wordSet('in at on under near behind inside outside above below beside by');
const SUBJECTS: Relation[] = ['nsubj', 'nsubj:pass', 'csubj'];
const QUALIFYING = /^(obl|advcl|advmod)/;
/** What a copula's complement heads in the parse, though it belongs to the clause. */
const OF_THE_CLAUSE = /^([nc]subj|cop|aux|mark|expl|obl|advcl|advmod|discourse|vocative|parataxis|cc$)/;

export const isNegator = ({ lower, pos }: Word): boolean => NEGATORS.has(lower) && pos !== 'INTJ';

/** Whether a word heads a clause that is asserted in its own right, unlike one after "if" or "which". */
function isMainClause(word: Word): boolean {
  const isClause = word.pos === 'VERB' || word.child('cop', ...SUBJECTS) !== undefined;
  return word.head === null || (isClause && /^(conj|parataxis|list)$/.test(word.relation));
}

function phraseOf(head: Word, leaveOut?: (word: Word) => boolean): Phrase {
  const all = head.phrase((word) => isMainClause(word) || (word.head === head && Boolean(leaveOut?.(word))));
  const isEdge = ({ pos, relation }: Word) => pos !== 'PUNCT' && relation !== 'cc';
  const words = all.slice(all.findIndex(isEdge), all.findLastIndex(isEdge) + 1);
  return { text: written(words), head, words };
}

function qualifierOf(head: Word): Qualifier {
  const phrase = phraseOf(head);
  if (head.relation === 'advcl') return { ...phrase, kind: 'condition' };
  if (phrase.words.some((word) => isTimeKind(valueKindOf(word))) || head.sense.category() === 'time') {
    return { ...phrase, kind: 'time' };
  }
  return { ...phrase, kind: PLACING.has(head.child('case')?.lower ?? '') ? 'place' : 'other' };
}

function claimOf(predicate: Word, words: readonly Word[]): Claim {
  const shared = predicate.relation === 'conj' ? predicate.head?.child(...SUBJECTS) : undefined;
  const subject = predicate.child(...SUBJECTS) ?? shared;
  const isVerbal = predicate.pos === 'VERB' || predicate.pos === 'AUX';
  const isLabel = !isVerbal && !subject && /^[:=]$/.test(words[predicate.index + 1]?.text);
  const object = isLabel
    ? predicate.children.find(({ index, pos }) => index > predicate.index && pos !== 'PUNCT')
    : (predicate.child('obj', 'xcomp', 'ccomp') ?? predicate.child('obl', 'obl:agent', 'obl:unmarked'));
  const denials = [predicate, subject, object]
    .flatMap((word) => word?.children ?? [])
    .filter((word) => isNegator(word) && (word.head === predicate || word.relation === 'det' || word.tag === 'DT'));
  const isValueItself = !isVerbal && !isLabel;
  return {
    subject: isLabel ? phraseOf(predicate, ({ index }) => index > predicate.index) : subject ? phraseOf(subject) : null,
    relation: isVerbal ? [predicate.lemma, predicate.child('compound:prt')?.lemma ?? []].flat().join(' ') : 'be',
    value: isValueItself
      ? phraseOf(predicate, ({ relation }) => OF_THE_CLAUSE.test(relation))
      : object
        ? phraseOf(object)
        : null,
    negated: denials.length % 2 === 1,
    qualifiers: predicate.children
      .filter((word) => QUALIFYING.test(word.relation) && (isValueItself || word !== object))
      .filter((word) => !isNegator(word) && !word.children.some(isNegator))
      .map(qualifierOf),
    predicate,
  };
}

/** The claims of a text, or of one parsed sentence: one for each main clause. A question makes none. */
export function claimsOf(text: string | readonly Word[]): Claim[] {
  if (typeof text === 'string') return [...sentencesOf(text)].flatMap((sentence) => claimsOf(parse(sentence)));
  return text.at(-1)?.text === '?' ? [] : text.filter(isMainClause).map((predicate) => claimOf(predicate, text));
}
