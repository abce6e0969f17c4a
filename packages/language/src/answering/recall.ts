import { Role } from '../hippocampus/hippocampus.ts';
import { isNoun } from '../senses/senses.ts';
import { isThirdPerson, subjectOf } from './clause.ts';
import { type Scratch, share, type Term } from './cue.ts';
import { type Definition, definitionIn } from './definition.ts';
import { best, Evidence, most, sum } from './evidence.ts';
import { type Cue, Match } from './match.ts';
import { type Phrase, phrasesOf } from './phrases.ts';
import type { Trace } from './trace.ts';
import { WEIGHTS } from './weights.ts';

/** The competition narrows in steps, each dearer than the last. */
const WOKEN = 120;
const SPREAD = 40;
const COMPARED = 8;
/** A definition is told by its wording, not its drive, so more engrams have to replay. */
const COMPARED_FOR_DEFINITION = 60;

export interface Candidate {
  match: Match;
  /** The best first. */
  phrases: Phrase[];
  definition?: Definition;
  evidence: Evidence;
  drive: number;
}

/** The engrams that the cue drives hardest, with their context. */
export function wake(cue: Cue, scratch: Scratch, count: number): Trace[] {
  const { probe } = cue;
  const terms = [...cue.terms, ...cue.pairs];
  const drive = probe.drive(terms, scratch.question);
  const woken = new Set(drive.top(Math.max(WOKEN, 4 * count)).cells);
  const { scope } = probe.memory.projections;
  for (const engram of [...woken].slice(0, COMPARED)) {
    // What stands under a heading, or goes on with "It…", may share no word with the question.
    for (const below of scope.row(engram).cells.subarray(0, COMPARED)) woken.add(below);
    const next = probe.trace(engram).neighbour(1);
    if (next) woken.add(next.engram);
  }
  const stating = [...woken].filter((engram) => probe.states(engram));
  const traces = best(stating, Math.max(SPREAD, 4 * count), (engram) => probe.spread(drive, engram)).map((engram) =>
    probe.trace(engram),
  );
  return best(
    traces,
    count,
    (trace) => share(terms, (term) => trace.reach(term)) - 1e-5 * probe.memory.replay(trace.engram).length,
  );
}

/** The share of the cue's weight that lies within the densest few words. */
function compactness({ terms, cue }: Match): number {
  return most([...terms.keys()], (centre) => {
    if (!terms[centre]) return 0;
    const nearest = new Map<Term, number>();
    terms.forEach((term, place) => {
      if (term) nearest.set(term, Math.max(nearest.get(term) ?? 0, Math.exp(-Math.abs(place - centre) / 8)));
    });
    return share(cue.terms, (term) => nearest.get(term) ?? 0);
  });
}

function compare(cue: Cue, trace: Trace): Candidate {
  const match = new Match(cue, trace);
  const { terms, pairs, question } = cue;
  const { words } = match;
  const evidence = new Evidence();
  for (const scale of ['exact', 'own', 'titled', 'near', 'passage', 'section'] as const) {
    evidence.note(
      scale,
      share(terms, (term) => trace.presence(term)[scale]),
    );
  }
  evidence.note(
    'meaning',
    share(terms, (term) => trace.likeness(term)),
  );
  evidence.note('amount', sum(terms, (term) => term.weight * trace.presence(term).own) / 20);
  evidence.note('count', sum(terms, (term) => trace.presence(term).own) / terms.length);
  evidence.note('pairs', sum(pairs, (term) => term.weight * trace.presence(term).own) / cue.weight);
  evidence.note('compact', compactness(match));
  const ofTag = (pattern: RegExp) => terms.filter((term) => pattern.test(term.word.tag));
  evidence.note(
    'names',
    share(ofTag(/^NNP/), (term) => trace.presence(term).near),
  );
  evidence.note(
    'numbers',
    share(ofTag(/^CD/), (term) => trace.presence(term).own),
  );
  evidence.note(
    'verbs',
    share(ofTag(/^VB/), (term) => trace.likeness(term)),
  );
  evidence.note('explained', match.explained);
  evidence.note('ordered', trace.alignment(terms));
  evidence.note('length', Math.log(words.length / 20));
  const previous = trace.neighbour(-1);
  const opener = subjectOf(words)[0];
  if (previous && opener && (isThirdPerson(opener) || /^(this|these)$/.test(opener.lower))) {
    evidence.note(
      'carried',
      share(terms, (term) => Math.max(0, previous.presence(term).own - trace.presence(term).own)),
    );
  }
  evidence.note('casting', match.casting);
  evidence.note('polarity', match.denies !== question.negated);
  evidence.note(
    'opposed',
    terms.some((term) => trace.contradicts(term)),
  );
  const { focus } = question;
  if (focus)
    evidence.note(
      'has a',
      words.some((word, i) => isNoun(word) && !match.terms[i] && word.sense.isA(focus.stem)),
    );

  const all = trace.role === Role.code ? [] : phrasesOf(match);
  const drives = new Map(all.map((phrase) => [phrase, phrase.evidence.weigh(WEIGHTS.phrase)]));
  const phrases = best(all, all.length, (phrase) => drives.get(phrase) as number);
  evidence.note('phrase', (drives.get(phrases[0]) ?? 0) / 5);
  const definition = definitionIn(match);
  const asks = words.at(-1)?.text === '?';
  const drive =
    evidence.weigh(WEIGHTS.sentence) + DEFINITION_DRIVE * (definition?.strength ?? 0) - (asks ? QUESTION_PENALTY : 0);
  return { match, phrases, definition, evidence, drive };
}

const DEFINITION_DRIVE = 10;
/** A question in a document shares the most words with the user's, and answers nothing. */
const QUESTION_PENALTY = 8;

/** The engrams that may answer, the best first. */
export function recall(cue: Cue, scratch: Scratch): Candidate[] {
  let traces = wake(cue, scratch, cue.question.topic ? COMPARED_FOR_DEFINITION : COMPARED);
  if (cue.question.topic) {
    const strength = (trace: Trace) =>
      cue.needed.every((term) => trace.presence(term).exact) ? (definitionIn(new Match(cue, trace))?.strength ?? 0) : 0;
    traces = best(traces, COMPARED, strength);
  }
  return best(
    traces.map((trace) => compare(cue, trace)),
    COMPARED,
    (candidate) => candidate.drive,
  );
}

/** What bears on whether the winner really answers the question. */
export function assurance(winner: Candidate): Evidence {
  const { cue, trace } = winner.match;
  const { terms, needed, pairs } = cue;
  const evidence = new Evidence();
  const alone = !trace.neighbour(-1) && !trace.neighbour(1);
  const setting = alone ? 'alone' : 'in prose';
  const found = (term: Term) => Math.max(trace.likeness(term), trace.presence(term).passage);
  evidence.note(setting);
  evidence.note(
    `${setting} own`,
    share(needed, (term) => trace.presence(term).own),
  );
  evidence.note(
    `${setting} meaning`,
    share(terms, (term) => trace.likeness(term)),
  );
  evidence.note(`${setting} found`, share(needed, found));
  evidence.note(
    `${setting} worst gap`,
    most(needed, (term) => (term.word.tag.startsWith('VB') ? 0 : term.weight * (1 - found(term)))) / 10,
  );
  evidence.note('section', alone ? 0 : share(needed, (term) => trace.presence(term).section));
  evidence.note('amount', Math.log1p(sum(terms, (term) => term.weight * trace.reach(term))));
  evidence.note(
    'pairs',
    Math.min(
      2,
      sum(pairs, (term) => trace.presence(term).passage),
    ),
  );
  evidence.note(
    'stray name',
    needed.some((term) => /^(NNP|CD)$/.test(term.word.tag) && !trace.presence(term).section),
  );
  evidence.note('phrase', (winner.phrases[0]?.evidence.weigh(WEIGHTS.phrase) ?? 0) / 5);
  evidence.note('casting', winner.match.casting);
  evidence.note('matched', Math.log1p(sum(needed, (term) => trace.presence(term).own)));
  evidence.note('compact', compactness(winner.match));
  evidence.note(`${setting} explained`, winner.match.explained);
  const { focus } = cue.question;
  evidence.note('has a', !!focus && winner.match.words.some((word) => word.sense.isA(focus.stem)));
  return evidence;
}
