/** What speaks for one of a question's given choices. */
import { isNegator, type Sense, type Word } from '@brain/text';
import { addScaled, cosine, maxOf, sumOf } from '@brain/text/maths';
import type { Field } from '../../hippocampus/hippocampus.ts';
import type { View } from '../competition.ts';
import { gistOfSenses, isContent, rarity } from '../match.ts';
import type { Meeting, Option } from '../options.ts';

const best = (o: Option, value: (meeting: Meeting) => number) => maxOf(o.meetings, value);
const joint = ({ asked, chosen }: Meeting) => asked.headed * chosen.own;
const keysOf = (senses: Sense[]) => senses.filter(isContent);
const meaningOf = (senses: Sense[]) =>
  keysOf(senses).reduce(
    (sum, key) => (key.vector ? addScaled(sum, key.vector, rarity(key)) : sum),
    new Float32Array(100),
  );
const own = (o: Option) => o.words.map(({ sense }) => sense);
const ofQuestion = (o: Option) => o.paper.question.words.map(({ sense }) => sense);

/** How near the choice's words come, on average, to the nearest of some others. */
function nearness(senses: Sense[], others: Sense[]): number {
  const [keys, rest] = [keysOf(senses), keysOf(others)];
  const near = (key: Sense) => maxOf(rest, (other) => (other.stem === key.stem ? 1 : key.similarity(other)));
  return sumOf(keys, (key) => rarity(key) * near(key)) / (sumOf(keys, rarity) || 1);
}

/** Over the passages that answer the bare question, by their shares. */
const overAnswers = ({ paper: { ranked } }: Option, value: (passage: (typeof ranked)[number]) => number) =>
  sumOf(ranked, (passage) => passage.share * value(passage)) / (sumOf(ranked, ({ share }) => share) || 1);

const rivalsOf = (o: Option) => o.paper.options.filter((other) => other !== o);

/** The share of the neighbouring key words of a text that are neighbours in an engram too. */
function pairsIn({ paper }: Option, words: Word[], engram: number): number {
  const stemsOf = (senses: Sense[]) => keysOf(senses).map(({ stem }) => stem);
  const [keys, held] = [
    stemsOf(words.map(({ sense }) => sense)),
    ` ${stemsOf(paper.traces.of(engram).senses).join(' ')} `,
  ];
  return (
    sumOf(keys.slice(1).keys(), (i) => held.includes(` ${keys[i]} ${keys[i + 1]} `)) / Math.max(1, keys.length - 1)
  );
}

const overTopics = ({ paper }: Option, value: (field: Field, first: number, end: number) => number, least = 0.005) =>
  sumOf(paper.topics, ({ span, field, share }) => (share < least ? 0 : share * value(field, ...span)));

/** In its best sentence: how much of the question lies close to its words. */
function closeness({ cue, paper, sentence }: Option): number {
  const senses = sentence?.senses ?? [];
  const places = senses.flatMap(({ text }, i) => (cue.maskOf(text) && !paper.cue.maskOf(text) ? i : []));
  return sumOf(senses.entries(), ([i, sense]) =>
    paper.cue.maskOf(sense.text) ? maxOf(places, (at) => rarity(sense) * 0.85 ** Math.abs(at - i)) : 0,
  );
}

const SUPPORT: Record<string, (o: Option) => number | boolean> = {
  'in one sentence': (o) => best(o, ({ asked, chosen }) => asked.own * chosen.own),
  'in one sentence, with headings': (o) => best(o, joint),
  'in one sentence, the question first': (o) => best(o, ({ asked, chosen }) => asked.headed ** 2 * chosen.own),
  'in one sentence, the choice first': (o) => best(o, ({ asked, chosen }) => asked.headed * chosen.own ** 2),
  'by weight in one sentence': (o) => best(o, ({ weight }) => weight),
  'question nearby': (o) => best(o, ({ asked, chosen }) => asked.nearby * chosen.own),
  'choice nearby': (o) => best(o, ({ asked, chosen }) => asked.own ** 2 * chosen.nearby),
  'choice in the heading': (o) => best(o, ({ asked, chosen }) => asked.own ** 2 * chosen.headed),
  'both nearby': (o) => best(o, ({ asked, chosen }) => asked.nearby * chosen.nearby),
  'question in the paragraph': (o) => best(o, ({ asked, chosen }) => asked.paragraph * chosen.own ** 2),
  'both in the paragraph': (o) => best(o, ({ asked, chosen }) => asked.paragraph * chosen.paragraph),
  'summed over sentences': (o) => sumOf(o.meetings, (meeting) => joint(meeting) ** 3),
  'mean over its sentences': (o) =>
    sumOf(o.meetings, ({ asked, chosen }) => asked.nearby ** 2 * chosen.own ** 4) /
    (0.5 + sumOf(o.meetings, ({ chosen }) => chosen.own ** 4)),
  'in one sentence, without its rivals': (o) =>
    best(
      o,
      ({ asked, chosen, engram, field }) =>
        asked.nearby * (chosen.own - maxOf(rivalsOf(o), (rival) => rival.shareOf(field, engram))),
    ),
  'in the answering sentences, without its rivals': (o) =>
    overAnswers(o, ({ match: { scale, trace } }) =>
      Math.max(
        0,
        o.shareOf(scale.field, trace.engram) - maxOf(rivalsOf(o), (rival) => rival.shareOf(scale.field, trace.engram)),
      ),
    ),
  'with pairs of words in one sentence': (o) =>
    maxOf(
      o.meetings.slice(0, 12),
      ({ asked, chosen, engram }) =>
        (asked.nearby + pairsIn(o, o.paper.question.words, engram)) * (chosen.own + pairsIn(o, o.words, engram)),
    ),
  "gist, against the question's": (o) => cosine(gistOfSenses(own(o)), gistOfSenses(ofQuestion(o))),
  "gist, against the answering sentences'": (o) =>
    overAnswers(o, ({ match }) => cosine(gistOfSenses(own(o)), gistOfSenses(match.news))),
  'gists of both, in one sentence': (o) => {
    const [chosen, asked] = [own(o), ofQuestion(o)].map(gistOfSenses);
    return maxOf(o.meetings.slice(0, 8), ({ engram }) => {
      const { gist } = o.paper.traces.of(engram);
      return Math.max(0, cosine(gist, chosen)) * cosine(gist, asked);
    });
  },
  'by meaning in one sentence': (o) =>
    maxOf(
      o.meetings.slice(0, 6),
      ({ engram }) =>
        nearness(ofQuestion(o), o.paper.traces.of(engram).senses) ** 2 *
        nearness(own(o), o.paper.traces.of(engram).senses),
    ),
  'each term somewhere with the question': (o) =>
    sumOf(o.cue.terms, ({ bit }) => best(o, ({ asked, engram }) => (o.cue.masks[engram] & bit ? asked.nearby : 0))) /
    (o.cue.terms.length || 1),
  'in the paragraphs, with its rivals': (o) =>
    best(
      o,
      ({ asked, chosen, engram, field }) =>
        asked.paragraph * chosen.own * sumOf(rivalsOf(o), (rival) => rival.shareOf(field, engram - 3, engram + 4)),
    ),
  'said anywhere': (o) => best(o, ({ chosen }) => chosen.own),
  'close to the question': closeness,
  'in the answering sentences': (o) => overAnswers(o, ({ match }) => o.shareOf(match.scale.field, match.trace.engram)),
  'in the paragraphs of the question': (o) => overTopics(o, (field, first, end) => o.shareOf(field, first, end)),
  'whole in the paragraphs of the question': (o) =>
    overTopics(o, (field, first, end) => o.shareOf(field, first, end) ** 3),
  'in one sentence of those paragraphs': (o) =>
    overTopics(o, (field, first, end) => maxOf(Array(end - first).keys(), (i) => o.shareOf(field, first + i)) ** 2),
  'around the paragraphs of the question': (o) =>
    overTopics(o, (field, first, end) => o.shareOf(field, first - 12, end + 12) ** 2),
  'near the paragraphs of the question': (o) =>
    overTopics(
      o,
      (_, first, end) =>
        nearness(own(o), Array.from({ length: end - first }, (_, i) => o.paper.traces.of(first + i).senses).flat()),
      0.05,
    ),
  'terms that go together in a stretch': (o) => o.wideAssociation,
  'in the answering phrases': (o) =>
    overAnswers(o, ({ layout, shares }) =>
      sumOf(layout.phrases.entries(), ([i, { words }]) =>
        shares[i] < 0.02
          ? 0
          : (shares[i] * 2 * sumOf(words, ({ text }) => o.cue.maskOf(text) > 0)) / (words.length + o.words.length),
      ),
    ),
  'near the answering sentences': (o) => overAnswers(o, ({ match }) => nearness(own(o), match.news)),
  'like the answering sentences': (o) =>
    overAnswers(o, ({ match }) => cosine(meaningOf(own(o)), meaningOf(match.news))),
  'question near its sentence': (o) => nearness(ofQuestion(o), o.sentence?.senses ?? []),
  'near its own sentence': (o) => nearness(own(o), o.sentence?.senses ?? []),
  'near the question': (o) => nearness(own(o), ofQuestion(o)),
  'like the question': (o) => cosine(meaningOf(own(o)), meaningOf(ofQuestion(o))),
  'terms that go together': (o) => o.association,
  length: (o) => o.words.length,
};

export const CHOICE_VIEW: View<Option> = {
  signals: {
    ...SUPPORT,
    'how often its words are read': (o) =>
      maxOf(o.cue.fields, ({ scale }) => sumOf(scale.reach, Math.log1p) / (scale.reach.length || 1)),
    'share of it never read': (o) =>
      Math.min(
        1,
        ...o.cue.fields.map(({ scale }) => sumOf(scale.reach, (reach) => reach === 0) / (scale.reach.length || 1)),
      ),
    'length of the question': (o) => o.paper.cue.terms.length,
    'the question has an answer': (o) => sumOf(o.paper.ranked, ({ share }) => share),
    'opens its sentence': (o) => o.sentence?.senses.slice(0, 3).some(({ text }) => o.cue.maskOf(text) > 0) ?? false,
    'polarity differs': (o) =>
      [...o.words, ...o.paper.question.words].some(isNegator) !== (o.sentence?.words.some(isNegator) ?? false),
    'opposes its sentence': (o) =>
      own(o).some(
        (sense) =>
          !o.sentence?.senses.some(({ stem }) => stem === sense.stem) &&
          o.sentence?.senses.some((other) => sense.opposes(other)),
      ),
    'shares its sentence with a rival': (o) =>
      o.paper.options.some((other) => other !== o && other.sentence === o.sentence),
    'words shared with rivals': (o) =>
      sumOf(o.paper.options, (other) => (other === o ? 0 : sumOf(other.words, ({ text }) => o.cue.maskOf(text) > 0))) /
      o.words.length,
  },
  compared: Object.keys(SUPPORT),
};
