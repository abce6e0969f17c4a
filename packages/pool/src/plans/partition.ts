/**
 * Shares cells out among donors. Each takes one stretch of the populations in the plan's order, so neighbours in that
 * order stay together, and only the populations at the two ends of a stretch are split.
 */
import { populationOf, type StepPlan } from '@brain/compute';
import type { Range } from '../wire/spikes.ts';
import { type Costs, ENGINE_BYTES, total } from './costs.ts';

export interface Piece extends Range {
  population: string;
}

export interface Bidder {
  speed: number;
  memory: number;
}

export interface Share {
  pieces: Piece[];
  work: number;
  bytes: number;
}

const BISECTIONS = 30;

/** Each bidder in turn takes what it can step in `seconds` and hold. Undefined if cells are left over. */
function fill(costs: readonly Costs[], bidders: readonly Bidder[], seconds: number): Share[] | undefined {
  const shares = bidders.map((): Share => ({ pieces: [], work: 0, bytes: ENGINE_BYTES }));
  let turn = 0;
  for (const { population, blockSize, work, bytes, entryBytes } of costs) {
    let piece: Piece | undefined;
    for (let block = 0; block < work.length; ) {
      if (turn === bidders.length) return undefined;
      const [share, { speed, memory }] = [shares[turn], bidders[turn]];
      const needed = bytes[block] + (piece ? 0 : entryBytes);
      if (share.work + work[block] > speed * seconds || share.bytes + needed > memory) {
        turn++;
        piece = undefined;
        continue;
      }
      if (!piece) {
        piece = { population: population.name, from: block * blockSize, to: 0 };
        share.pieces.push(piece);
      }
      share.work += work[block];
      share.bytes += needed;
      piece.to = Math.min(population.size, ++block * blockSize);
    }
  }
  return shares;
}

/** One share for each bidder, perhaps empty, such that the slowest finishes soonest. Undefined if memory is short. */
export function partition(costs: readonly Costs[], bidders: readonly Bidder[]): Share[] | undefined {
  const work = total(costs.map((own) => total(own.work)));
  let tooShort = work / total(bidders.map(({ speed }) => speed));
  let enough = (2 * work) / Math.min(...bidders.map(({ speed }) => speed));
  let best = fill(costs, bidders, enough);
  for (let i = 0; best && i < BISECTIONS; i++) {
    const seconds = Math.sqrt(tooShort * enough);
    const shares = fill(costs, bidders, seconds);
    if (shares) [best, enough] = [shares, seconds];
    else tooShort = seconds;
  }
  return best;
}

/** Less work than this in a window is over before a message has crossed even a quick link. */
const MIN_INNER_WORK = 100_000;

/**
 * The pieces of a share that have no synapse to or from another donor. A donor steps them as a shard of their own while
 * its other spikes are on their way, which hides that much of a link's latency. Empty where this would not pay.
 */
export function innerPieces(plan: StepPlan, costs: readonly Costs[], pieces: readonly Piece[]): Piece[] {
  const isWhole = (name: string) =>
    pieces.some(({ population, from, to }) => population === name && to - from === populationOf(plan, name).size);
  const isHeld = (name: string) => pieces.some(({ population }) => population === name);
  const links = plan.projections
    .filter(({ source }) => populationOf(plan, source.population).spike)
    .map(({ source, target, delays }) => ({ ends: [source.population, target.population], delay: delays[0] }));
  const crossing = links.filter(({ ends }) => ends.some(isHeld) && !ends.every(isWhole));
  const inner = pieces.filter(
    ({ population }) => isWhole(population) && !crossing.some(({ ends }) => ends.includes(population)),
  );
  const isInner = (name: string) => inner.some(({ population }) => population === name);
  const delay = Math.min(...crossing.map((link) => link.delay));
  const shortensWindow = links.some((link) => link.delay < delay && isInner(link.ends[0]) !== isInner(link.ends[1]));
  const work = total(costs.filter(({ population }) => isInner(population.name)).map((own) => total(own.work)));
  return crossing.length > 0 && !shortensWindow && work * (1 + delay) >= MIN_INNER_WORK ? inner : [];
}
