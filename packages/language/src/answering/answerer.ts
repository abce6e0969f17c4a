import { FIELDS, type Hippocampus, Role } from '../hippocampus/hippocampus.ts';
import { fieldOf, type Library, type Source } from '../hippocampus/library.ts';
import type { Senses } from '../senses/senses.ts';
import { isNoun, type Word, written } from '../senses/word.ts';
import type { Answer } from '../types.ts';
import { linksOf } from './chains.ts';
import { isFrame, isKey, isPerson, Probe, Scratch } from './cue.ts';
import { define } from './dictionary.ts';
import { best, softmax } from './evidence.ts';
import { choose, type Paper, parsePaper } from './exam.ts';
import { exchangeFor } from './exchanges.ts';
import type { Finding } from './finding.ts';
import { Cue, Match } from './match.ts';
import { aboutness, answerOpen } from './open.ts';
import { alternatives, analyse, parseQuestion, type Question } from './question.ts';
import { coinciding, recall, wake } from './recall.ts';
import { respell, withCompounds } from './spelling.ts';
import type { Trace } from './trace.ts';
import { verify } from './verify.ts';

/** Under this confidence the brain says that it does not know. A lone fact has already had to pass stricter doubts. */
const ABSTAIN_BELOW = { prose: 0.25, alone: 0.14 };
/** What a field's confidence is worth against the others'. */
const PRIORITY = { personal: 0.3, school: 0, dictionary: -0.3 };
/** A chain is less sure than its facts, and is tried only for a short question. */
const CHAIN = { gain: 0.9, needs: 0.45, keys: 5, links: 3, hops: 2 };
/** A choice whose words and the question's coincide less than this is a guess. */
const GUESS = 0.12;
const VOUCHING_KEYS = 5;
const BOOK = { votes: 0.6, sentences: 1000 };
const OUTLINED = 12;

/** Answers from the hippocampus, and changes nothing in it. */
export class Answerer {
  private readonly scratch = new Scratch();

  constructor(
    private readonly memory: Hippocampus,
    private readonly library: Library,
    private readonly senses: Senses,
  ) {}

  ask(text: string): Answer {
    const probes = this.probes();
    const question = parseQuestion(this.senses, withCompounds(this.memory, text));
    const found = exchangeFor(probes, this.scratch, this.senses.parse(text)) ?? this.find(probes, question, CHAIN.hops);
    const answer = this.report(found, question.words);
    if (found && answer.lacked.length === 0) return answer;
    const respelt = answer.lacked.slice(0, 3).reduce((sentence, lacked) => {
      const meant = respell(this.memory, question.words.find((word) => word.text === lacked) as Word);
      return meant ? sentence.replace(lacked, () => meant) : sentence;
    }, text);
    // In a long question the other words vouch for the respelling; in a short one it may be another thing's name.
    const vouched = !found && respelt !== text && question.words.filter(isKey).length >= VOUCHING_KEYS;
    const meant = vouched ? parseQuestion(this.senses, respelt) : undefined;
    const second = meant && this.find(probes, meant, 0);
    if (second?.traces[0].inProse)
      return { ...this.report(second, meant?.words ?? []), lacked: [], didYouMean: respelt };
    const lacked = found ? [] : answer.lacked.length > 0 ? answer.lacked : this.untied(probes[0], question);
    return { ...answer, lacked, didYouMean: respelt === text ? null : respelt };
  }

  choose(text: string, choices: readonly string[]): Answer {
    const paper = parsePaper(this.senses, text, choices);
    const { choice, probability, option } = choose(
      this.probes().map((probe) => this.narrowed(probe, paper)),
      this.scratch,
      paper,
    );
    const found =
      option?.trace?.text && option.support >= GUESS
        ? { answer: choices[choice], traces: [option.trace], confidence: probability }
        : undefined;
    const answer = this.report(found, paper.question);
    return { ...answer, choice, lacked: found ? [] : answer.lacked };
  }

  /** The sentences that say most about a subject, passing over the engrams in `said`. */
  describe(subject: string, said: ReadonlySet<number>, count: number): Answer {
    const question = parseQuestion(this.senses, `What is ${subject}`);
    const rated = this.probes().flatMap((probe) => {
      const cue = this.cue(probe, question);
      const isAbout = (trace: Trace) =>
        cue.needed.every(
          (term) => trace.presence(term).exact || (trace.presence(term).titled === 1 && trace.ancestors.length > 0),
        );
      const found = recall(cue, this.scratch)
        .filter(({ definition }) => definition || probe.field !== 'dictionary')
        .map(({ match }) => match.trace);
      const more = probe.field === 'dictionary' ? [] : wake(cue, this.scratch, count + said.size);
      const fresh = [...new Set([...found, ...more, ...(probe.field === 'dictionary' ? [] : coinciding(cue))])].filter(
        (trace) => isAbout(trace) && !said.has(trace.engram) && !trace.text.endsWith('?'),
      );
      return fresh.map((trace) => ({ trace, worth: aboutness(new Match(cue, trace)) + PRIORITY[probe.field] * 2 }));
    });
    const traces = best(rated, rated.length, ({ worth }) => worth).map(({ trace }) => trace);
    const distinct = traces
      .filter((trace, i) => traces.findIndex((other) => other.text === trace.text) === i)
      .slice(0, count);
    const found = distinct.length > 0 ? { answer: distinct[0].text, traces: distinct, confidence: 0.7 } : undefined;
    return this.report(found, question.words);
  }

  private knows(word: Word): boolean {
    return this.memory.lexicon.stems.find(word.stem) > 0;
  }

  /** The reply to a turn of conversation that is loosely like one that was taught. */
  converse(text: string, least: number): Answer {
    const words = this.senses.parse(text);
    return this.report(exchangeFor(this.probes(), this.scratch, words, least), words);
  }

  /** What a source holds: its outermost headings, if it has several, and otherwise its first sentences. */
  outline(source: Source): Answer {
    const { role, parent } = this.memory.tags;
    const engrams = [...this.library.engramsOf(source)];
    const under = (above: number) =>
      engrams.filter((engram) => role[engram] === Role.heading && parent[engram] === above);
    const headings = under(0).length === 1 ? under(under(0)[0]) : under(0);
    const opening = engrams.filter((engram) => role[engram] !== Role.heading).slice(0, 2);
    const probe = new Probe(this.memory, this.senses, fieldOf(source));
    const traces = (headings.length > 1 ? headings.slice(0, OUTLINED) : opening).map((engram) => probe.trace(engram));
    const more = headings.length > OUTLINED ? `; and ${headings.length - OUTLINED} more` : '';
    const answer = traces.map(({ text }) => text).join(headings.length > 1 ? '; ' : ' ') + more;
    return this.report({ answer, traces, confidence: 1 }, []);
  }

  /** An exam question is about one book. Attending to that alone keeps the others from blurring what is rare in it. */
  private narrowed(probe: Probe, { question, choices }: Paper): Probe {
    if (probe.field !== 'personal' || this.library.size < 2) return probe;
    const { cells, values } = probe.drive(probe.terms([...question, ...choices.flat()]), this.scratch.question).top(12);
    const votes = new Map<Source, number>();
    softmax(Array.from(values, (value) => value / 4)).forEach((vote, i) => {
      const source = this.library.sourceOf(cells[i]);
      votes.set(source, (votes.get(source) ?? 0) + vote);
    });
    const [book] = [...votes].find(([source, vote]) => vote >= BOOK.votes && source.sentences >= BOOK.sentences) ?? [];
    return book ? new Probe(this.memory, this.senses, probe.field, book) : probe;
  }

  private probes(): Probe[] {
    this.memory.settle();
    return FIELDS.filter((field) => this.memory.sizes[field] > 0).map(
      (field) => new Probe(this.memory, this.senses, field),
    );
  }

  /** The user's facts are in the user's voice and school's are in the brain's, where "you" is "I". */
  private cue(probe: Probe, question: Question): Cue {
    if (probe.field === 'personal' || !question.words.some(isPerson)) return new Cue(probe, question);
    // Where the question is about something else, "you" is anyone, as in "Who checks your teeth?".
    const anyone = question.words.some((word) => isNoun(word) && !isFrame(word) && !question.sortal.includes(word));
    const turn = (word: Word) => (word.stem === 'i' ? 'you' : anyone ? '' : 'i');
    return new Cue(
      probe,
      analyse(question.words.map((word) => (isPerson(word) ? { ...word, stem: turn(word) } : word))),
    );
  }

  private find(probes: Probe[], question: Question, hops: number): Finding | undefined {
    const options = question.kind === 'yesno' ? alternatives(question) : [];
    for (const { words, option } of options) {
      const found = this.find(probes, analyse(words), hops);
      if (found?.answer === 'yes') return { ...found, answer: written(option) };
    }
    if (options.length > 0) return undefined;
    const isTold = ({ engram }: Trace) => this.library.sourceOf(engram).kind === 'told';
    const worth = ({ confidence, traces: [trace] }: Finding) =>
      confidence + PRIORITY[trace.probe.field] * (isTold(trace) ? 1.5 : 1);
    let direct: Finding | undefined;
    for (const probe of probes) {
      if (direct && worth(direct) >= 1 + PRIORITY[probe.field]) break;
      if (probe.field === 'dictionary' && !question.topic && question.kind !== 'yesno') continue;
      const cue = this.cue(probe, question);
      const answer = question.kind === 'yesno' ? verify : probe.field === 'dictionary' ? define : answerOpen;
      const found = cue.terms.length > 0 && answer(cue, this.scratch, isTold);
      if (
        found &&
        found.confidence >= ABSTAIN_BELOW[found.traces[0].inProse ? 'prose' : 'alone'] &&
        (!direct || worth(found) > worth(direct))
      )
        direct = found;
    }
    const chains = hops > 0 && question.words.filter(isKey).length <= CHAIN.keys;
    if (!chains || (direct && direct.confidence >= CHAIN.needs)) return direct;
    const links = probes
      .filter(({ field }) => field !== 'dictionary')
      .flatMap((probe) => linksOf(probe, this.scratch, question));
    for (const link of links.slice(0, hops === CHAIN.hops ? CHAIN.links : 1)) {
      const found =
        link.question.topic && question.topic?.length === link.question.topic.length
          ? undefined
          : this.find(probes, link.question, hops - 1);
      if (
        !found?.complete ||
        found.confidence < CHAIN.needs ||
        found.traces.some(({ engram }) => engram === link.trace.engram)
      )
        continue;
      return { ...found, traces: [...found.traces, link.trace], confidence: CHAIN.gain * found.confidence };
    }
    return direct;
  }

  /** The key words that the nearest memory does not hold. */
  private untied(probe: Probe | undefined, question: Question): string[] {
    if (!probe) return [];
    const cue = this.cue(probe, question);
    const [nearest] = wake(cue, this.scratch, 1);
    const match = nearest && new Match(cue, nearest);
    const untied = cue.needed.filter((term) => !isPerson(term.word) && !match?.accountsFor(term, 'near'));
    return best(untied, 3, (term) => term.weight).map((term) => term.word.text);
  }

  private report(found: Finding | undefined, words: Word[]): Answer {
    const { memory, library } = this;
    const keys = words.filter(isKey);
    const met = keys.filter((word) => this.knows(word));
    const traces = found?.traces ?? [];
    const support = traces.map(({ engram, text }) => ({ sentence: text, source: library.sourceOf(engram).source }));
    const heading = traces[0]?.ancestors.find((engram) => memory.tags.role[engram] === Role.heading);
    return {
      answer: found?.answer ?? null,
      sentence: support[0]?.sentence ?? null,
      source: support[0]?.source ?? null,
      heading: heading ? memory.text(heading) : null,
      confidence: Math.round(1000 * (found?.confidence ?? 0)) / 1000,
      support,
      lacked: [
        ...new Set(
          keys.filter((word) => !met.includes(word) && !isPerson(word) && word.tag !== 'IN').map((word) => word.text),
        ),
      ],
      didYouMean: null,
      cells: { words: [...new Set(met.map((word) => word.stem))], engrams: traces.map(({ engram }) => engram) },
    };
  }
}
