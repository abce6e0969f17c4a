import { Role } from '../hippocampus/hippocampus.ts';
import { isName, isNoun, isPreposition, written } from '../senses/word.ts';
import { mainVerb, phraseTo, subjectOf } from './clause.ts';
import { isKey, isPerson, type Scratch, share, type Term } from './cue.ts';
import { asksForHolder, definitionIn, typicality } from './definition.ts';
import { AMPLE, misleads, missing, standsAlone } from './doubts.ts';
import { entryFor } from './entries.ts';
import { best, logistic, softmax, sum } from './evidence.ts';
import { hintsAtReason } from './explanation.ts';
import { type Finding, listed } from './finding.ts';
import type { Cue, Match } from './match.ts';
import type { Phrase } from './phrases.ts';
import { asksForTerm, asksRole } from './question.ts';
import { assurance, type Candidate, recall } from './recall.ts';
import { underHeading } from './sections.ts';
import { fits } from './sorts.ts';
import { lookUp } from './tables.ts';
import { isUntied } from './ties.ts';
import type { Trace } from './trace.ts';
import { WEIGHTS } from './weights.ts';
import { textOf } from './wording.ts';

/** What a told fact gains over a document's sentence. */
const TOLD_DRIVE = 2.5;
/** A runner-up answers only if the winner was ruled out and was not far ahead. */
const RUNNER_UP = 3;
/** Under this strength, wording is not taken for a definition. */
const DEFINES = 0.42;
/** A word of a lower rank than this is an everyday one, and a definition less typical than this a special sense. */
const EVERYDAY = 8000;
const TYPICAL = 0.22;
const STATES = 0.45;
const GAP_GAIN = 0.4;
/** The least assurance at which a lesson that only has a short question's words is given as a reason or a means. */
const EXPLAINS = 0.55;
const SORT_DRIVE = 2.5;
/** In a field of more engrams than this, any two words meet somewhere. */
const LARGE = 2000;

interface Reading extends Finding {
  /** The sentence less its answer. Facts with the same frame, such as two things that I like, answer together. */
  frame?: string;
}

/** How much a sentence is about the question's topic: most if it defines it, then if the topic is its subject. */
export function aboutness(match: Match): number {
  const subject = subjectOf(match.words).filter(isKey);
  const named = subject.filter((word) => match.terms[match.words.indexOf(word)]).length / (subject.length || 1);
  return (definitionIn(match)?.strength ?? 0) + 0.8 * named;
}

/** "Who is Pavlov?" with no definition at hand: the title before the name, or a sentence about him. */
function portrait({ match }: Candidate): Finding | undefined {
  const { words, cue, trace, terms } = match;
  if (!cue.needed.every((term) => trace.presence(term).exact)) return undefined;
  if (match.negated.some(Boolean) && !trace.inProse) return undefined;
  for (const [place, word] of words.entries()) {
    const title = terms[place] && word.tag === 'NNP' ? phraseTo(words, place) : [];
    const role = title.findLastIndex((each) => each.tag === 'NN' && each.sense.isA('person'));
    if (role >= 0) return { answer: written(title.slice(0, role + 1)), traces: [trace], confidence: 0.6 };
  }
  if (asksForHolder(cue.question)) return undefined;
  const subject = subjectOf(words).filter(isKey);
  const head = subject.findLast(isNoun);
  const isAbout =
    head !== undefined && terms[words.indexOf(head)] && subject.length <= cue.terms.length + 2 * +(head.tag === 'NNP');
  return isAbout ? { answer: trace.text, traces: [trace], confidence: 0.45 } : undefined;
}

/** Near 1 if the question's words are rare, or belong together, and less as chance explains their meeting. */
function crowding({ match: { cue, trace } }: Candidate): number {
  const { needed, pairs, probe, question } = cue;
  const { size } = probe;
  const met = needed.filter((term) => trace.presence(term).titled > 0);
  const reach = (term: Term) =>
    sum(term.routes, ({ engrams, gain }) => (gain === 1 || !trace.presence(term).exact ? engrams.length : 0));
  const joint = pairs.filter((pair) => trace.presence(pair).own).map(({ count }) => count);
  const byChance = Math.min(
    met.reduce((expected, term) => (expected * Math.min(size, 3 * reach(term))) / size, size / 3),
    ...joint,
  );
  const narrow = /^(when|count|amount)$/.test(question.kind) ? 4 : 1;
  const related = question.topic
    ? size > LARGE || question.topic.some(isPreposition)
      ? 0.5
      : 0.9
    : size > LARGE && question.verb && question.gap !== 'oblique' && narrow === 1
      ? 0.7
      : 1;
  return (
    related /
    Math.sqrt(
      1 +
        byChance / ((size > LARGE ? 2 : 6) * narrow) +
        (size > LARGE ? 1.5 * (needed.length - met.length) + 1 / narrow : 0),
    )
  );
}

/** The best phrase that can be the answer. In a brief exchange, one that is of the sort asked for comes first. */
function choosePhrase({ match, phrases }: Candidate): Phrase | undefined {
  const { cue, words, terms } = match;
  const { focus, kind } = cue.question;
  const isOf = (stem: string, { start, end }: Phrase) =>
    end - start <= 3 && !terms[end - 1] && words[end - 1].sense.isA(stem);
  const subject = subjectOf(words);
  // A fact that explains a term opens with it, unless it says "called".
  const opensWithTerm =
    standsAlone(match) &&
    asksForTerm(cue.question) &&
    !words.some(({ stem }) => /^(call|name|know)$/.test(stem)) &&
    subject.length <= 4 &&
    subject.some((word) => isKey(word) && word.tag !== 'CD' && !terms[words.indexOf(word)]);
  const isTerm = ({ start, end }: Phrase) => opensWithTerm && start <= 1 && end === subject.length;
  const sorts = !!focus && kind === 'what' && (cue.brief || standsAlone(match));
  if (!sorts && !opensWithTerm) return phrases.find((each) => fits(match, each));
  const fitting = phrases.filter((each) => fits(match, each));
  const worth = (phrase: Phrase) =>
    phrase.evidence.weigh(WEIGHTS.phrase) + SORT_DRIVE * +((sorts && isOf(focus.stem, phrase)) || isTerm(phrase));
  return best(fitting, 1, worth)[0];
}

function read(candidate: Candidate): Reading | undefined {
  const { match, definition, explanation, statement } = candidate;
  const { cue, trace, words } = match;
  if (words.length === 0) return undefined;
  const traces = [trace];
  const cell = definition && trace.role !== Role.row ? undefined : lookUp(match);
  if (cell) return cell;
  if (trace.role === Role.row || misleads(match)) return undefined;
  const { topic, kind, focus } = cue.question;
  if (definition && definition.strength >= DEFINES && (kind === 'what' || kind === 'who')) {
    // A lesson's special sense of an everyday word gives way to the dictionary's.
    const isEveryday = !!topic?.every((word) => word.sense.rank < EVERYDAY && !isName(word));
    const isSpecial = cue.probe.field === 'school' && isEveryday && (typicality(match, definition) ?? 1) < TYPICAL;
    return {
      answer: written(words.slice(definition.start, definition.end)),
      traces,
      confidence: (isSpecial ? 0.5 : 1) * (0.5 + 0.48 * definition.strength),
      complete: true,
    };
  }
  // To a question of advice, "I" is anyone and "down" in "goes down" is wording.
  const isIncidental = ({ word }: Term) =>
    statement !== undefined && kind === 'how' && (isPerson(word) || word.tag === 'RB');
  const whole = cue.needed.every((term) => match.accountsFor(term, 'titled') || isIncidental(term));
  const stated = (whole || statement?.continues) && cue.brief ? (statement?.strength ?? 0) : 0;
  if (statement?.span && stated >= STATES) {
    return { answer: written(words.slice(...statement.span)), traces, confidence: 0.4 + 0.5 * stated };
  }
  // "What is the mileage rate?": a sentence about mileage that shows a rate.
  const sort = topic && cue.needed.length > 1 && whole ? cue.needed.find((term) => term.word === focus) : undefined;
  const isShown = sort && !trace.presence(sort).exact && match.shows(sort.word) && cue.probe.field === 'personal';
  const isOwn = (term: Term) => term === sort || trace.presence(term).own > 0 || match.shows(term.word);
  if (
    isShown &&
    cue.needed.every(isOwn) &&
    match.explained > 0 &&
    !topic?.some((word) => /^(POS|PRP\$|IN)$/.test(word.tag))
  )
    return { answer: trace.text, traces, confidence: 0.6 * crowding(candidate) };
  const relational = topic?.some((word) => /^(POS|PRP\$|JJS|RBS|IN)$/.test(word.tag) || /^\d+th$/.test(word.stem));
  if (topic && !relational && (cue.brief || topic[0].lower !== 'the') && stated < STATES) return portrait(candidate);
  // No phrase can excuse more than the whole sentence does, and finding phrases is the dearest step.
  if (missing(match, { start: 0, end: words.length }).length > 0) return undefined;
  const phrase = choosePhrase(candidate);
  if ((!phrase && trace.role !== Role.code) || missing(match, phrase).length > 0) return undefined;
  if (isUntied(match, phrase)) return undefined;
  const plain = whole && match.explained >= 0.3;
  const assured = Math.max(
    logistic(assurance(candidate).weigh(WEIGHTS.assurance)),
    plain || (kind === 'how' && stated >= STATES) ? 0.6 : 0,
  );
  // Where many sentences hold the same few words, one that merely holds them is a guess.
  const guessed = cue.brief && stated < STATES && !(plain && standsAlone(match));
  // School knows a little of everything, so a fact that lacks several of the question's words is about something else.
  const gaps =
    cue.probe.field === 'school' ? cue.needed.filter((term) => !match.accountsFor(term, 'titled')).length : 0;
  const confidence =
    GAP_GAIN ** Math.max(0, gaps - 1) *
    assured *
    (guessed && trace.inProse ? Math.max(stated, crowding(candidate)) : 1);
  // Unsure which phrase is meant, it gives the sentence and singles out none.
  const unsure = guessed && confidence < 0.5 && cue.probe.size > LARGE && trace.inProse;
  if (unsure && cue.needed.some((term) => isNoun(term.word) && !trace.presence(term).exact)) return undefined;
  const isBare =
    phrase &&
    !words.slice(phrase.start, phrase.end).some((word) => /^(NN|VB|CD)/.test(word.tag) || word.lower.endsWith('ly'));
  // A lone adjective does not say how a thing is done, nor any one phrase what a thing does.
  const isVague = asksRole(cue.question) || (kind === 'how' && !!cue.question.verb && !explanation && isBare);
  // No phrase says what happened.
  const narrates =
    cue.question.verb?.stem === 'happen' &&
    cue.brief &&
    !!phrase &&
    subjectOf(words).includes(words[phrase.start]) &&
    !/^(occur|happen|result|)$/.test(words[mainVerb(words)].stem);
  if (!phrase || unsure || narrates || (isVague && cue.probe.field === 'personal' && trace.inProse))
    return { answer: trace.text, traces, confidence };
  if (kind === 'why' || kind === 'how') {
    if (guessed && !explanation && cue.probe.field === 'school' && cue.needed.length < AMPLE && assured < EXPLAINS)
      return undefined;
    // A lone fact that gives no reason only repeats the question.
    if (!explanation && kind === 'why' && match.explained > (trace.inProse ? 0.6 : 0.35)) return undefined;
    if (!explanation && kind === 'why' && cue.brief && !hintsAtReason(trace)) return undefined;
    if (explanation || kind === 'why' || (cue.brief && (trace.inProse || words[0].tag === 'VB'))) {
      return { answer: explanation ?? trace.text, traces, confidence: explanation ? assured : confidence };
    }
  }
  const frame = [...words.slice(0, phrase.start), ...words.slice(phrase.end)].filter(isKey).map((word) => word.stem);
  return {
    answer: textOf(match, phrase),
    traces,
    confidence,
    complete: whole,
    frame: plain && standsAlone(match) ? frame.join(' ') : undefined,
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
    (candidate) => driveOf(candidate) > driveOf(candidates[0]) - RUNNER_UP || cue.brief || standsAlone(candidate.match),
  );
  let winner: Reading | undefined;
  let place = -1;
  // What holds less of the question than a sentence that was ruled out is a worse look-alike still.
  const held = ({ match }: Candidate) => share(cue.needed, (term) => match.accountsFor(term, 'near'));
  const mayFollow = (candidate: Candidate) => candidate.match.trace.inProse || held(candidate) >= held(near[0]);
  while (!winner && ++place < near.length) winner = mayFollow(near[place]) ? read(near[place]) : undefined;
  const entry = cue.probe.field === 'personal' && cue.needed.length <= 5 ? entryFor(cue, scratch) : undefined;
  const isCloser = winner && (isTold(winner.traces[0]) || (entry?.particular && entry.body.includes(winner.traces[0])));
  if (entry && !isCloser) return entry;
  const section = cue.probe.field === 'personal' ? underHeading(cue, scratch) : undefined;
  const introduces = winner?.answer.endsWith(':') && section?.traces[0].ancestors.includes(winner.traces[0].engram);
  if (
    !winner ||
    introduces ||
    (section && section.confidence > (section.traces.length > 1 ? 0.85 : 1) * winner.confidence)
  )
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
    complete: winner.complete,
  };
}
