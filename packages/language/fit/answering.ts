// Fits the competitions of answering from nothing, and writes weights/*.json. Run it from the repository's root:
//   npx tsx --conditions=@brain/source packages/language/fit/answering.ts PRACTICE [--trial] [STAGE...]
// PRACTICE has a folder for each outside set: see `outsideShelf`. The stored weights are from corpora/practice and from
// parts of QED (Lamm et al. 2021), SelQA (Jurczyk, Zhai and Choi 2016), SQuAD (Rajpurkar et al. 2016) and FairytaleQA
// (Xu et al. 2022). With --trial, a fifth of the questions are held back, and the marks on those are printed.
import { writeFileSync } from 'node:fs';
import { argmax, hashText, softmax } from '@brain/text/maths';
import { type Example, fitReadout } from '../../text/fit/readout.ts';
import { terms } from '../generated/weights.cjs';
import { CHOICES, ODD_ONES, readPaper } from '../src/answering/choices.ts';
import { Competition } from '../src/answering/competition.ts';
import { Cue, nearly } from '../src/answering/cue.ts';
import type { Match } from '../src/answering/match.ts';
import { Layout, type Phrase } from '../src/answering/phrases.ts';
import { Question } from '../src/answering/question.ts';
import {
  candidatesFor,
  contenderOf,
  type Genre,
  genreOf,
  PASSAGES,
  PHRASES,
  SHORTLIST,
  shortlist,
  VERDICTS,
} from '../src/answering/ranking.ts';
import { PHRASE_VIEW } from '../src/answering/signals/phrase.ts';
import { patternOf } from '../src/answering/terms.ts';
import type { Traces } from '../src/answering/trace.ts';
import { brainsFor } from './brains.ts';
import { allShelves, f1, holds, type Item, isQuoted } from './practice.ts';
import { type Lesson, type Teaching, teach } from './teach.ts';

/** How much a question of each set counts. Real searches are few and matter most; fairy tales are many and odd. */
const WEIGHT: Record<string, number> = {
  searches: 2.5,
  paraphrases: 1.3,
  squad: 0.7,
  stories: 0.25,
  manuals: 1.5,
  frames: 0.8,
  'recollections.txt': 1.5,
  'curious.txt': 1.3,
};
/** Near misses are two in five of the questions on facts here, and far fewer of those that people ask. */
const NEAR_MISS = 0.8;

const [outside, ...flags] = process.argv.slice(2);
const isTrial = flags.includes('--trial');
const stages = flags.filter((flag) => flag !== '--trial');
const brains = await brainsFor(await allShelves(outside));

interface Sitting extends Lesson {
  set: string;
  /** Whether it is about documents, or about told facts and lessons. */
  genre: Genre;
  /** From 0 to 9. Neighbouring questions are about the same passages, and so share a fold. */
  fold: number;
}

function sittings(
  candidatesOf: (item: Item, traces: Traces, fold: number) => Lesson['candidates'] | undefined,
): Sitting[] {
  const all: Sitting[] = [];
  let count = 0;
  for (const [{ set, items, documents }, traces] of brains()) {
    const genre = documents.length === 0 || /^(told|school)$/.test(documents[0].kind ?? '') ? 'facts' : 'prose';
    for (const item of items) {
      const fold = hashText(String(count++ >> 5)) % 10;
      const candidates = candidatesOf(item, traces, fold);
      const isMiss = genre === 'facts' && item.quotes.length === 0 && !item.choices;
      const weight = (WEIGHT[set.replace(/-\d.*/, '')] ?? 1) * (isMiss ? NEAR_MISS : 1);
      if (candidates?.length) all.push({ set, genre, fold, candidates, weight });
    }
  }
  return all;
}

const isHeldBack = ({ fold }: Sitting) => isTrial && fold < 2;

function fit<Candidate>(name: string, competition: Competition<Candidate>, all: Sitting[], teaching: Teaching): void {
  const weights = teach(
    competition.names,
    all.filter((sitting) => !isHeldBack(sitting)),
    teaching,
  );
  writeFileSync(`packages/language/weights/${name}.json`, JSON.stringify(weights));
  competition.use(weights);
  const marks = all.filter(isHeldBack).map(({ set, candidates }) => {
    const shares = softmax([
      ...candidates.map((each) => competition.drive(each)),
      teaching.none === false ? -Infinity : 0,
    ]);
    const first = argmax(shares.slice(0, -1));
    const onRight = candidates.reduce((sum, { right }, i) => sum + (right ? shares[i] : 0), 0);
    return {
      set,
      hasRight: onRight > 0,
      right: candidates[first].right,
      share: shares[first],
      loss: -Math.log(onRight || (shares.at(-1) as number)),
    };
  });
  const mean = (values: (number | boolean)[]) =>
    (values.reduce((sum: number, value) => sum + Number(value), 0) / values.length).toFixed(3);
  for (const set of isTrial ? [...new Set(marks.map(({ set }) => set)), 'all'] : []) {
    const own = marks.filter((mark) => set === 'all' || mark.set === set);
    const [answerable, stated] = [own.filter(({ hasRight }) => hasRight), own.filter(({ share }) => share >= 0.7)];
    console.log(
      `${name}, ${set}: ${own.length} held back, ${answerable.length} with a right candidate, first ${mean(answerable.map(({ right }) => right))},`,
      `stated ${mean(answerable.map(({ right, share }) => right && share >= 0.7))} at ${mean(stated.map(({ right }) => right))}, loss ${mean(own.map(({ loss }) => loss))}`,
    );
  }
}

function matchesOf({ question: text, choices }: Item, traces: Traces): Match[] {
  const question = new Question(text);
  return choices ? [] : candidatesFor(traces, question, new Cue(traces.memory, question.words));
}

/** A lead-in is as right as the list under it, and a sentence that restates the answer as the one that was quoted. */
function isRight({ trace, own, cue }: Match, item: Item, traces: Traces): boolean {
  const leadsIn =
    item.answers[0] === '*list' && trace.list.length > 0 && isQuoted(traces.memory.text(trace.list[0]), item);
  const restates =
    item.quotes.length > 0 &&
    trace.source.kind === 'school' &&
    item.answers.some((answer) => !/^(yes|no)$/.test(answer) && holds(trace.text, answer));
  return isQuoted(trace.text, item) || leadsIn || (restates && cue.fields.some(({ scale }) => scale.share(own) > 0.6));
}

function fitOf({ extent, text }: Phrase, { answers }: Item): number {
  if (/^(\*|yes|no)$/.test(answers[0])) return Number(extent === 'sentence');
  return answers[0] === '*list'
    ? Number(extent === 'list')
    : extent === 'list'
      ? 0
      : Math.max(...answers.map((answer) => f1(text, answer)));
}

const phraseSittings = () =>
  sittings((item, traces) => {
    const match = item.answers.length > 0 && matchesOf(item, traces).find((each) => isRight(each, item, traces));
    const { phrases = [] } = match ? new Layout(match) : {};
    const fits = phrases.map((phrase) => fitOf(phrase, item));
    const best = Math.max(...fits);
    return best < 0.6
      ? undefined
      : PHRASES.prose.describe(phrases).map((each, i) => ({ ...each, right: fits[i] === best }));
  });
const PHRASE_TEACHING = { groups: 650, depth: 6, rate: 0.12, none: false };

/** Each genre learns a little from the other, and from all that its own weights will be shown. */
const weighted = (all: Sitting[], genre: Genre) =>
  all.flatMap((each) =>
    each.genre === genre ? each : each.fold % 3 === 0 ? { ...each, weight: 0.5 * (each.weight ?? 1) } : [],
  );

/** A passage is judged by phrases from weights that never saw its question, as it will be in use. */
function passageSittings(): Sitting[] {
  const phrases = phraseSittings();
  const halvesOf = (genre: Genre) =>
    [0, 1].map((half) => {
      const own = weighted(phrases, genre).filter(({ fold }) => fold % 2 !== half);
      return new Competition(PHRASE_VIEW, () =>
        teach(PHRASES.prose.names, own, { ...PHRASE_TEACHING, groups: 300, rate: 0.17 }),
      );
    });
  const halves = { prose: halvesOf('prose'), facts: halvesOf('facts') };
  return sittings((item, traces, fold) => {
    const matches = shortlist(matchesOf(item, traces));
    const contenders = matches.map((match) => contenderOf(match, halves[genreOf(match)][fold % 2]));
    return PASSAGES.prose
      .describe(contenders)
      .map((each, i) => ({ ...each, right: isRight(matches[i], item, traces) }));
  });
}
const PASSAGE_TEACHING = { groups: 1100, depth: 6, rate: 0.05, breadth: 0.3, epochs: 2, wordRate: 0.07 };

const STAGES: Record<string, () => void> = {
  terms() {
    const examples: Example[] = [];
    sittings((item, traces) => {
      const match = matchesOf(item, traces).find((each) => isRight(each, item, traces));
      for (const { word, bit } of match?.cue.terms ?? []) {
        const { nearby, list, question } = match as Match;
        examples.push({ pattern: patternOf(word, question.words), target: Number((nearly(nearby | list) & bit) > 0) });
      }
      return undefined;
    });
    const readout = fitReadout(examples, { rate: 0.03, decay: 0.1, least: 12 });
    writeFileSync('packages/language/weights/terms.json', JSON.stringify(readout));
    Object.assign(terms() as object, readout);
  },
  shortlist() {
    const all = sittings((item, traces) => {
      const matches = matchesOf(item, traces);
      const right = matches.map((match) => isRight(match, item, traces));
      return right.some(Boolean)
        ? SHORTLIST.describe(matches).map((each, i) => ({ ...each, right: right[i] }))
        : undefined;
    });
    fit('shortlist', SHORTLIST, all, { groups: 150, rate: 0.15, none: false, epochs: 1 });
  },
  phrase: () => fit('phrase', PHRASES.prose, weighted(phraseSittings(), 'prose'), PHRASE_TEACHING),
  factPhrase: () => fit('factPhrase', PHRASES.facts, weighted(phraseSittings(), 'facts'), PHRASE_TEACHING),
  passage: () => fit('passage', PASSAGES.prose, weighted(passageSittings(), 'prose'), PASSAGE_TEACHING),
  fact: () => fit('fact', PASSAGES.facts, weighted(passageSittings(), 'facts'), { ...PASSAGE_TEACHING, wordRate: 0.1 }),
  verdict() {
    const all = sittings((item, traces) => {
      const match =
        /^(yes|no)$/.test(item.answers[0]) && matchesOf(item, traces).find(({ trace }) => isQuoted(trace.text, item));
      return match ? [{ ...VERDICTS.describe([match])[0], right: item.answers[0] === 'no' }] : undefined;
    });
    fit('verdict', VERDICTS, all, { groups: 120, depth: 3, rate: 0.1, epochs: 5, wordRate: 0.25 });
  },
  choice() {
    const sittingsOf = (isOdd: boolean) =>
      sittings(({ question, choices, gold = -1 }, traces) => {
        const { paper, places, excepts } = choices ? readPaper(traces, question, choices) : {};
        if (!paper || excepts !== isOdd || !places?.includes(gold)) return undefined;
        return CHOICES.describe(paper.options).map((each, i) => ({ ...each, right: places[i] === gold }));
      });
    const teaching = { groups: 900, depth: 2, rate: 0.012, breadth: 0.06, caution: 20, none: false, epochs: 0 };
    // Support can only speak for a choice, or against its being the odd one.
    const signs = (sign: number) =>
      Object.fromEntries(
        CHOICES.names.filter((name) => /^(?!length).*best rival$/.test(name)).map((name) => [name, sign]),
      );
    fit('choice', CHOICES, sittingsOf(false), { ...teaching, signs: signs(1) });
    fit('odd', ODD_ONES, sittingsOf(true), { ...teaching, signs: signs(-1) });
  },
};

for (const stage of stages.length > 0 ? stages : Object.keys(STAGES)) STAGES[stage]();
