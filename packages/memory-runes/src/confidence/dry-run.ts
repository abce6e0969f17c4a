/** Replays a scope's log, week by week, under a rule that may never have run on it. */
import type { ArchivedRune } from '../transfer/archive.ts';
import {
  ALPHA,
  advance,
  CEILING,
  FLOOR,
  flat,
  move,
  pairUp,
  RECALL_WINDOW,
  type Rule,
  STRATEGY_STEP,
  type Standing,
  thaw,
  WEEK,
} from './rules.ts';

export interface Distribution {
  /** Live runes in each of the eight bins from 0.60 in steps of 0.05. */
  histogram: number[];
  /** By id, for every rune. */
  confidences: Record<string, number>;
}

export interface Replay extends Distribution {
  rule: string;
  /** `passed` is null where the log holds nothing to judge by. */
  checks: { name: string; passed: boolean | null; detail: string }[];
}

export interface DryRun {
  weeks: number;
  /** What is stored today. */
  before: Distribution;
  after: Replay;
  flat: Replay;
}

export interface ReplayOptions {
  falls: boolean;
  outcomes: boolean;
  now: number;
}

export const BIN_WIDTH = 0.05;
const BINS = 8;
const MAX_PERCENTILE_STEP = 0.05;
const EPSILON = 1e-9;

/** One rune on its way through its own log. */
class Track {
  readonly standing: Standing;
  readonly initial: number;
  readonly retiredAt: number;
  fell = false;
  #firstRecall = 0;
  #replayedTo = -Infinity;
  readonly #spent = new Set<object>();

  constructor(readonly rune: ArchivedRune) {
    const { type, createdAt, history } = rune;
    this.initial = history.find(({ cause }) => cause === 'inscribed')?.confidence ?? rune.confidence;
    this.retiredAt = history.find(({ cause }) => cause === 'superseded' || cause === 'rejected')?.at ?? Infinity;
    this.standing = { type, createdAt, confidence: this.initial, roseAt: null, highSince: null, frozen: false };
    thaw(this.standing, createdAt);
  }

  step(now: number, rule: Rule, options: ReplayOptions): void {
    const { standing, rune } = this;
    const isNew = (at: number) => at > this.#replayedTo && at <= now;
    if (rune.type === 'strategy') {
      for (const { at, cause } of rune.history) {
        if (isNew(at) && (cause === 'success' || cause === 'failure')) move(standing, STRATEGY_STEP[cause], at);
      }
    }
    const high = rune.conflicts.filter(({ severity, at }) => severity === 'high' && at <= now);
    for (const { at } of high) if (isNew(at)) thaw(standing, at);
    const open = high.filter(({ closedAt }) => closedAt === null || closedAt > now);
    // An observation that a real update used had stood long enough, even if it was closed within the week.
    const usable = high.filter((entry) => !this.#spent.has(entry) && (entry.spent || open.includes(entry)));
    const pairs = options.falls ? pairUp(usable) : [];

    while (rune.recalls[this.#firstRecall]?.at <= now - RECALL_WINDOW) this.#firstRecall++;
    let [end, acted] = [this.#firstRecall, 0];
    for (; end < rune.recalls.length && rune.recalls[end].at <= now; end++) {
      const { actedAt, success } = rune.recalls[end];
      if (actedAt !== null && !(options.outcomes && success === false)) acted++;
    }
    const evidence = { recalls: end - this.#firstRecall, acted, falls: pairs.length, contradicted: open.length > 0 };
    for (const { cause } of advance(standing, evidence, rule, now)) {
      if (cause === 'rise') this.#firstRecall = end;
      if (cause === 'fall') this.fell = true;
    }
    for (const observation of pairs.flat()) this.#spent.add(observation);
    this.#replayedTo = now;
  }
}

function distribution(runes: ArchivedRune[], values: number[]): Distribution {
  const histogram = new Array<number>(BINS).fill(0);
  runes.forEach(({ status }, i) => {
    if (status === 'live') histogram[Math.floor((values[i] - FLOOR) / BIN_WIDTH + EPSILON)]++;
  });
  return { histogram, confidences: Object.fromEntries(runes.map(({ id }, i) => [id, values[i]])) };
}

const percentile90 = (tracks: Track[]) =>
  Float64Array.from(tracks.map(({ standing }) => standing.confidence)).sort()[Math.ceil(0.9 * tracks.length) - 1];

function replay(runes: ArchivedRune[], times: number[], rule: Rule, options: ReplayOptions): Replay {
  const tracks = runes.map((rune) => new Track(rune));
  let [largestStep, outOfRange, previous] = [0, 0, -Infinity];
  for (const now of times) {
    const active = tracks.filter(({ rune, retiredAt }) => rune.createdAt <= now && retiredAt > previous);
    previous = now;
    if (active.length === 0) continue;
    const before = percentile90(active);
    for (const track of active) {
      track.step(Math.min(now, track.retiredAt), rule, options);
      if (!(track.standing.confidence >= FLOOR && track.standing.confidence <= CEILING)) outOfRange++;
    }
    largestStep = Math.max(largestStep, percentile90(active) - before);
  }

  const values = tracks.map(({ standing }) => standing.confidence);
  const everywhere = (holds: (c: number) => boolean) => (values.length > 0 ? values.every(holds) : null);
  const rise = (c: number, alpha: number, actedRate: number) => rule.rise(c, alpha, { actedRate, frequency: 1 });
  const unused = tracks.filter(({ rune }) => rune.recalls.length === 0 && rune.conflicts.length === 0);
  const moved = unused.filter(({ standing, initial }) => standing.confidence !== initial).length;
  const withStatus = (status: string) => tracks.filter(({ rune }) => rune.status === status);
  const [superseded, live] = [withStatus('superseded'), withStatus('live')];
  const fallen = (group: Track[]) => group.filter(({ fell }) => fell).length;
  const checks: Replay['checks'] = [
    { name: 'values stay in range', passed: everywhere(() => outOfRange === 0), detail: `${outOfRange} outside` },
    {
      name: 'a higher acted rate rises more',
      passed: everywhere((c) => rise(c, ALPHA.insight, 1) > rise(c, ALPHA.insight, 0.6)),
      detail: 'rates 1 and 0.6, at each confidence reached',
    },
    {
      name: 'ash < decision < insight',
      passed: everywhere(
        (c) =>
          rise(c, ALPHA.ash, 1) < rise(c, ALPHA.decision, 1) && rise(c, ALPHA.decision, 1) < rise(c, ALPHA.insight, 1),
      ),
      detail: 'the rise, at each confidence reached',
    },
    {
      name: 'the 90th percentile gains 0.05 at most in an update',
      passed: everywhere(() => largestStep <= MAX_PERCENTILE_STEP + EPSILON),
      detail: `largest gain ${largestStep.toFixed(4)}`,
    },
    {
      name: 'unused runes are unchanged',
      passed: unused.length > 0 ? moved === 0 : null,
      detail: `${moved} of ${unused.length} moved`,
    },
    {
      name: 'superseded runes had fallen more often than live ones',
      passed:
        superseded.length > 0 ? fallen(superseded) / superseded.length > fallen(live) / Math.max(1, live.length) : null,
      detail: `${fallen(superseded)} of ${superseded.length} superseded, ${fallen(live)} of ${live.length} live`,
    },
  ];
  return { rule: rule.name, ...distribution(runes, values), checks };
}

export function dryRun(runes: ArchivedRune[], rule: Rule, options: ReplayOptions): DryRun {
  const start = runes.reduce((earliest, { createdAt }) => Math.min(earliest, createdAt), options.now);
  const weeks = Math.max(1, Math.ceil((options.now - start) / WEEK));
  const times = Array.from({ length: weeks }, (_, week) => Math.min(start + (week + 1) * WEEK, options.now));
  return {
    weeks,
    before: distribution(
      runes,
      runes.map(({ confidence }) => confidence),
    ),
    after: replay(runes, times, rule, options),
    flat: replay(runes, times, flat, options),
  };
}
