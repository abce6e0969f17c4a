import { stemOf } from '../senses/tokens.ts';
import { isNoun, isPreposition, type Word } from '../senses/word.ts';
import { inPhrase, isNegator, mainVerb, phraseFrom, phraseTo, subjectOf } from './clause.ts';
import { isFrame, isKey, type Probe, type Scratch } from './cue.ts';
import { Cue } from './match.ts';
import { analyse, type Question } from './question.ts';
import { wake } from './recall.ts';
import type { Trace } from './trace.ts';

/** A fact that lets one phrase of a question stand for another, and the question that results. */
export interface Link {
  trace: Trace;
  question: Question;
}

const TRANSITIVE = new Set('cause lead contain include part precede follow inside'.split(' ').map(stemOf));
const keysOf = (words: readonly Word[]) => words.filter((word) => isKey(word) && !isPreposition(word));

/** What a sentence equates: a robin with a bird, or Anna's brother with Tom and so Tom with Anna's brother. */
function equations(words: Word[], question: Question): [from: Word[], to: Word[]][] {
  const verb = mainVerb(words);
  const subject = subjectOf(words);
  if (
    verb < 0 ||
    subject.length === 0 ||
    /^(some|many|few|no)$/.test(subject[0].lower) ||
    words.some((_, i) => isNegator(words, i))
  )
    return [];
  const end = words.findLastIndex((word) => word.tag !== 'PUNCT') + 1;
  let start = verb + 1;
  if (words[verb].tag === 'BE' || /^(called|named)$/.test(words[verb].lower)) {
    const sort = phraseFrom(words, start);
    if (sort.length > 0 && isFrame(sort[sort.length - 1]) && words[start + sort.length]?.lower === 'of')
      start += sort.length + 1;
    const complement = phraseFrom(words, start);
    const head = complement.findLast(isNoun);
    if (
      head &&
      (/^(the|my|your)$/.test(complement[0].lower) ||
        complement.some((word) => word.tag === 'POS' || word.tag === 'NNP'))
    ) {
      const whole = words.slice(start, end);
      return whole.length > complement.length
        ? [[whole, subject]]
        : [
            [subject, whole],
            [whole, subject],
          ];
    }
    // A marathon is 26 miles, and no kind of mile.
    if (complement.some(({ tag }) => tag === 'CD') && head?.tag === 'NNS') return [];
    // A source of potassium is no kind of source either.
    if (words[start + complement.length]?.lower === 'of' && !TRANSITIVE.has(head?.stem ?? '')) return [];
    if (head && !TRANSITIVE.has(head.stem)) return [[subject, [head]]];
  }
  // What is in Paris is in France, and what is taller than Tom is taller than those whom Tom is taller than.
  const object = phraseTo(words, end);
  const relation = words.slice(verb, end - object.length).filter((word) => word.tag !== 'BE' && word.tag !== 'DT');
  const carries =
    relation.some((word) => TRANSITIVE.has(word.stem) || word.lower === 'than') ||
    (relation.length === 1 && relation[0].lower === 'in');
  const asked = relation.every((word) =>
    question.words.some((other) => other.lower === word.lower || (word.stem !== '' && other.stem === word.stem)),
  );
  return carries && asked && object.length > 0 ? [[subject, object]] : [];
}

/** The ways in which one known fact rewrites the question. */
export function linksOf(probe: Probe, scratch: Scratch, question: Question): Link[] {
  const { words } = question;
  const keys = keysOf(words);
  const nouns = keys.filter((word) => isNoun(word) && !isFrame(word) && !question.sortal.includes(word)).slice(0, 3);
  const traces = new Set(nouns.flatMap((noun) => wake(new Cue(probe, analyse([noun])), scratch, 8)));
  return [...traces].flatMap((trace) =>
    equations(trace.words, question).flatMap(([from, to]): Link[] => {
      const stems = keysOf(from).map((word) => word.stem);
      const at = keys.findIndex((_, place) => stems.every((stem, i) => keys[place + i]?.stem === stem));
      if (stems.length === 0 || at < 0) return [];
      const [first, last] = [words.indexOf(keys[at]), words.indexOf(keys[at + stems.length - 1])];
      // Inheritance runs upward from the subject alone: who likes robins need not like all birds.
      const general =
        !to.some((word) => word.tag === 'NNP') || words.some((word) => word.lower === 'than' || word.lower === 'in');
      const governed =
        words.slice(0, first).some((word) => word === question.verb) ||
        (question.kind === 'yesno' && at > 0 && general);
      if (
        (general && governed) ||
        (inPhrase(words, first - 1) &&
          isKey(words[first - 1]) &&
          question.kind !== 'yesno' &&
          !question.sortal.includes(words[first - 1]))
      )
        return [];
      const stand = to.map((word, i) => (i === 0 ? { ...word, form: ` ${word.text}` } : word));
      return [{ trace, question: analyse([...words.slice(0, first), ...stand, ...words.slice(last + 1)]) }];
    }),
  );
}
