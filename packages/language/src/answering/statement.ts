import { wordSet } from '@brain/text';
import { Role } from '../hippocampus/hippocampus.ts';
import { stemOf } from '../senses/tokens.ts';
import { isAuxiliary, isNoun, isVerb, type Word, written } from '../senses/word.ts';
import { headOf, inPhrase, mainVerb, phraseFrom, phraseTo, rolesOf, subjectOf } from './clause.ts';
import { isFrame, isKey } from './cue.ts';
import { best } from './evidence.ts';
import type { Match } from './match.ts';
import { asksRole } from './question.ts';

/**
 * Wording that states outright what was asked. A short question shares all its words with many sentences of a long
 * book, and only the way that they are put together tells which one answers it.
 */
export interface Statement {
  /** From 0 to 1. */
  strength: number;
  /** Where the answer stands, if the wording shows that too. */
  span?: [start: number, end: number];
  /** Whether the rest of what was asked is in the sentence before. */
  continues?: boolean;
}

const WORKINGS = wordSet('function functions role purpose');
const CONTRASTS = wordSet('whereas while unlike but contrast differs differ difference differences');
const HOLDING = new Set(['contain', 'possess', 'include'].map(stemOf));
const LINKS = /^(is|are|was|were|include|includes|included|:)$/;

/** The end of the clause that `start` is in, short of any citation in brackets. */
function clauseEnd(words: Word[], start: number): number {
  const stop = words.findIndex(
    (word, place) =>
      place > start &&
      (word.text === ';' ||
        (word.text === '(' &&
          /^\)\.?$/.test(
            words
              .slice(-2)
              .map(({ text }) => text)
              .join(''),
          ) &&
          !words.slice(place + 1).some(({ text }) => text === '('))),
  );
  return stop < 0 ? words.findLastIndex((word) => !/^[.!]$/.test(word.text)) + 1 : stop;
}

/** How fully a phrase is the thing that the question names: 0 if its head is another, and less for each added word. */
function sameThing({ words, terms }: Match, phrase: Word[]): number {
  const termOf = (word: Word) => terms[words.indexOf(word)];
  const head = headOf(phrase);
  if (!head || !termOf(head)) return 0;
  const spelt = termOf(head)?.word;
  const extra = phrase.filter(
    (word) => isKey(word) && !termOf(word) && word.tag !== 'CD' && !(word.tag === 'NNP' && spelt?.tag === 'NNP'),
  );
  const owned = phrase.some((word) => word.tag === 'PRP$' && !termOf(word));
  return 0.7 ** (extra.length + +owned) * (spelt?.stem === head.stem ? 1 : 0.7);
}

/** "Who invented the gin?": the same act, with the one that is named in the same part. */
function act(match: Match): Statement | undefined {
  const { cue, words, terms, roles, verb, negated } = match;
  const { question } = cue;
  if (!roles || !question.roles || match.casting <= 0 || negated[verb] !== question.negated) return undefined;
  const term = terms[verb];
  const sameAct = !term ? 0.5 : term.word.stem === words[verb].stem ? 1 : 0.8;
  const [named, open] =
    sameThing(match, roles.agent) >= sameThing(match, roles.patient)
      ? [roles.agent, roles.patient]
      : [roles.patient, roles.agent];
  const filled = question.gap === 'oblique' || open.some((word) => isKey(word) && !terms[words.indexOf(word)]);
  return { strength: sameAct * sameThing(match, named) * (filled ? 1 : 0.4) };
}

/** "How many legs does a spider have?" */
function possession(match: Match): Statement | undefined {
  const { cue, words, negated } = match;
  if (cue.question.verb || !cue.question.words.some((word) => word.tag === 'HAVE')) return undefined;
  const strengths = words.map((word, place) => {
    if ((word.tag !== 'HAVE' && !HOLDING.has(word.stem)) || negated[place]) return 0;
    const { agent, patient } = rolesOf(words, place);
    const [owner, owned] = [sameThing(match, agent), sameThing(match, patient)];
    return cue.question.gap === 'subject' ? owned : owner * (cue.question.sortal.some(isNoun) ? 0.3 + 0.7 * owned : 1);
  });
  return { strength: Math.max(...strengths) };
}

/** "What does the liver do?": a sentence in which it does something. */
function workings(match: Match): Statement | undefined {
  const { cue, words } = match;
  const { question } = cue;
  const last = question.words.findLast((word) => word.tag !== 'PUNCT');
  const asks =
    asksRole(question) ||
    WORKINGS.has(question.focus?.lower ?? '') ||
    (question.kind === 'how' && last?.stem === 'work');
  const verb = mainVerb(words);
  if (!asks || verb < 0) return undefined;
  const subject = phraseFrom(subjectOf(words), 0);
  const rest = words.slice(verb + 1, verb + 8);
  const serves =
    rest.some((word) => /^(responsible|involved|essential|that|which|role|used)$/.test(word.lower)) ||
    /^(used|involved)$/.test(words[verb].lower);
  const acts = /^VB[ZP]?$/.test(words[verb].tag) && rest.some(isNoun);
  if (!serves && !acts) return undefined;
  const start = words.findIndex((word, place) => place >= subject.length && (isAuxiliary(word) || place === verb));
  return {
    strength: sameThing(match, subject) * (serves ? 1 : 0.9),
    span: [start + +(words[start].tag === 'BE'), clauseEnd(words, start)],
  };
}

export const asksForWorkings = (word: Word): boolean => WORKINGS.has(word.lower);

/** "What does DNA stand for?": words whose letters spell it, beside it in brackets. */
function expansion({ cue, words }: Match): Statement | undefined {
  const short = cue.question.words.find((word) => /^\p{Lu}{2,8}s?$/u.test(word.text));
  const asked = cue.question.words.some((word) => /^(stand|short|abbrevi|acronym)$/.test(word.stem));
  if (!short || !(asked || cue.question.topic?.length === 1)) return undefined;
  // To "What is DNA?", a definition is the better answer.
  const strength = asked ? 1 : 0.6;
  const at = words.findIndex((word) => word.stem === short.stem);
  const spells = (start: number, end: number) =>
    start >= 0 &&
    words[start]?.lower[0] === short.lower[0] &&
    new RegExp([...short.lower.replace(/s$/, '')].join('.*')).test(
      words
        .slice(start, end)
        .map(({ lower }) => lower)
        .join(''),
    );
  if (words[at + 1]?.text === '(') {
    const end = words.findIndex((word, place) => place > at && word.text === ')');
    if (end > 0 && spells(at + 2, end)) return { strength, span: [at + 2, end] };
  }
  for (let start = at - 2; words[at - 1]?.text === '(' && start >= at - 2 * short.text.length - 2; start--) {
    if (spells(start, at - 1)) return { strength, span: [start, at - 1] };
  }
  return undefined;
}

/** "What is the difference between A and B?": one sentence that sets them against each other. */
function contrast({ cue, words, trace }: Match): Statement | undefined {
  const isContrast = (word: Word) => /^differ/.test(word.lower);
  if (
    !cue.question.words.some(isContrast) ||
    !cue.question.words.some((word) => /^(between|from|and)$/.test(word.lower))
  )
    return undefined;
  const both = cue.needed.every((term) => isContrast(term.word) || trace.presence(term).exact);
  const turn = words.find((word) => CONTRASTS.has(word.lower));
  return both && turn ? { strength: isContrast(turn) ? 0.6 : 0.9, span: [0, words.length] } : undefined;
}

/** "What are the symptoms of flu?": that phrase, in either order, on one side of "are", "include" or a comma. */
function relation(match: Match): Statement | undefined {
  const { cue, words, terms, negated } = match;
  const { topic, focus } = cue.question;
  const described =
    topic?.some((word) => /^(POS|PRP\$|IN)$/.test(word.tag)) || (topic?.[0].lower === 'the' && focus?.tag !== 'NNP');
  if (!described || !focus || cue.terms.length < 2) return undefined;
  const wanted = cue.terms.filter(
    (term) => !/^(IN|RP)$/.test(term.word.tag) && (!isFrame(term.word) || term.word === focus),
  );
  const found = terms.flatMap((term, at): Statement[] => {
    if (term?.word.stem !== focus.stem || negated[at]) return [];
    const start = at + 1 - phraseTo(words, at + 1).length;
    let end = at + phraseFrom(words, at).length;
    if (end === at || headOf(words.slice(start, end)) !== words[at]) return [];
    // "Water has a density of one gram per cubic centimeter."
    const isHad = /^(with|has|have|had)$/.test(words[start - 1]?.lower) && words[end]?.lower === 'of';
    if (isHad && wanted.every((each) => terms.slice(0, end).includes(each))) {
      const stop = words.findIndex((word, place) => place > end && /^(,|and|but)$/.test(word.lower));
      return [{ strength: 0.9, span: [end + 1, stop < 0 ? clauseEnd(words, end) : stop] }];
    }
    const lacks = () => wanted.some((each) => !terms.slice(start, end).includes(each));
    while (/^(of|in|for|to|on)$/.test(words[end]?.lower) && inPhrase(words, end + 1))
      end += 1 + phraseFrom(words, end + 1).length;
    if (lacks()) {
      // "The key is in the lockbox. The code is 4471."
      const previous = match.trace.neighbour(-1);
      const isCarried = wanted.every((each) => each === term || previous?.presence(each).exact);
      const isBare = at === 1 && end === 2 && words[0].lower === 'the' && words[2]?.tag === 'BE' && !negated[4];
      return isCarried && isBare && words[3]?.nominal
        ? [{ strength: 0.6, span: [3, clauseEnd(words, 2)], continues: true }]
        : [];
    }
    const extra = words
      .slice(start, end)
      .filter(
        (word, i) =>
          isKey(word) &&
          !isFrame(word) &&
          !terms[start + i] &&
          word.tag !== 'CD' &&
          !/^(world|earth|major|primary)$/.test(word.lower),
      );
    const fit =
      0.72 ** extra.length *
      ((words[at].tag === 'NNS') === (focus.tag === 'NNS') ? 1 : 0.45) *
      (words[at].stem === focus.stem ? 1 : 0.7);
    const link = words.findIndex((word, place) => place >= end && !/^(RB|MD)/.test(word.tag));
    const governed = /^(IN|TO|VB)/.test(words[start - 1]?.tag ?? '');
    if (
      LINKS.test(words[link]?.lower) &&
      !negated[link + 2] &&
      (!governed || words[link].text === ':') &&
      !isVerb(words[link + 1] ?? words[link])
    )
      return [{ strength: fit, span: [link + 1, clauseEnd(words, link)] }];
    const before = words[start - 1];
    const equated =
      (before?.tag === 'BE' ||
        (before?.text === ',' && words[start].lower === 'the') ||
        before?.lower === 'as' ||
        before?.stem === 'becom') &&
      words[start].lower !== 'a';
    // "Mars is the Roman god of war."
    const subject = subjectOf(words);
    const isNamed = equated && !match.trace.inProse && subject.length === start - 1 && cue.question.kind === 'who';
    if (isNamed && subject.length <= 4 && !terms.slice(0, start).some(Boolean))
      return [{ strength: 0.9 * fit, span: [0, subject.length] }];
    return [{ strength: fit * (equated || (words[end]?.text === ',' && !governed) ? 0.9 : 0.3) }];
  });
  return best(found, 1, ({ strength }) => strength)[0];
}

/** "What do I do if it leaks?": a sentence that sets the same condition. */
function condition({ cue, words, terms }: Match): Statement | undefined {
  const opens = (word: Word) => word.lower === 'if';
  const start = words.findIndex(opens);
  if (start < 0 || cue.question.kind !== 'how' || !cue.question.words.some(opens)) return undefined;
  const comma = words.findIndex((word, place) => place > start && word.text === ',');
  const clause = terms.slice(start, comma < 0 ? undefined : comma);
  const things = cue.needed.filter((term) => isNoun(term.word));
  return things.length > 0 && things.every((term) => clause.includes(term)) ? { strength: 0.8 } : undefined;
}

/** "Who is the controller?": a row in which that is a whole cell. */
function entry({ cue, trace }: Match): Statement | undefined {
  if (trace.role !== Role.row || !cue.needed.every((term) => trace.presence(term).exact)) return undefined;
  const asked = ` ${written(cue.question.words).replace(/[?.!]+$/, '')} `.toLowerCase();
  const values = trace.text
    .toLowerCase()
    .split('; ')
    .map((cell) => cell.slice(cell.indexOf(': ') + 2));
  return values.some((value) => asked.includes(` ${value} `)) ? { strength: 0.9 } : undefined;
}

export function statementIn(match: Match): Statement | undefined {
  const found = [act, possession, workings, expansion, contrast, relation, condition, entry].flatMap(
    (form) => form(match) ?? [],
  );
  return best(found, 1, ({ strength }) => strength).find(
    ({ strength, span }) => strength > 0 && (!span || span[0] < span[1]),
  );
}
