import { isJoined, isName, type Word } from '../senses/word.ts';
import { inPhrase, isNegator, isThirdPerson, mainVerb, opensClause, phraseFrom } from './clause.ts';
import { isKey } from './cue.ts';
import type { Match } from './match.ts';
import type { Question } from './question.ts';

export interface Definition {
  start: number;
  end: number;
  /** How surely this wording defines, from 0 to 1. */
  strength: number;
}

const ALSO = `(?:(?:also|often|generally|usually|simply|now|commonly|sometimes|therefore|thus|then|best) )*`;
const ASIDE = String.raw`^(?:["”*] )*(?:\( [^)]*\) |, (?:or|also|which|sometimes|on the other hand|however|then) [^,]*, )?`;

/** What follows the term. The definition starts where the pattern ends. */
const FOLLOWING: [RegExp, number][] = [
  [
    `${ASIDE}(?:(?:is|are|can be|may be) ${ALSO}(?:defined|described) as|(?:shall )?${ALSO}(?:refers? to|means?|stands for|denotes)) `,
    1,
  ],
  [`${ASIDE}(?:is|are|was|were|am|'s|'m) ${ALSO}(?=(?:an?|the|any|one|when|what|how) )`, 0.95],
  [`${ASIDE}[:=—–] (?:\\( [^)]*\\) )?`, 0.93],
  [`${ASIDE}(?:occurs?|happens?|involves?|describes?|consists? of|(?:states?|holds?|asserts?|says) that) `, 0.7],
  [`${ASIDE}, (?:which (?:is|are|means)|who (?:is|was)|or|meaning) `, 0.65],
  [`${ASIDE}(?:is|are|was|were|am|'s|'m) ${ALSO}`, 0.6],
  [`${ASIDE}, (?=(?:an?|the) )`, 0.5],
].map(([pattern, strength]) => [new RegExp(pattern as string), strength as number]);

/** What comes before the term. The definition ends where the pattern starts. */
const PRECEDING: [RegExp, number][] = [
  [
    new RegExp(
      `(?:, )?(?:(?:which |that )?(?:is|are|was|were) )?${ALSO}(?:called|known as|termed|referred to as) (?:an? |the )?(?:["“] )?$`,
    ),
    0.75,
  ],
  [/(?:is|are|was|were) (?=the $|my $|your $)\w+ $/, 0.6],
  [/(?<=^(?:\S+ ){1,5})(?:is|was) $/, 0.5],
];

/** "Who is the landlord?" asks for a name, and not for what landlords are or do. */
export const asksForHolder = ({ kind, topic }: Question): boolean =>
  kind === 'who' && topic?.[0].lower === 'the' && topic.at(-1)?.tag === 'NN';

/**
 * How near a definition lies to what its word usually means: "a tall woody plant" is near "tree", and "a connected
 * graph" is not. Undefined for a topic of several words, or one too rare to have a usual meaning.
 */
export function typicality({ words, cue }: Match, { start, end }: Definition): number | undefined {
  const [topic, second] = (cue.question.topic ?? []).filter(isKey);
  if (!topic?.sense.vector || second) return undefined;
  const others = words.slice(start, end).filter((word) => isKey(word) && word.stem !== topic.stem);
  const [nearest = 0, next = 0] = others.map(({ sense }) => topic.sense.similarity(sense)).sort((a, b) => b - a);
  const namesKind = others.some(({ stem }) => topic.sense.isA(stem));
  const isCircular = words.slice(start, end).some(({ lower }) => lower === topic.lower);
  return (nearest + next) / 2 + 0.12 * (+namesKind - +isCircular);
}

/** The stretch of a sentence that says what the question's topic is, if its wording does so. */
export function definitionIn({ words, cue }: Match): Definition | undefined {
  const topic = (cue.question.topic ?? []).filter(isKey).map((word) => word.stem);
  if (topic.length === 0) return undefined;
  const keys = words.flatMap((word, place) => (isKey(word) || topic.includes(word.stem) ? place : []));
  const joined = (from: number, to?: number) =>
    words
      .slice(from, to)
      .map((word) => `${word.lower} `)
      .join('');
  const count = (text: string) => text.split(' ').length - 1;
  const found: Definition[] = [];
  for (let k = 0; k + topic.length <= keys.length; k++) {
    if (!topic.every((stem, i) => words[keys[k + i]].stem === stem)) continue;
    const [first, after] = [keys[k], keys[k + topic.length - 1] + 1];
    const bracketed = words[first - 1]?.text === '(' && words[after]?.text === ')';
    if (
      (inPhrase(words, after) && words[after].tag !== 'DT') ||
      (isJoined(words[first]) && words[first - 1]?.text === '-')
    )
      continue;
    let lead = first;
    // A surname stands for the whole name, but "operant conditioning" is not "conditioning".
    while (words[first].tag === 'NNP' && cue.question.kind === 'who' && /^(NNP|\.)$/.test(words[lead - 1]?.tag)) lead--;
    const introduces = (place: number) =>
      /^(an?|the|to|["“*])$/.test(words[place]?.lower) ||
      (/^(term|word)$/.test(words[place]?.lower) && words[place - 1]?.lower === 'the');
    while (introduces(lead - 1)) lead--;
    const prior: Word | undefined = words[lead - 1];
    const modified = prior !== undefined && inPhrase(words, lead - 1) && lead === first;
    // The stemmer joins "organ" to "organism", which a definition must not.
    const spelt = cue.question.topic?.findLast(isKey)?.lower ?? '';
    const sure =
      Math.abs(spelt.length - words[after - 1].lower.length) <= 1 ||
      ((words[after - 1].tag === 'NNS') !== spelt.endsWith('s') &&
        Math.abs(spelt.length - words[after - 1].lower.length) <= 2) ||
      /^(i|you)$/.test(topic[0])
        ? 1
        : 0.4;

    const next = after + +bracketed;
    const rest = joined(next);
    const name = asksForHolder(cue.question) && !modified ? phraseFrom(words, next + +(words[next]?.text === ',')) : [];
    if (name.length > 0 && name.every((word) => isName(word) || word.text === '.') && words[next].text === ',') {
      found.push({ start: next + 1, end: next + 1 + name.length, strength: 0.85 * sure });
    }
    const [pattern, strength] = FOLLOWING.find(([each]) => each.test(rest)) ?? [];
    if (pattern && strength && (!modified || bracketed)) {
      const start = next + count(pattern.exec(rest)?.[0] ?? '');
      // "Raining cats and dogs means…" says nothing of dogs.
      if (prior?.tag === 'CC' && mainVerb(words.slice(0, lead)) < 0 && !/^(are|were) /.test(rest) && !bracketed)
        continue;
      const isSubject =
        !prior || bracketed || /^(PUNCT|CC|RB)/.test(prior.tag) || /^(that|while|whereas)$/.test(prior.lower);
      const aside = words[start - 1].text === ',' || words[next].text === ',';
      const stop = words.findIndex(
        (word, place) =>
          place > start &&
          (word.text === ';' ||
            opensClause(words, place) ||
            (aside && word.text === ',' && words[place + 1]?.tag !== 'JJ')),
      );
      const end = stop < 0 ? words.findLastIndex((word) => !/^[.!]$/.test(word.text)) + 1 : stop;
      const plain = start < end && !isNegator(words, start) && !/^(VBN|VBG|IN|RB)/.test(words[start].tag);
      const place = lead === 0 ? 1 : isSubject ? 0.88 : aside ? 0.75 : 0.3;
      if (start < end && !isNegator(words, start))
        found.push({ start, end, strength: strength * sure * place * (plain || strength > 0.65 ? 1 : 0.6) });
    }
    const preceding = joined(0, first);
    for (const [each, weight] of PRECEDING) {
      const cut = each.exec(preceding);
      const end = cut ? count(preceding.slice(0, cut.index)) : 0;
      const start = words.slice(0, end).findLastIndex((word) => word.text === ';') + 1;
      const vague = end - start < 4 && (isThirdPerson(words[start]) || /^(this|these|that)$/.test(words[start].lower));
      if (
        end > start &&
        !modified &&
        words[after]?.lower !== 'of' &&
        (weight > 0.5 || words[first].tag === 'NNP') &&
        (weight > 0.7 || !words[after + 1])
      )
        found.push({ start, end, strength: weight * sure * (vague ? 0.6 : 1) });
    }
  }
  // Of two definitions, the fuller says more.
  for (const each of found) each.strength *= 0.88 + 0.01 * Math.min(12, each.end - each.start);
  const named = ({ start, end }: Definition) => words.slice(start, end).some(isName) || words[start].tag === 'DT';
  return found.filter((each) => !asksForHolder(cue.question) || named(each)).sort((a, b) => b.strength - a.strength)[0];
}
