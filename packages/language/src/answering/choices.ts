import type { Drive } from '@brain/sparse';
import type { Word } from '../senses/word.ts';
import { type Probe, type Scratch, share, type Term } from './cue.ts';
import { best, Evidence, most, softmax, sum } from './evidence.ts';
import { holds, type Presence, type Trace } from './trace.ts';

const WOKEN = 30;
const COMPARED = 10;
/** How sharply attention goes to the engrams that hold most of the question, for each nat of it. */
const FOCUS = 0.4;

const nameOf = ({ word, second }: Term) => (second ? `${word.stem} ${second.stem}` : word.stem);
const NEGATION = /^(not|n't|no|never|cannot|without|neither|nor)$/;

export interface Option {
  evidence: Evidence;
  /** The engram in which the question and this choice coincide best. */
  trace: Trace | undefined;
  /** How fully they coincide there, from 0 to 1. */
  support: number;
}

/** How near the question's words stand to the choice's, within one sentence. */
function closeness(trace: Trace, asked: Term[], offered: Term[]): number {
  const anchors = offered.flatMap((term) => trace.places(term));
  if (anchors.length === 0) return 0;
  return share(asked, (term) =>
    most(trace.places(term), (place) => most(anchors, (anchor) => Math.exp(-Math.abs(place - anchor) / 10))),
  );
}

/** Pointwise mutual information: how much oftener than by chance two terms reach the same engram. */
function association(a: Term, b: Term, size: number): number {
  if (a.count === 0 || b.count === 0) return 0;
  const [few, many] = (a.count < b.count ? [a, b] : [b, a]).map((term) => term.routes[0].engrams);
  const step = Math.ceil(few.length / 100);
  let together = 0;
  for (let i = 0; i < few.length; i += step) if (holds(many, few[i])) together += step;
  const chance = (few.length * many.length) / size;
  return Math.max(0, Math.log((together + 0.3) / (chance + 0.3)));
}

const nearestInMeaning = (from: Term[], to: Term[]) =>
  share(from, (term) => most(to, (other) => term.word.sense.similarity(other.word.sense)));

const withPairs = (probe: Probe, words: Word[]): Term[] => {
  const terms = probe.terms(words);
  return [...terms, ...probe.conjunctions(words, terms)];
};

/** The question's side of the comparison, which all the choices share. */
class Attention {
  readonly terms: Term[];
  readonly names: Set<string>;
  readonly weight: number;
  readonly drive: Drive;
  /** The engrams that the question alone wakes, and the share of attention that each gets. */
  readonly traces: Trace[];
  private readonly shares: number[];
  private readonly fits = new Map<Trace, number>();

  constructor(
    readonly probe: Probe,
    scratch: Scratch,
    question: Word[],
  ) {
    this.terms = withPairs(probe, question);
    this.names = new Set(this.terms.map(nameOf));
    this.weight = sum(this.terms, (term) => term.weight) || 1;
    this.drive = probe.drive(this.terms, scratch.question);
    this.traces = best(probe.stating(this.drive.top(2 * WOKEN).cells), 2 * COMPARED, (trace) => this.fit(trace));
    this.shares = softmax(this.traces.map((trace) => FOCUS * this.weight * this.fit(trace)));
  }

  /** How much of the question an engram and its context hold. */
  fit(trace: Trace): number {
    let fit = this.fits.get(trace);
    if (fit === undefined) {
      fit = share(this.terms, (term) => trace.reach(term));
      this.fits.set(trace, fit);
    }
    return fit;
  }

  expected(value: (trace: Trace) => number): number {
    return this.traces.reduce(
      (total, trace, i) => total + (this.shares[i] > 0.004 ? this.shares[i] * value(trace) : 0),
      0,
    );
  }
}

function weighChoice(attention: Attention, scratch: Scratch, words: Word[], offered: Term[], rivals: Term[][]): Option {
  const { probe, terms: asked } = attention;
  const evidence = new Evidence();
  const own = probe.drive(offered, scratch.choice);
  const joint = scratch.joint.clear();
  for (const engram of own.touched) {
    joint.add(engram, (probe.spread(attention.drive, engram) / attention.weight + 0.02) * own.values[engram]);
  }
  const has = (trace: Trace) => share(offered, (term) => trace.reach(term));
  const at = (trace: Trace, terms: Term[], scale: keyof Presence) =>
    share(terms, (term) => trace.presence(term)[scale]);
  const woken = new Set([...probe.stating(joint.top(WOKEN).cells), ...attention.traces]);
  const traces = best(woken, COMPARED, (trace) => attention.fit(trace) * has(trace));
  const [trace] = traces;
  if (!trace) return { evidence, trace, support: 0 };
  const support = attention.fit(trace) * has(trace);
  const peak = (name: string, value: (trace: Trace) => number) => evidence.note(name, most(traces, value));
  const named = (each: Trace) => attention.fit(each) * at(each, offered, 'own');

  evidence.note('amount', (support * sum(offered, (term) => term.weight)) / 10);
  evidence.note('repeated', sum(traces.slice(0, 5), named) / 5);
  for (const scale of ['near', 'passage', 'around'] as const)
    peak(scale, (each) => at(each, asked, scale) * at(each, offered, scale));
  peak(
    'alone',
    (each) => attention.fit(each) * (at(each, offered, 'own') - most(rivals, (terms) => at(each, terms, 'own'))),
  );
  peak('lead', (each) => named(each) * Math.exp(-Math.min(...offered.flatMap((term) => each.places(term))) / 6));
  peak(
    'weakest',
    (each) =>
      attention.fit(each) *
      (1 - most(offered, (term) => (term.weight / most(offered, ({ weight }) => weight)) * (1 - each.reach(term)))),
  );
  peak('asked meaning', (each) =>
    traces.indexOf(each) < 4
      ? share(asked, (term) => Math.max(each.reach(term), 0.7 * each.likeness(term))) ** 2 * has(each)
      : 0,
  );
  evidence.note('attended', attention.expected(has));
  evidence.note(
    'attended own',
    attention.expected((each) => at(each, offered, 'own')),
  );
  evidence.note(
    'attended close',
    attention.expected((each) => closeness(each, asked, offered) * at(each, offered, 'own')),
  );
  evidence.note(
    'attended meaning',
    attention.expected((each) => share(offered, (term) => each.likeness(term))),
  );
  // Each word of the choice may find its partner in a different engram.
  evidence.note(
    'anywhere',
    share(offered, (term) => most(traces, (each) => each.likeness(term) * attention.fit(each))),
  );
  const size = probe.size;
  evidence.note(
    'together',
    share(offered, (term) =>
      share(asked, (other) => (nameOf(other) === nameOf(term) ? 0 : association(term, other, size))),
    ),
  );
  evidence.note(
    'related',
    nearestInMeaning(
      asked,
      offered.filter((term) => !attention.names.has(nameOf(term))),
    ),
  );
  evidence.note(
    'echo',
    share(offered, (term) => attention.names.has(nameOf(term))),
  );
  evidence.note(
    'unmet',
    share(offered, (term) => term.routes.length === 0),
  );
  evidence.note('common', share(offered, (term) => Math.log1p(term.count)) / 5);
  evidence.note('opposed', support * +[...asked, ...offered].some((term) => trace.contradicts(term)));
  const denies = (tokens: readonly { lower: string }[]) => tokens.some(({ lower }) => NEGATION.test(lower));
  evidence.note('denied', support * +(denies(words) !== denies(trace.senses)));
  return { evidence, trace, support };
}

/** What one field has to say for each choice: how well it and the question coincide in the same engrams. */
export function weighChoices(probe: Probe, scratch: Scratch, question: Word[], choices: Word[][]): Option[] {
  const attention = new Attention(probe, scratch, question);
  const offers = choices.map((words) => withPairs(probe, words));
  // A word that the question or other choices also have does little to tell this choice apart.
  const distinctness = (name: string) =>
    (attention.names.has(name) ? 0.4 : 1) /
    offers.filter((terms) => terms.some((term) => nameOf(term) === name)).length ** 1.2;
  for (const term of offers.flat()) term.weight *= distinctness(nameOf(term));
  return offers.map((offered, i) => weighChoice(attention, scratch, choices[i], offered, offers.toSpliced(i, 1)));
}
