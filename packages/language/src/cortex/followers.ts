import { isWord } from '@brain/text';
import type { Network } from './network.ts';
import { HEARD, strongestFirst } from './relations.ts';
import { END } from './word-cells.ts';

/** How many of a word's followers, or of the ways to begin, are kept in view. */
export const BREADTH = 16;
const MAX_LEAD_IN = 4;

interface Following {
  counts: Map<number, number>;
  total: number;
  commonest: number[];
}

type Opening = [words: number[], likelihood: number];

/** What the relation tags say has followed each word. It holds for as long as nothing is learned. */
export class Followers {
  /** Whether sentences start as questions do. They cannot until the cortex has met one. */
  readonly asking: boolean;
  readonly #network: Network;
  readonly #known = new Map<number, Following>();

  constructor(network: Network, question: boolean) {
    this.#network = network;
    this.asking = question && network.relations.from(END, ['question']).size > 0;
  }

  /** For `END`, the words that have started a sentence. */
  of(word: number): Following {
    let following = this.#known.get(word);
    if (!following) {
      const counts = this.#network.relations.from(word, word === END ? [this.asking ? 'question' : 'first'] : HEARD);
      const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
      following = { counts, total, commonest: strongestFirst(counts).slice(0, BREADTH) };
      this.#known.set(word, following);
    }
    return following;
  }

  /** Ways to start a sentence that arrive at `cue` within `room` words. The cue alone is always one. */
  openings(cue: number, room: number): Opening[] {
    const { words } = this.#network.cells;
    const found: Opening[] = [[[cue], Number.MIN_VALUE]];
    let paths: Opening[] = [[[], 1]];
    for (let length = 0; length < Math.min(room, MAX_LEAD_IN + 1); length++) {
      const longer: Opening[] = [];
      for (const [path, likelihood] of paths) {
        const { counts, total, commonest } = this.of(path.at(-1) ?? END);
        for (const word of new Set([cue, ...commonest])) {
          const count = isWord(words[word].text) ? counts.get(word) : 0;
          if (count) (word === cue ? found : longer).push([[...path, word], (likelihood * count) / total]);
        }
      }
      paths = longer.sort((a, b) => b[1] - a[1]).slice(0, BREADTH);
    }
    return found;
  }
}
