/**
 * Shares cells out among donors. Each takes one stretch of the populations in the plan's order, so neighbours in that
 * order stay together, and only the populations at the two ends of a stretch are split.
 */
import { type Costs, ENGINE_BYTES, total } from './costs.ts';
import type { Range } from './spikes.ts';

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
