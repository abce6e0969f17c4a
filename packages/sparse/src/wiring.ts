import { checkKeys, checkNumber, hash, InputError, unknownName } from '@brain/compute';
import { checkCell } from './activity.ts';
import { accumulate, allocateColumns } from './arrays.ts';
import { binomialQuantile, fraction, SubsetSampler } from './sampling.ts';
import { collect } from './stored.ts';

/** Both sides are laid evenly along one line, and each source reaches the targets near it. */
export interface Topography {
  /** In target cells. */
  radius: number;
  /** That a target within the radius is reached. Default 1. */
  probability?: number;
  /** Joins the ends of the line into a ring. */
  wrap?: boolean;
}

export type Pairs =
  { sources: ArrayLike<number>; targets: ArrayLike<number> } | readonly (readonly [source: number, target: number])[];

interface WiringKinds {
  /** Each target hears this many different sources. */
  fanIn: number;
  /** Each source reaches this many different targets. */
  fanOut: number;
  /** Each pair is joined with this probability. */
  probability: number;
  oneToOne: true;
  allToAll: true;
  topographic: Topography;
  /** A pair that is listed twice gets two synapses. */
  pairs: Pairs;
}

/** Which cells are joined: exactly one of the kinds. */
export type Wiring = { [Kind in keyof WiringKinds]: Pick<WiringKinds, Kind> }[keyof WiringKinds];

/** The two sides. Source s never reaches target `s + selfOffset`, which is NaN where every pair is allowed. */
export interface Sides {
  sources: number;
  targets: number;
  selfOffset: number;
}

export interface Layout {
  offsets: Uint32Array;
  columns: Uint16Array | Uint32Array;
}

/** A checked wiring, with its expected number of synapses. Nothing is allocated before `build`. */
export interface Pattern {
  count: number;
  /** `listed` holds a weight for each explicit pair, and comes back in the order of the slots. */
  build(key: number, listed?: ArrayLike<number>): Layout & { weights?: Float32Array | number };
}

const PATTERNS: { [Kind in keyof WiringKinds]: (value: WiringKinds[Kind], sides: Sides) => Pattern } = {
  fanIn,
  fanOut,
  probability,
  oneToOne,
  allToAll,
  topographic,
  pairs,
};

/** The option names that choose a wiring. */
export const WIRING_KINDS = Object.keys(PATTERNS) as readonly (keyof WiringKinds)[];

export function patternOf(wiring: Partial<WiringKinds>, sides: Sides, otherKeys: readonly string[]): Pattern {
  const given = WIRING_KINDS.filter((kind) => wiring[kind] !== undefined && (wiring[kind] as unknown) !== false);
  if (given.length === 1) return PATTERNS[given[0]](wiring[given[0]] as never, sides);
  const stray = Object.keys(wiring).find((key) => ![...otherKeys, ...WIRING_KINDS].includes(key));
  if (given.length === 0 && stray !== undefined) throw unknownName('wiring', stray, WIRING_KINDS);
  throw new InputError(
    `wiring: expected exactly one of ${WIRING_KINDS.join(', ')}; got ${given.join(' and ') || 'none'}`,
  );
}

/** How many sources would otherwise reach themselves. */
function selfPairs({ sources, targets, selfOffset }: Sides): number {
  return Math.max(0, Math.min(sources, targets - selfOffset) - Math.max(0, -selfOffset)) || 0;
}

function allocateRows({ sources, targets }: Sides, lengthOf: (source: number) => number): Layout {
  const offsets = new Uint32Array(sources + 1);
  for (let source = 0; source < sources; source++) offsets[source + 1] = offsets[source] + lengthOf(source);
  return { offsets, columns: allocateColumns(targets, offsets[sources]) };
}

/** Rows of randomly chosen targets. `lengthOf` is told how many a source has to choose from. */
function drawRows(sides: Sides, key: number, lengthOf: (source: number, available: number) => number): Layout {
  const sampler = new SubsetSampler(sides.targets);
  const { offsets, columns } = allocateRows(sides, (source) =>
    lengthOf(source, sampler.available(source + sides.selfOffset)),
  );
  for (let source = 0; source < sides.sources; source++) {
    sampler.draw(hash(key, source), source + sides.selfOffset, columns, offsets[source], offsets[source + 1]);
  }
  return { offsets, columns };
}

function checkFan(field: string, fan: number, cells: number, sides: Sides): void {
  checkNumber(field, fan, { integer: true, min: 0 });
  const available = cells - Math.min(1, selfPairs(sides));
  if (fan > available)
    throw new InputError(
      `${field}: expected at most the ${available} different cells that there are to choose from, got ${fan}`,
    );
}

function fanOut(fan: number, sides: Sides): Pattern {
  checkFan('fanOut', fan, sides.targets, sides);
  return { count: sides.sources * fan, build: (key) => drawRows(sides, key, () => fan) };
}

function probability(p: number, sides: Sides): Pattern {
  checkNumber('probability', p, { min: 0, max: 1 });
  return {
    count: Math.round(p * (sides.sources * sides.targets - selfPairs(sides))),
    // A binomial length and then a uniform subset is the same distribution as a coin for each pair.
    build(key) {
      const quantiles = [binomialQuantile(sides.targets, p), binomialQuantile(sides.targets - 1, p)];
      const lengths = hash(key, -1);
      return drawRows(sides, key, (source, available) =>
        quantiles[sides.targets - available](fraction(lengths, source)),
      );
    },
  };
}

function fanIn(fan: number, sides: Sides): Pattern {
  const { sources, targets, selfOffset } = sides;
  checkFan('fanIn', fan, sources, sides);
  return {
    count: targets * fan,
    // Drawing every column twice, to count and then to place, needs no copy of the matrix.
    build(key) {
      const sampler = new SubsetSampler(sources);
      const heard = allocateColumns(sources, fan);
      const offsets = new Uint32Array(sources + 1);
      for (let target = 0; target < targets; target++) {
        sampler.draw(hash(key, target), target - selfOffset, heard, 0, fan);
        tally(heard, offsets);
      }
      accumulate(offsets);
      const next = offsets.slice();
      const columns = allocateColumns(targets, targets * fan);
      for (let target = 0; target < targets; target++) {
        sampler.draw(hash(key, target), target - selfOffset, heard, 0, fan);
        scatter(heard, next, columns, target);
      }
      return { offsets, columns };
    },
  };
}

function tally(heard: Uint16Array | Uint32Array, offsets: Uint32Array): void {
  for (let i = 0; i < heard.length; i++) offsets[heard[i] + 1]++;
}

function scatter(
  heard: Uint16Array | Uint32Array,
  next: Uint32Array,
  columns: Uint16Array | Uint32Array,
  target: number,
): void {
  for (let i = 0; i < heard.length; i++) columns[next[heard[i]]++] = target;
}

/** Each source reaches a run of targets, which may pass either end and then wraps, each with probability p. */
function runs(sides: Sides, runOf: (source: number) => readonly [first: number, last: number], p = 1): Pattern {
  const { sources, targets, selfOffset } = sides;
  const candidates = (source: number) => {
    const [first, last] = runOf(source);
    const self = source + selfOffset;
    const hasSelf = self >= 0 && self < targets && first + ((self - first + targets) % targets) <= last;
    return Math.max(0, last - first + 1) - (hasSelf ? 1 : 0);
  };
  let count = 0;
  for (let source = 0; source < sources; source++) count += candidates(source);
  return {
    count: Math.round(p * count),
    build(key) {
      const walk = (source: number, columns?: Uint16Array | Uint32Array, start = 0) => {
        const [first, last] = runOf(source);
        const rowKey = hash(key, source);
        let slot = start;
        for (let place = first; place <= last; place++) {
          const target = place < 0 ? place + targets : place < targets ? place : place - targets;
          if (target === source + selfOffset || (p < 1 && fraction(rowKey, target) >= p)) continue;
          if (columns !== undefined) columns[slot] = target;
          slot++;
        }
        return slot - start;
      };
      const layout = allocateRows(sides, p < 1 ? walk : candidates);
      for (let source = 0; source < sources; source++) walk(source, layout.columns, layout.offsets[source]);
      return layout;
    },
  };
}

function oneToOne(_: true, sides: Sides): Pattern {
  if (sides.sources !== sides.targets) {
    throw new InputError(`oneToOne: expected as many sources as targets, got ${sides.sources} and ${sides.targets}`);
  }
  return runs(sides, (source) => [source, source]);
}

function allToAll(_: true, sides: Sides): Pattern {
  return runs(sides, () => [0, sides.targets - 1]);
}

function topographic(topography: Topography, sides: Sides): Pattern {
  const { sources, targets } = sides;
  const radius = Math.min(targets, checkNumber('topographic.radius', topography?.radius, { min: 0 }));
  checkKeys('topographic', topography, ['radius', 'probability', 'wrap']);
  const p = checkNumber('topographic.probability', topography.probability ?? 1, { min: 0, max: 1 });
  const runOf = (source: number): [number, number] => {
    const centre = ((source + 0.5) * targets) / sources - 0.5;
    const [first, last] = [Math.ceil(centre - radius), Math.floor(centre + radius)];
    if (topography.wrap && last - first < targets) return [first, last];
    return topography.wrap ? [0, targets - 1] : [Math.max(0, first), Math.min(targets - 1, last)];
  };
  return runs(sides, runOf, p);
}

function pairs(list: Pairs, sides: Sides): Pattern {
  const { sources, targets } = Array.isArray(list)
    ? { sources: list.map((pair) => pair?.[0]), targets: list.map((pair) => pair?.[1]) }
    : { ...(list as Exclude<Pairs, readonly unknown[]>) };
  if (sources?.length === undefined || sources.length !== targets?.length) {
    throw new InputError('pairs: expected [[source, target], ...], or { sources, targets } of equal length');
  }
  const isKept = (i: number) => targets[i] !== sources[i] + sides.selfOffset;
  let count = 0;
  for (let i = 0; i < sources.length; i++) {
    if (sources[i] >>> 0 !== sources[i] || sources[i] >= sides.sources)
      checkCell(`the source of pairs[${i}]`, sources[i], sides.sources);
    if (targets[i] >>> 0 !== targets[i] || targets[i] >= sides.targets)
      checkCell(`the target of pairs[${i}]`, targets[i], sides.targets);
    if (isKept(i)) count++;
  }
  return {
    count,
    build(_key, listed) {
      if (listed !== undefined && listed.length !== sources.length) {
        throw new InputError(`weight: expected one for each of the ${sources.length} pairs, got ${listed.length}`);
      }
      const { offsets, columns, weights } = collect(sides.sources, sides.targets, (emit) => {
        for (let i = 0; i < sources.length; i++) if (isKept(i)) emit(sources[i], targets[i], listed ? listed[i] : 0);
      });
      return { offsets, columns, weights: listed && weights };
    },
  };
}
