import { Role } from '../hippocampus/hippocampus.ts';
import { isNoun } from '../senses/word.ts';
import { isThirdPerson, subjectOf } from './clause.ts';
import { type Scratch, share, type Term } from './cue.ts';
import { type Definition, definitionIn } from './definition.ts';
import { best, Evidence, most, sum } from './evidence.ts';
import { explanationIn } from './explanation.ts';
import { type Cue, Match } from './match.ts';
import { type Phrase, phrasesOf } from './phrases.ts';
import { type Statement, statementIn } from './statement.ts';
import { holds, type Trace } from './trace.ts';
import { WEIGHTS } from './weights.ts';

/** The competition narrows in steps, each dearer than the last. */
const WOKEN = 120;
const SPREAD = 30;
const COMPARED = 7;
/** For a brief question, drive says little and wording much, so more engrams have to replay. */
const SKIMMED = 1500;
const PARSED = 16;

/** Only this many, and only if they are this near the leader, are searched for a phrase before the winner is known. */
const FINALISTS = 3;
const FINAL_MARGIN = 1.8;
const DEFINITION_DRIVE = 10;
const STATEMENT_DRIVE = 7;
const EXPLANATION_DRIVE = 1.5;
/** A question in a document shares the most words with the user's, and answers nothing. */
const QUESTION_PENALTY = 8;

/** An engram in the last round of the competition. */
export class Candidate {
  readonly definition: Definition | undefined;
  readonly statement: Statement | undefined;
  readonly explanation: string | undefined;
  #phrases: Phrase[] | undefined;

  constructor(
    readonly match: Match,
    readonly evidence: Evidence,
  ) {
    this.definition = definitionIn(match);
    this.statement = statementIn(match);
    this.explanation = /^(why|how)$/.test(match.cue.question.kind) ? explanationIn(match) : undefined;
  }

  /** The best first. */
  get phrases(): Phrase[] {
    const { match } = this;
    this.#phrases ??= best(
      match.trace.role === Role.code ? [] : phrasesOf(match),
      Number.POSITIVE_INFINITY,
      ({ evidence }) => evidence.weigh(WEIGHTS.phrase),
    );
    return this.#phrases;
  }

  /** How well its best phrase would do as the answer. */
  get promise(): number {
    return (this.phrases[0]?.evidence.weigh(WEIGHTS.phrase) ?? 0) / 5;
  }

  /** What its wording is worth, as far as it is about all that was asked. */
  private get stated(): number {
    const { cue, trace } = this.match;
    const covered = share(cue.needed, (term) => trace.presence(term).near) ** 2;
    // Lone facts often differ in nothing but which words stand together.
    const paired = trace.inProse ? 0 : share(cue.pairs, (pair) => trace.presence(pair).own);
    return (cue.brief ? STATEMENT_DRIVE : 1) * (this.statement?.strength ?? 0) * covered + 0.7 * paired;
  }

  get drive(): number {
    const asks = this.match.words.at(-1)?.text === '?';
    return (
      this.evidence.weigh(WEIGHTS.sentence) +
      Math.max(DEFINITION_DRIVE * (this.definition?.strength ?? 0), this.stated) +
      EXPLANATION_DRIVE * +!!this.explanation -
      QUESTION_PENALTY * +asks
    );
  }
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
  const stating = [...woken].filter((engram) => cue.admits(engram));
  const traces = best(stating, Math.max(SPREAD, 4 * count), (engram) => probe.spread(drive, engram)).map((engram) =>
    probe.trace(engram),
  );
  return best(
    traces,
    count,
    (trace) => share(terms, (term) => trace.reach(term)) - 1e-5 * probe.memory.replay(trace.engram).length,
  );
}

const COPULAS = /^ ?(is|are|was|were|:|refers?|means?|includes?|\(|called|as)$/;

/** Of the engrams that all the needed words reach, those in which the words come early, together or beside "is". */
export function coinciding(cue: Cue): Trace[] {
  const { probe, needed, question } = cue;
  const { memory } = probe;
  const { stemCells, words } = memory.lexicon;
  const firm = needed.filter((term) => term.word !== question.verb || term.routes.length < 2);
  const [rarest, ...rest] = best(firm, firm.length, (term) => -term.count);
  if (!rarest?.count) return [];
  const cells = new Set(needed.flatMap((term) => term.routes.map(({ cell }) => cell)));
  const reached = Array.from((rarest.routes[0].engrams as Uint32Array).subarray(-SKIMMED)).filter(
    (engram) =>
      cue.admits(engram) &&
      [...rest, ...needed].every((term) => term.routes.some(({ engrams }) => holds(engrams, engram))),
  );
  const acts = needed.some((term) => term.word === question.verb);
  const expands = question.verb?.stem === 'stand';
  const promise = (engram: number) => {
    const replay = memory.replay(engram);
    const hit = (word: number) => cells.has(stemCells[word]);
    const first = replay.findIndex(hit);
    let last = first;
    for (let place = first, count = 0; place < replay.length && count < needed.length; place++) {
      if (hit(replay[place])) [last, count] = [place, count + 1];
    }
    const joined = [replay[last + 1], replay[first - 1], replay[first - 2]].some((word) =>
      COPULAS.test(words.names[word]),
    );
    if (expands)
      return +[replay[first - 1], replay[first + 1]].some((word) => words.names[word] === ' (') - 0.001 * first;
    return 4 * +(joined && !acts) - (last - first) - (acts ? 0.1 : 1) * Math.log2(1 + first);
  };
  return best(reached, PARSED, promise).map((engram) => probe.trace(engram));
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

function compare(match: Match): Candidate {
  const { cue, trace } = match;
  const { terms, pairs, question } = cue;
  const { words } = match;
  const evidence = new Evidence();
  for (const scale of ['exact', 'own', 'titled', 'near', 'passage', 'around', 'section'] as const) {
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

  return new Candidate(match, evidence);
}

/** The engrams that may answer, the best first. */
export function recall(cue: Cue, scratch: Scratch): Candidate[] {
  const woken = wake(cue, scratch, COMPARED).map((trace) => new Match(cue, trace));
  const others = cue.brief ? coinciding(cue).filter((trace) => !woken.some((match) => match.trace === trace)) : [];
  const stated = others
    .map((trace) => new Match(cue, trace))
    .map((match) => ({ match, strength: definitionIn(match)?.strength ?? statementIn(match)?.strength ?? 0 }));
  const matches = [
    ...woken,
    ...best(stated, FINALISTS, ({ strength }) => strength).flatMap(({ match, strength }) =>
      strength > 0 ? match : [],
    ),
  ];
  const candidates = best(matches.map(compare), COMPARED, ({ drive }) => drive);
  const finalists = candidates.slice(0, FINALISTS).filter(({ drive }) => drive >= candidates[0].drive - FINAL_MARGIN);
  if (finalists.length === 1) return candidates;
  const least = Math.min(...finalists.map(({ promise }) => promise));
  for (const candidate of candidates)
    candidate.evidence.note('phrase', finalists.includes(candidate) ? candidate.promise : least);
  return best(candidates, COMPARED, ({ drive }) => drive);
}

/** What bears on whether the winner really answers the question. */
export function assurance(winner: Candidate): Evidence {
  const { cue, trace } = winner.match;
  const { terms, needed, pairs } = cue;
  const evidence = new Evidence();
  const alone = !trace.inProse;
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
  evidence.note('phrase', winner.promise);
  evidence.note('casting', winner.match.casting);
  evidence.note('stated', winner.statement?.strength ?? 0);
  evidence.note(
    'unmet',
    share(needed, (term) => term.routes.length === 0),
  );
  evidence.note(
    'known name',
    needed.some((term) => term.word.tag === 'NNP' && trace.presence(term).passage === 1),
  );
  evidence.note('rarest', most(terms, (term) => term.weight * trace.presence(term).near) / 10);
  evidence.note('matched', Math.log1p(sum(needed, (term) => trace.presence(term).own)));
  evidence.note('compact', compactness(winner.match));
  evidence.note(`${setting} explained`, winner.match.explained);
  const { focus } = cue.question;
  evidence.note('has a', !!focus && winner.match.words.some((word) => word.sense.isA(focus.stem)));
  return evidence;
}
