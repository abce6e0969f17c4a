import { sentencesOf, wordSet } from '@brain/text';
import type { Senses } from '../senses/senses.ts';
import { isAuxiliary, isNoun, isPreposition, isVerb, type Word } from '../senses/word.ts';
import { headOf, inPhrase, isNegator, phraseFrom, phraseTo, type Roles, rolesOf } from './clause.ts';
import { isFrame, isKey, isPerson } from './cue.ts';

export type Kind = 'what' | 'who' | 'where' | 'when' | 'count' | 'amount' | 'why' | 'how' | 'yesno';

export interface Question {
  words: Word[];
  kind: Kind;
  /** The part that the answer plays in the question's clause. */
  gap: 'subject' | 'object' | 'complement' | 'oblique';
  /** What sort of thing is asked for: "city" in "Which city…", "old" in "How old…". */
  focus?: Word;
  /** Words that only say what sort of answer is wanted, so a memory need not hold them. */
  sortal: Word[];
  /** The preposition that governs the answer. */
  preposition?: string;
  verb?: Word;
  roles?: Roles;
  /** The words on either side of the answer's place, were the question a statement. */
  before?: Word;
  after?: Word;
  negated: boolean;
  /** What is to be defined or described, if that is all that is asked. */
  topic?: Word[];
}

const POLITE =
  /^(?:(?:please|so|and|ok|okay|well|hey|but|then),? )*(?:(?:(?:can|could|would|will) you (?:please )?(?:tell|remind) me|do you (?:know|remember)|(?:tell|remind) me|i (?:wonder|want to know|would like to know)),? (?=(?:wh|how|if|the|my|your))|(?:can|could|would|will) you (?:please )?(?=tell|explain|describe|define|list|name))?/i;
const DESCRIBE =
  /^(?:(?:tell me|what do you (?:know|remember)|what can you tell me)(?: more| something)? about|define|describe|explain(?! wh| how)|what(?: is|'s) (?:the (?:meaning|definition) of|meant by)|(?:meaning|definition) of)(?: the (?:word|term))? (.+)|^what (?:does|do) (?:the (?:word|term) )?(.+) (?:mean|refer to)\W*$/i;

/** Rewrites a request as the plain question that it stands for. */
function plain(text: string): string {
  const calm = /\p{Ll}/u.test(text) || text.split(' ').length < 3 ? text : text.toLowerCase();
  const bare = calm
    .replace(/\s+/g, ' ')
    .trim()
    .replace(POLITE, '')
    .replace(/^(wh(?:at|o|ere|en))[’']?s\b/i, '$1 is')
    .replace(/,? please(?=\W*$)/i, '');
  const described = DESCRIBE.exec(bare);
  if (described) return `What is ${described[1] ?? described[2]}`;
  return bare
    .replace(/^explain (?=wh|how)/i, '')
    .replace(/^(?:name|list|give(?: me)?|show me) (?!of\b)/i, 'What is ')
    .replace(/^(?:if|whether|is it true that) (?=[^,]*$)/i, 'Is ');
}

/** Whether it asks for knowledge without being worded as a question: "Define osmosis", "Name a gas". */
export function isRequest(text: string): boolean {
  const asks = /^(wh|how )/i;
  // "Name tags are blue" only looks like one.
  return asks.test(plain(text)) && !asks.test(text) && !/^(name|list) (\S+ )?(is|are|was|were) /i.test(text);
}

const GENERIC = wordSet('kind kinds type types sort sorts name names example examples term word one form');
const TIMES = wordSet('year years date day month time century decade hour birthday deadline');
const PLACES = wordSet('city country state town place continent location region nation');
const AMOUNTS = wordSet(`number percentage percent amount age price cost population height weight length temperature
  size speed distance salary score`);

const ADVICE = /^what (to do|(do|should|can|must) (i|we|you) do)\b/;

const isGap = (word: Word) => word.tag === 'WH' || /^_+$/.test(word.text);

/** The question word: the first of the last sentence, unless that opens a clause such as "When it rains,". */
function findGap(words: Word[]): number {
  const blank = words.findIndex((word) => /^_+$/.test(word.text));
  if (blank >= 0) return blank;
  const gaps = words.flatMap((word, place) => (isGap(word) ? place : []));
  const asks = (place: number) => {
    if (/^(when|where)$/.test(words[place].lower)) return !!words[place + 1] && isAuxiliary(words[place + 1]);
    return place === 0 || words[place].lower === 'what' || words[place].lower === 'how' || !isNoun(words[place - 1]);
  };
  const opened =
    isAuxiliary(words[0]) && !gaps.some((place) => words[place].lower === 'what' && place > words.length - 4);
  return opened ? -1 : (gaps.find(asks) ?? gaps[0] ?? -1);
}

/** The head of the noun phrase at `start`, looking through "kind of" and "name of". */
function focusAt(words: Word[], start: number): { focus?: Word; end: number } {
  const phrase = phraseFrom(words, start);
  const end = start + phrase.length;
  const head = phrase.findLast(isNoun);
  if ((!head || GENERIC.has(head.lower)) && /^(of|for)$/.test(words[end]?.lower)) return focusAt(words, end + 1);
  return { focus: head && !GENERIC.has(head.lower) ? head : undefined, end };
}

function kindOf(wh: string, next: Word | undefined, focus: Word | undefined): Kind {
  if (wh === 'how') {
    if (next?.lower === 'many') return 'count';
    return next && /^(JJ|RB)/.test(next.tag) ? 'amount' : next?.lower === 'come' ? 'why' : 'how';
  }
  if (/^who/.test(wh)) return 'who';
  if (wh === 'when' || wh === 'where' || wh === 'why') return wh;
  if (focus && TIMES.has(focus.lower)) return 'when';
  if (focus && PLACES.has(focus.lower)) return 'where';
  return focus && AMOUNTS.has(focus.lower) ? 'amount' : 'what';
}

export function parseQuestion(senses: Senses, text: string): Question {
  const sentences = [...sentencesOf(plain(text))].map((sentence) => senses.parse(sentence));
  const asking = sentences.findLast((words) => words.some(isGap)) ?? sentences.at(-1) ?? [];
  return { ...analyse(asking), words: sentences.flat() };
}

export function analyse(all: Word[]): Question {
  const words = all.slice(0, all.findLastIndex((word) => !/^[?.!:]$/.test(word.text)) + 1);
  const negated = words.some((_, place) => isNegator(words, place));
  const question: Question = { words: all, kind: 'what', gap: 'complement', sortal: [], negated };
  if (words.length === 0) return question;
  const at = findGap(words);
  const verbAfter = (start: number) => {
    const place = words.findIndex((word, i) => i >= start && isVerb(word) && !inPhrase(words, i));
    if (place >= 0) Object.assign(question, { verb: words[place], roles: rolesOf(words, place) });
    return place;
  };
  if (at < 0) {
    verbAfter(0);
    const isPhrase = words.every((word, place) => inPhrase(words, place) || isPreposition(word));
    if (isAuxiliary(words[0]) || (all.at(-1)?.text === '?' && !isPhrase && !isAuxiliary(words[words.length - 1]))) {
      return { ...question, kind: 'yesno' };
    }
    return isPhrase
      ? { ...question, topic: words, focus: headOf(phraseFrom(words, 0)) }
      : { ...question, before: words.at(-1) };
  }

  const wh = words[at].lower;
  const measured = wh === 'how' && /^(JJ|RB)/.test(words[at + 1]?.tag ?? '');
  const takesNoun = measured ? /^(many|much)$/.test(words[at + 1].lower) : /^(what|which|whose|_+)$/.test(wh);
  const start = at + (measured ? 2 : 1);
  const { focus, end } =
    takesNoun && words[start]?.tag !== 'DT' ? focusAt(words, start) : { focus: undefined, end: start };
  question.focus = wh === 'whose' ? undefined : (focus ?? (measured && !takesNoun ? words[at + 1] : undefined));
  question.sortal = measured ? [words[at + 1]] : focus ? [focus] : [];
  if (at > 0 && isPreposition(words[at - 1])) question.preposition = words[at - 1].lower;
  else if (isPreposition(words[words.length - 1])) question.preposition = words[words.length - 1].lower;

  const fronted = at <= 1 || words[at - 1].text === ',' || (words[at - 2].text === ',' && !!question.preposition);
  const verb = verbAfter(fronted ? end : 0);
  const helper = words.findIndex((word, place) => place >= end && isAuxiliary(word));
  const helped = helper >= 0 && (verb < 0 || helper < verb);
  const inverted =
    helped && words.slice(helper + 1, verb < 0 ? undefined : verb).some((word) => isNoun(word) || word.tag === 'PRP');
  const copular =
    helped &&
    words[helper].tag === 'BE' &&
    (verb < 0 || (inverted && words.slice(helper, verb).some((word) => /^(that|who|which|to)$/.test(word.lower))));
  if (!fronted || wh.startsWith('_')) {
    question.gap = at <= 1 && end < words.length ? 'subject' : 'object';
    [question.before, question.after] = [words[at - 1], words[end]];
  } else if (copular) {
    if (!question.focus && /^wh(at|ich|o)$/.test(wh) && helper === end)
      question.focus = focusAt(words, helper + 1).focus;
    const rest = words.slice(helper + 1);
    const nominal = rest.every(
      (word, i) =>
        inPhrase(rest, i) ||
        /^(of|and|["“”'‘’])$/.test(word.lower) ||
        (i > 0 &&
          rest[0].lower === 'the' &&
          /^(for|in)$/.test(word.lower) &&
          !GENERIC.has(rest[i - 1].lower) &&
          i < rest.length - 1),
    );
    const named = nominal && rest.some((word) => (isKey(word) && !isFrame(word)) || isPerson(word));
    if (named && helper === at + 1 && /^wh(at|o)$/.test(wh))
      question.topic = rest.filter((word) => word.tag !== 'PUNCT' || word.text === '-');
  } else if (inverted && !(words[helper].tag === 'HAVE' && verb < 0)) {
    question.gap = 'object';
    question.before = question.preposition ? words.at(-1) : question.verb;
  } else {
    question.gap = 'subject';
    question.after = words[end];
  }
  if (question.preposition || (/^(when|where|why|how)$/.test(wh) && !takesNoun)) question.gap = 'oblique';
  if (/^(call|name)$/.test(question.verb?.stem ?? '') && helped && !question.focus) {
    // In "What do we call a young dog?" and "What is a young dog called?", the answer is a sort of dog.
    question.focus = focusAt(words, words[helper].tag === 'BE' ? helper + 1 : verb + 1).focus;
  }
  question.kind = kindOf(
    wh,
    words[at + 1],
    /^(call|name)$/.test(question.verb?.stem ?? '') ? undefined : question.focus,
  );
  if (
    ADVICE.test(
      words
        .slice(at, at + 4)
        .map(({ lower }) => lower)
        .join(' '),
    )
  )
    question.kind = 'how';
  return question;
}

/** "What does the liver do?" */
export const asksRole = ({ kind, words }: Question): boolean =>
  kind === 'what' && words.findLast(({ tag }) => tag !== 'PUNCT')?.tag === 'DO';

/** "What is it called?", "What is the word for it?" */
export const asksForTerm = ({ words }: Question): boolean =>
  words.some(({ stem }) => /^(call|term|name|know|word)$/.test(stem));

/** Each "or" doubles the questions. */
const MOST_ORS = 3;

/** "Is it red or blue?" as one question for each alternative. */
export function alternatives({ words }: Question): { words: Word[]; option: Word[] }[] {
  const or = words.findLastIndex((word) => word.lower === 'or');
  if (or < 2 || words.filter((word) => word.lower === 'or').length > MOST_ORS) return [];
  const second = phraseFrom(words, or + 1);
  const whole = phraseTo(words, or);
  const first = second[0]?.tag === 'DT' ? whole : whole.slice(-Math.max(1, second.length));
  if (first.length === 0 || second.length === 0) return [];
  const [head, tail] = [words.slice(0, or - first.length), words.slice(or + 1 + second.length)];
  return [first, second].map((option) => ({ words: [...head, ...option, ...tail], option }));
}
