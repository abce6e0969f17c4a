import { Role } from '../hippocampus/hippocampus.ts';
import { isNoun, written } from '../senses/word.ts';
import { phraseTo, subjectOf } from './clause.ts';
import { isKey, type Scratch } from './cue.ts';
import { fits, misleads, missing, standsAlone } from './doubts.ts';
import { best, logistic, softmax } from './evidence.ts';
import { type Finding, listed } from './finding.ts';
import { cellIn, underHeading } from './layout.ts';
import type { Cue } from './match.ts';
import { textOf } from './phrases.ts';
import { assurance, type Candidate, recall } from './recall.ts';
import type { Trace } from './trace.ts';
import { WEIGHTS } from './weights.ts';

/** What a told fact gains over a document's sentence. */
const TOLD_DRIVE = 2.5;
/** A runner-up answers only if the winner was ruled out and was not far ahead. */
const RUNNER_UP = 3;
/** Under this strength, wording is not taken for a definition. */
const DEFINES = 0.42;

interface Reading extends Finding {
  /** The sentence less its answer. Facts with the same frame, such as two things that I like, answer together. */
  frame?: string;
}

/** "Who is Pavlov?" with no definition at hand: the title before the name, or a sentence about him. */
function portrait({ match }: Candidate): Finding | undefined {
  const { words, cue, trace, terms } = match;
  if (!cue.needed.every((term) => trace.presence(term).exact)) return undefined;
  if (match.negated.some(Boolean) && !trace.inProse) return undefined;
  const first = terms.findIndex(Boolean);
  const title = words[first].tag === 'NNP' ? phraseTo(words, first) : [];
  const role = title.findLastIndex((word) => word.tag === 'NN' && word.sense.isA('person'));
  if (role >= 0) return { answer: written(title.slice(0, role + 1)), traces: [trace], confidence: 0.6 };
  const subject = subjectOf(words).filter(isKey);
  const head = subject.findLast(isNoun);
  const isAbout =
    head !== undefined && terms[words.indexOf(head)] && subject.length <= cue.terms.length + 2 * +(head.tag === 'NNP');
  return isAbout ? { answer: trace.text, traces: [trace], confidence: 0.45 } : undefined;
}

function read(candidate: Candidate): Reading | undefined {
  const { match, definition, explanation } = candidate;
  const { cue, trace, words } = match;
  const traces = [trace];
  const cell = cellIn(match);
  if (cell)
    return {
      answer: written(cell.value),
      traces,
      confidence: 0.9,
      frame:
        trace.role === Role.row
          ? `${written(cell.label)} ${written(words.filter((_, i) => match.terms[i]))}`
          : undefined,
    };
  if (trace.role === Role.row || misleads(match)) return undefined;
  const { topic, focus, kind } = cue.question;
  if (definition && definition.strength >= DEFINES && (kind === 'what' || kind === 'who')) {
    return {
      answer: written(words.slice(definition.start, definition.end)),
      traces,
      confidence: 0.5 + 0.48 * definition.strength,
    };
  }
  const relational =
    topic?.some((word) => /^(POS|PRP\$|JJS|RBS|IN)$/.test(word.tag)) ||
    (topic?.[0].lower === 'the' && cue.terms.length > 1 && focus?.tag !== 'NNP');
  if (topic && !relational) return cue.probe.field === 'dictionary' ? undefined : portrait(candidate);
  if (cue.probe.field === 'dictionary') return undefined;
  if (standsAlone(match) && missing(match, { start: 0, end: words.length }).length > 0) return undefined;
  const phrase = candidate.phrases.find((each) => fits(match, each));
  if ((!phrase && trace.role !== Role.code) || missing(match, phrase).length > 0) return undefined;
  const whole = cue.needed.every((term) => match.accountsFor(term, 'titled')) && match.explained >= 0.3;
  const confidence = Math.max(logistic(assurance(candidate).weigh(WEIGHTS.assurance)), whole ? 0.6 : 0);
  if (!phrase) return { answer: trace.text, traces, confidence };
  if (kind === 'why' || kind === 'how') {
    // A lone fact that gives no reason only repeats the question.
    if (!explanation && kind === 'why' && match.explained > 0.6) return undefined;
    if (explanation || cue.needed.length <= 4) return { answer: explanation ?? trace.text, traces, confidence };
  }
  const frame = [...words.slice(0, phrase.start), ...words.slice(phrase.end)].filter(isKey).map((word) => word.stem);
  return {
    answer: textOf(match, phrase),
    traces,
    confidence,
    frame: whole && standsAlone(match) ? frame.join(' ') : undefined,
  };
}

/** One field's answer to a question of who, what, where, when, how or why. */
export function answerOpen(cue: Cue, scratch: Scratch, isTold: (trace: Trace) => boolean): Finding | undefined {
  const driveOf = ({ drive, match }: Candidate) =>
    drive + TOLD_DRIVE * +isTold(match.trace) + 1e-9 * match.trace.engram;
  const all = recall(cue, scratch);
  const candidates = best(all, all.length, driveOf);
  const odds = softmax(candidates.map(driveOf));
  const near = candidates.filter(
    (candidate) =>
      driveOf(candidate) > driveOf(candidates[0]) - RUNNER_UP || cue.question.topic || standsAlone(candidate.match),
  );
  let winner: Reading | undefined;
  let place = -1;
  while (!winner && ++place < near.length) winner = read(near[place]);
  const section = cue.probe.field === 'personal' ? underHeading(cue, scratch) : undefined;
  if (!winner || (section && section.confidence > (section.traces.length > 1 ? 0.85 : 1) * winner.confidence))
    return section;
  const {
    frame,
    traces: [chief],
  } = winner;
  const isPeer = ({ match: { trace } }: Candidate) =>
    isTold(trace) === isTold(chief) && cue.needed.every((term) => trace.presence(term).own >= chief.presence(term).own);
  const others = frame
    ? near
        .slice(place + 1)
        .filter(isPeer)
        .map(read)
    : [];
  const peers = [winner, ...others.filter((other): other is Reading => other?.frame === frame)];
  const distinct = [...new Map(peers.map((peer) => [peer.answer.toLowerCase(), peer])).values()];
  if (distinct.length < 2) return { ...winner, confidence: winner.confidence * (0.85 + 0.15 * odds[place]) };
  distinct.sort((a, b) => a.traces[0].engram - b.traces[0].engram);
  return {
    answer: listed(distinct.map(({ answer }) => answer)),
    traces: distinct.flatMap(({ traces }) => traces),
    confidence: winner.confidence,
  };
}
