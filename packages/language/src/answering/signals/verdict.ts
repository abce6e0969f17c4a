/** What speaks for "no", when a sentence settles a question of yes or no. */
import { isNegator, valueKindOf, type Word } from '@brain/text';
import { maxOf, sumOf } from '@brain/text/maths';
import type { View } from '../competition.ts';
import type { Match } from '../match.ts';
import type { Trace } from '../trace.ts';
import { parts, reversals, standIn } from './passage.ts';

const isDenied = (word: Word | null): boolean =>
  word !== null &&
  (word.children.some(isNegator) || (!/^(conj|advcl|parataxis)$/.test(word.relation) && isDenied(word.head)));
const shared = (m: Match) => m.trace.words.filter(({ index }) => m.hits[index]);
const own = (m: Match) => m.trace.words.filter(({ index, pos }) => !m.hits[index] && pos !== 'PUNCT');
const denies = (trace: Trace | undefined) => trace?.words.some(isNegator) ?? false;
const rivals = (m: Match, test: (word: Word) => unknown) =>
  m
    .lacking(m.own, ({ word }) => Boolean(test(word)))
    .some(({ word }) => own(m).some((other) => valueKindOf(other) === valueKindOf(word)));

export const VERDICT_VIEW: View<Match> = {
  signals: {
    'question is negated': (m) => m.question.words.some(isNegator),
    'question has a modal': (m) => m.question.words.some(({ tag }) => tag === 'MD'),
    'is negated': (m) => denies(m.trace),
    'its main clause is denied': (m) => isDenied(m.trace.words.find(({ head }) => head === null) ?? null),
    'share of the shared words that are denied': (m) => sumOf(shared(m), isDenied) / (shared(m).length || 1),
    'its last shared word is denied': (m) => isDenied(shared(m).at(-1) ?? null),
    'words from a negator to a term': (m) =>
      1 /
      Math.max(
        0.01,
        maxOf(own(m).filter(isNegator), ({ index }) =>
          maxOf(shared(m), (word) => (word.index > index ? 1 / (word.index - index) : 0)),
        ),
      ),
    'stands under a negator': (m) => denies(m.trace.parent),
    'is an item': (m) => m.trace.parent !== undefined && m.trace.words.length < 12,
    'share in the sentence': (m) => m.share(m.own),
    'share nearby': (m) => m.share(m.nearby),
    'terms that it lacks': (m) => m.lacking(m.own).length,
    'nearness to the last term': (m) => m.nearness.at(-1) ?? -1,
    "nearness to the question's root": (m) => m.nearnessOf(m.question.root),
    "nearness to the question's subject": (m) => m.nearnessOf(m.question.subject),
    'has the opposite of a term': (m) =>
      m.lacking(m.own).some(({ sense }) => m.news.some((other) => sense.opposes(other) || other.opposes(sense))),
    'has a kind of a term': (m) =>
      m
        .lacking(m.own)
        .some(({ sense }) => m.news.some((other) => other.kinds.has(sense.stem) || sense.kinds.has(other.stem))),
    'has another number or date': (m) => rivals(m, (word) => valueKindOf(word) && valueKindOf(word) !== 'name'),
    'has another name': (m) => rivals(m, (word) => valueKindOf(word) === 'name'),
    'stand-in for a term': (m) => standIn(m),
    'stand-in for the last term': (m) => standIn(m, (term) => term === m.cue.terms.at(-1)),
    'parts kept': (m) => parts(m, true),
    'parts reversed': (m) => parts(m, false),
    'order reversed': reversals,
    'new words': (m) => m.news.length,
  },
  cells: (m) => [
    ...own(m).map(({ lemma }) => `says ${lemma}`),
    ...own(m).flatMap((word) =>
      m.hits[word.head?.index ?? -1] || word.children.some(({ index }) => m.hits[index])
        ? `says of a term ${word.lemma}`
        : [],
    ),
    ...(m.trace.parent?.words ?? []).map(({ lemma }) => `under ${lemma}`),
    ...m.question.words.flatMap((word) =>
      m.trace.words.some((other) => m.aligns(other, word)) ? [] : `lacks ${word.lemma}`,
    ),
  ],
};
