import { isWord } from '@brain/text';
import type { Network } from './network.ts';
import { HEARD } from './relations.ts';
import type { Composed } from './speech.ts';

const MIN_WORDS = 4;
const MIN_DISTINCT = 0.6;
const MIN_COHERENCE = 0.2;
/** A dream teaches at this share of the usual rate. */
export const DREAM_RATE = 0.2;
/** A pair becomes a word once it has fired together this often, and in this share of each word's uses on average. */
const COINING_COUNT = 10;
const COINING_SHARE = 0.3;

export function isWorthDreaming({ words, coherence, novelty }: Composed): boolean {
  const spoken = words.filter(isWord).map((word) => word.toLowerCase());
  return (
    novelty.newSentence &&
    spoken.length >= MIN_WORDS &&
    new Set(spoken).size >= MIN_DISTINCT * spoken.length &&
    words.at(-1) === '.' &&
    coherence >= MIN_COHERENCE
  );
}

/** Gives a cell of its own to each pair of content words that keeps firing together, and returns the new words. */
export function coinWords(network: Network): string[] {
  const { cells, nextWord, relations } = network;
  const coined: string[] = [];
  for (const [first, { content }] of [...cells.words.entries()]) {
    if (!content || nextWord.uses(first) < COINING_COUNT) continue;
    for (const [second, count] of relations.from(first, HEARD)) {
      if (count < COINING_COUNT || !cells.words[second].content) continue;
      const text = `${network.written(first)} ${network.written(second)}`;
      const share = count / Math.sqrt(nextWord.uses(first) * nextWord.uses(second));
      if (share < COINING_SHARE || network.find(text) >= 0) continue;
      for (const part of [first, second]) relations.associate(part, network.meet(text), 'coined');
      coined.push(text);
    }
  }
  return coined;
}
