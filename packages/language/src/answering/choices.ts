import type { Word } from '../senses/senses.ts';
import { type Probe, type Scratch, share, type Term } from './cue.ts';
import { best, Evidence, most, softmax, sum } from './evidence.ts';
import { bisect, type Trace } from './trace.ts';

const WOKEN = 60;
const COMPARED = 14;

const isBlank = (word: Word) => /^_+$/.test(word.text);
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

/** Pointwise mutual information: how much oftener than by chance two terms reach engrams within `span` of each other. */
function association(a: Term, b: Term, span: number, size: number): number {
  if (a.count === 0 || b.count === 0) return 0;
  const [few, many] = (a.count < b.count ? [a, b] : [b, a]).map((term) => term.routes[0].engrams);
  const step = Math.ceil(few.length / 100);
  let together = 0;
  for (let i = 0; i < few.length; i += step) if (many[bisect(many, few[i] - span)] <= few[i] + span) together += step;
  const chance = few.length * (1 - Math.exp((-(2 * span + 1) * many.length) / size));
  return Math.max(0, Math.log((together + 0.3) / (chance + 0.3)));
}

/** What one field has to say for each choice: how well it and the question coincide in the same engrams. */
export function weighChoices(probe: Probe, scratch: Scratch, question: Word[], choices: Word[][]): Option[] {
  const single = probe.terms(question);
  const asked = [...single, ...probe.conjunctions(question, single)];
  const askedWeight = sum(asked, (term) => term.weight) || 1;
  const askedStems = new Set(asked.map(nameOf));
  const drive = probe.drive(asked, scratch.question);
  const fits = new Map<Trace, number>();
  const fit = (trace: Trace) => {
    if (!fits.has(trace))
      fits.set(
        trace,
        share(asked, (term) => trace.reach(term)),
      );
    return fits.get(trace) as number;
  };
  const tracesOf = (engrams: Iterable<number>) =>
    [...engrams].filter((engram) => probe.states(engram)).map((engram) => probe.trace(engram));
  const attended = best(tracesOf(drive.top(WOKEN).cells), 2 * COMPARED, fit);
  const attention = softmax(attended.map((trace) => 0.4 * askedWeight * fit(trace)));
  const blank = question.findIndex(isBlank);
  const gap = blank < 0 ? single.length : single.filter((term) => question.indexOf(term.word) < blank).length;

  const offers = choices.map((words) => {
    const terms = probe.terms(words);
    return [...terms, ...probe.conjunctions(words, terms)];
  });
  const distinct = offers.map((terms) => {
    // A word that the question or other choices also have does little to tell this choice apart.
    const rivals = (term: Term) => offers.filter((other) => other.some((each) => nameOf(each) === nameOf(term))).length;
    const scale = (term: Term) => (askedStems.has(nameOf(term)) ? 0.4 : 1) / rivals(term) ** 1.2;
    return terms.map((term) => ({ ...term, weight: term.weight * scale(term) }));
  });

  const options = distinct.map((offered, index): Option => {
    const evidence = new Evidence();
    const offeredWeight = sum(offered, (term) => term.weight) || 1;
    const own = probe.drive(offered, scratch.choice);
    const joint = scratch.joint.clear();
    for (const engram of own.touched) {
      joint.add(engram, (probe.spread(drive, engram) / askedWeight + 0.02) * own.values[engram]);
    }
    const has = (trace: Trace) => share(offered, (term) => trace.reach(term));
    const woken = new Set([...tracesOf(joint.top(WOKEN).cells), ...attended]);
    const traces = best(woken, COMPARED, (trace) => fit(trace) * has(trace));
    const statement = [...single.slice(0, gap), ...offered.filter((term) => !term.second), ...single.slice(gap)];
    const rivals = distinct.filter((other) => other !== offered);
    const negated = choices[index].some((word) => NEGATION.test(word.lower));

    const signals = traces.map((trace) => {
      const at = (terms: Term[], scale: 'own' | 'near' | 'passage' | 'section') =>
        share(terms, (term) => trace.presence(term)[scale]);
      const [q, c, ownQ, ownC] = [fit(trace), has(trace), at(asked, 'own'), at(offered, 'own')];
      const [likeQ, likeC] = [asked, offered].map((terms) => share(terms, (term) => trace.likeness(term)));
      const rival = most(rivals, (terms) => at(terms, 'own'));
      return {
        reach: q * c,
        sharp: q * q * c,
        whole: q * c * c,
        sentence: ownQ * ownC,
        named: q * ownC,
        near: at(asked, 'near') * at(offered, 'near'),
        passage: at(asked, 'passage') * at(offered, 'passage'),
        section: at(asked, 'section') * at(offered, 'section'),
        meaning: likeQ * likeC,
        meaningInContext: q * likeC,
        meaningOfQuestion: likeQ * ownC * ownC,
        root: Math.sqrt(q * c),
        lead: q * ownC * Math.exp(-Math.min(99, ...offered.flatMap((term) => trace.places(term))) / 6),
        close: closeness(trace, asked, offered) * ownC,
        ordered: trace.alignment(statement) * ownC,
        alone: q * Math.max(0, ownC - rival),
        amount: (q * c * offeredWeight) / 10,
        brief: (ownQ * ownC) / Math.sqrt(trace.senses.length / 20 + 0.5),
      };
    });
    for (const name of Object.keys(signals[0] ?? {}) as (keyof (typeof signals)[0])[]) {
      evidence.note(
        name,
        most(signals, (signal) => signal[name]),
      );
    }
    const [trace] = traces;
    evidence.note('repeated', sum(signals.slice(0, 5), (signal) => signal.named) / 5);
    const expected = (value: (trace: Trace) => number) =>
      attended.reduce((total, each, i) => total + attention[i] * value(each), 0);
    evidence.note('attended', expected(has));
    evidence.note(
      'attendedOwn',
      expected((each) => share(offered, (term) => each.presence(term).own)),
    );
    evidence.note(
      'attendedMeaning',
      expected((each) => share(offered, (term) => each.likeness(term))),
    );
    // Each word of the question or the choice may find its partner in a different engram.
    evidence.note(
      'askedAnywhere',
      share(asked, (term) => most(traces, (each) => each.likeness(term) * has(each))),
    );
    evidence.note(
      'offeredAnywhere',
      share(offered, (term) => most(traces, (each) => each.likeness(term) * fit(each))),
    );
    evidence.note(
      'unmet',
      share(offered, (term) => term.routes.length === 0),
    );
    evidence.note('common', share(offered, (term) => Math.log1p(term.count)) / 5);
    if (trace) {
      const support = signals[0].reach;
      evidence.note('opposed', support * +[...asked, ...offered].some((term) => trace.contradicts(term)));
      evidence.note('denied', support * +(negated !== trace.senses.some((sense) => NEGATION.test(sense.lower))));
    }
    const novel = offered.filter((term) => !askedStems.has(nameOf(term)));
    const related = (from: Term[], to: Term[]) =>
      share(from, (term) => most(to, (other) => term.word.sense.similarity(other.word.sense)));
    for (const [name, span] of [
      ['together', 0],
      ['around', 2],
      ['region', 12],
    ] as const) {
      const size = probe.memory.sizes[probe.field];
      evidence.note(
        name,
        share(offered, (term) =>
          share(asked, (other) => (nameOf(other) === nameOf(term) ? 0 : association(term, other, span, size))),
        ),
      );
    }
    if (trace) {
      evidence.note('offeredRelated', related(novel, asked));
      evidence.note('askedRelated', related(asked, novel));
      evidence.note(
        'echo',
        share(offers[index], (term) => askedStems.has(nameOf(term))),
      );
    }
    return { evidence, trace, support: signals[0]?.reach ?? 0 };
  });
  return options;
}
