/** Puts new words into the last question or fact, in the place of those that they are most like. */
import {
  capitalised,
  claimsOf,
  isTimeKind,
  isWord,
  mentionsOf,
  parse,
  valueKindOf,
  type Word,
  wordsOf,
  written,
} from '@brain/text';
import { maxOf } from '@brain/text/maths';
import { Question } from '../answering/question.ts';
import { isThing, nounPhrase } from './referents.ts';
import { quoted } from './voice.ts';

/** Words past this rank, such as the names of species, are taken to be of one sort. */
const RARE = 30_000;

type Span = [start: number, end: number];

const spanOf = (words: readonly Word[]): Span => [words[0].index, words[words.length - 1].index + 1];
const spliced = (words: readonly Word[], [start, end]: Span, text: string) =>
  written([...words.slice(0, start), { form: ` ${text}` }, ...words.slice(end)]);

/** How alike two words are in sort: two weekdays, two numbers, two names, or near in meaning. */
function likeness(a: Word, b: Word): number {
  const [own, other] = [valueKindOf(a), valueKindOf(b)];
  const isFigure = ({ stem }: Word) => /\d/.test(stem);
  const isRare = ({ sense }: Word) => sense.rank < 0 || sense.rank > RARE;
  const sort =
    (own && own === other) || (isRare(a) && isRare(b))
      ? 0.6
      : (isTimeKind(own) && isTimeKind(other)) || (isFigure(a) && isFigure(b))
        ? 0.45
        : 0;
  return a.stem === b.stem ? 0 : sort + Math.max(0, a.sense.similarity(b.sense)) + (a.pos === b.pos ? 0.1 : 0);
}

/** The stretches of a sentence that some words could replace, the likeliest first. `favoured` words count for more. */
function placesFor(
  words: readonly Word[],
  text: string,
  favoured: readonly Word[] = [],
): { span: Span; worth: number }[] {
  const all = parse(`of ${text}`).slice(1);
  const fresh = all.filter((word) => isWord(word.text) && !/^(DET|ADP|PRON|PART)$/.test(word.pos));
  const mentions = mentionsOf(words);
  const hasArticle = all.some(({ pos, tag }) => pos === 'DET' || tag === 'PRP$');
  return words
    .filter(({ pos }) => /^(NOUN|PROPN|NUM|ADJ|X)$/.test(pos))
    .map((word) => {
      const mention = mentions.find(({ start, end }) => start <= word.index && word.index < end);
      const whole =
        isThing(word) && (hasArticle || fresh.length > 1 || fresh[0]?.pos === 'PROPN')
          ? spanOf(nounPhrase(word))
          : undefined;
      const isPart = mention && mention.kind !== 'name' && fresh.length === 1 && !/\p{Sc}|\d[a-z]/u.test(text);
      let [start, end] =
        mention && !isPart && !(whole && hasArticle)
          ? [mention.start, mention.end]
          : isPart
            ? [word.index, word.index + 1]
            : (whole ?? [word.index, word.index + 1]);
      if (all[0]?.pos === 'ADP') while (start > 0 && /^(ADP|DET)$/.test(words[start - 1].pos)) start--;
      const worth = maxOf(fresh, (other) => likeness(word, other)) + (favoured.includes(word) ? 0.3 : 0);
      return { span: [start, end] as Span, worth };
    })
    .sort((a, b) => b.worth - a.worth);
}

/** Whether a sentence has a word of the same sort as a value. */
export const hasLike = (sentence: string, value: string): boolean => placesFor(parse(sentence), value)[0]?.worth > 0.4;

/** The last question, asked of something else: the ways to read "And Norway?", the likeliest first. */
export function askedAgain(question: string, text: string): string[] {
  const { words, focus } = new Question(question);
  const others = words.filter((word) => word !== focus);
  const places = placesFor(words, text, others).slice(0, 2);
  const extended = `${question.replace(/[?.\s]+$/, '')} ${text}`;
  const replaced = places.map(({ span }) => spliced(words, span, text));
  return places[0]?.worth > 0.55 ? [...replaced, extended] : [extended, ...replaced];
}

/** A fact with a new value. `old` is the phrase that was given as an answer; `turn` may name the value that is wrong. */
export function withValue(sentence: string, value: string, turn: string, old?: string | null): string {
  const words = parse(sentence);
  const said = wordsOf(turn.replace(value, ''));
  const [claim] = claimsOf(words);
  const stated = [claim?.value, ...(claim?.qualifiers ?? [])].flatMap((phrase) => phrase?.words ?? []);
  const rejected = words.filter(
    ({ lower, pos }) => said.includes(lower) && /^(NOUN|PROPN|NUM|ADJ)$/.test(pos) && said.includes('not'),
  );
  const answered = old && old !== sentence ? words.filter(({ text }) => wordsOf(old).includes(wordsOf(text)[0])) : [];
  const favoured = [rejected, answered, stated].find(({ length }) => length > 0) ?? [];
  const places = placesFor(words, value, favoured);
  const [best] = places.filter(
    ({ span, worth }) =>
      favoured.some(({ index }) => index >= span[0] && index < span[1]) || (rejected.length === 0 && worth > 0.9),
  );
  const isAlike = best && best.worth > 0.5;
  const own = ([rejected, answered].find(({ length }) => length > 0) ?? claim?.value?.words ?? []).filter(
    ({ pos }, i) => i > 0 || pos !== 'ADP' || /^ADP$/.test(parse(`${value} now`)[0].pos),
  );
  if (!isAlike && own.length === 0) return sentence;
  let [start, end] = isAlike ? best.span : spanOf(own);
  // The value may repeat the words around its place, as "5 years old" does.
  const [first, ...rest] = wordsOf(value);
  if (words[start - 1]?.lower === first) start--;
  else if (words[start].lower === first) while (end <= start + rest.length && isWord(words[end]?.text ?? '')) end++;
  while (words[end] && rest.includes(words[end].lower)) end++;
  return capitalised(spliced(words, [start, end], value));
}

/** A question and its answer as one statement. */
export function asStatement(text: string, value: string): string {
  const { words, asks, gap, subject, root } = new Question(text);
  const last = words.findLastIndex((word) => isWord(word.text)) + 1;
  const copula = root?.child('cop') ?? (root?.lemma === 'be' ? root : undefined);
  if (
    copula &&
    subject &&
    copula.index < subject.index &&
    (asks === 'what' || asks === 'who') &&
    gap?.index === copula.index - 1
  ) {
    return capitalised(
      `${written(words.slice(copula.index + 1, last))} ${copula.lower.length < 3 ? 'is' : copula.text} ${value}.`,
    );
  }
  if (gap?.relation.startsWith('nsubj') && !asks.startsWith('how'))
    return capitalised(`${value} ${written(words.slice(spanOf(gap.phrase())[1], last))}.`);
  return `The answer to ${quoted(written(words.slice(0, last)))} is ${value}.`;
}
