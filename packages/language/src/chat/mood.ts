import { wordSet } from '@brain/text';
import { isThirdPerson, mainVerb, subjectOf } from '../answering/clause.ts';
import { isKey } from '../answering/cue.ts';
import { isAuxiliary, isNoun, type Word } from '../senses/word.ts';

export type Mood = 'assertion' | 'question' | 'other';

const SUPPOSING =
  wordSet(`if suppose supposing imagine pretend assume assuming maybe perhaps possibly might would 'd could
  wonder wish hope guess whether unless`);
const REQUESTING = wordSet(
  'please let tell show give make write say list name explain describe define help stop forget',
);
const EXCLAIMING = wordSet('wow oh ah hmm haha lol well ok okay yes yeah cool thanks sorry');
const COMMENTING = wordSet('that this it');

export function moodOf(words: readonly Word[]): Mood {
  const [first] = words;
  const subject = subjectOf(words);
  const opensClause =
    /^(when|where|what)$/.test(first.lower) &&
    !isAuxiliary(words[1] ?? first) &&
    words.at(-1)?.text === '.' &&
    words.some((word) => word.text === ',');
  const inverts =
    isAuxiliary(first) &&
    words[1] !== undefined &&
    !isAuxiliary(words[1]) &&
    !(first.tag === 'MD' && /^(VB[DZ]|NNP)/.test(words[1].tag) && words.at(-1)?.text === '.') &&
    words[1].tag !== 'NOT';
  if (
    words.some((word, i) => word.text === '?' && i >= words.length - 2) ||
    (first.tag === 'WH' && !opensClause) ||
    inverts
  )
    return 'question';
  const verb = mainVerb(words);
  if (verb < 1 || subject.length === 0 || first.tag === 'VB' || (REQUESTING.has(first.lower) && verb > 1))
    return 'other';
  if (words.some((word) => (SUPPOSING.has(word.lower) && word.tag !== 'NNP') || word.lower === 'please'))
    return 'other';
  // "That is great" and "I don't know" remark on the conversation, and "I want you to…" asks for something.
  const [topic, ...others] = subject.filter(({ lower, tag }) => !EXCLAIMING.has(lower) && tag !== 'PUNCT');
  const remarks = !topic || (others.length === 0 && (COMMENTING.has(topic.lower) || isThirdPerson(topic)));
  const directs = words.some(
    (word, i) =>
      /^(want|need|like)$/.test(word.lower) &&
      /^(you to|to know)$/.test(`${words[i + 1]?.lower} ${words[i + 2]?.lower}`),
  );
  const rest = words.slice(verb + 1);
  const says = rest.some(isKey) || (subject.some(isNoun) && isKey(words[verb]));
  const appraises = subject[0].lower === 'you' && !rest.some(isNoun);
  return says && !remarks && !directs && !appraises ? 'assertion' : 'other';
}
