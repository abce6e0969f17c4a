import { isNegator } from '@brain/text';
import type { SignalList } from '@brain/text/learning';
import { ASKS, type Question } from '../question.ts';

const has = ({ words }: Question, pattern: RegExp) => words.some(({ lower }) => pattern.test(lower));

/** What a question is like. These are the same for every candidate, and tell only in conjunction with others. */
const SIGNALS: SignalList<Question> = {
  ...Object.fromEntries(ASKS.map((name) => [`asks ${name}`, ({ asks }: Question) => asks === name])),
  'question: length': ({ words }) => words.length,
  'question: has a capital': ({ text }) => /\p{Lu}/u.test(text),
  'question: has its mark': ({ text }) => text.includes('?'),
  'question: says I': (question) => has(question, /^(i|my|me|we|our)$/),
  'question: says my': (question) => has(question, /^(my|our)$/),
  'question: has a modal': ({ words }) => words.some(({ tag }) => tag === 'MD'),
  'question: is negated': ({ words }) => words.some(isNegator),
  'question: is past': ({ words }) => words.some(({ tag }) => tag === 'VBD'),
  'question: is a copula': ({ root }) => root?.child('cop') !== undefined,
  'question: wants the subject': ({ gap }) => gap?.relation.startsWith('nsubj') ?? false,
  'question: wants the object': ({ gap }) => gap?.relation === 'obj',
  'question: names its sort': ({ gap, asking }) => gap !== asking,
  'question: sort is plural': ({ focus }) => focus?.tag === 'NNS',
  'question: sort is a time': ({ focus }) => focus?.sense.category() === 'time',
  'question: sort is a person': ({ focus }) => focus?.sense.category() === 'person',
  'question: sort is a place': ({ focus }) => focus?.sense.category() === 'location',
  'question: sort is an amount': ({ focus }) =>
    /^(quantity|possession|attribute|relation)$/.test(focus?.sense.category() ?? ''),
};

/** Those signals, for a candidate that knows its question. They are read once a question. */
export function questionSignals<Candidate>(questionOf: (candidate: Candidate) => Question): SignalList<Candidate> {
  const known = new WeakMap<Question, number[]>();
  const valuesOf = (question: Question) => {
    const values = known.get(question) ?? Object.values(SIGNALS).map((signal) => Number(signal(question)));
    if (!known.has(question)) known.set(question, values);
    return values;
  };
  return Object.fromEntries(
    Object.keys(SIGNALS).map((name, i) => [name, (candidate: Candidate) => valuesOf(questionOf(candidate))[i]]),
  );
}
