import { deriveKey } from '@brain/compute';
import { isStopWord, tokenise, wordsOf } from '@brain/text/words';
import { unit, zeros } from '../maths.ts';

/** The vector of an experience that came without one has this many dimensions. */
export const WORDING_DIMENSIONS = 256;
/** Each word marks this many of them, so that two words are seldom confused. */
const MARKS = [0, 1, 2];

/** Each word once, without English function words unless there is nothing else. */
export function contentWords(text: string): string[] {
  const content = tokenise(text).flatMap((token) => (isStopWord(token) ? [] : wordsOf(token)));
  return [...new Set(content.length > 0 ? content : wordsOf(text))];
}

/** Stands in for an embedding: texts are near as far as they share words. */
export function wordingVector(text: string): number[] {
  const vector = zeros(WORDING_DIMENSIONS);
  for (const word of contentWords(text)) {
    for (const mark of MARKS) {
      const bits = deriveKey(mark, word);
      vector[(bits >>> 1) % WORDING_DIMENSIONS] += bits & 1 ? 1 : -1;
    }
  }
  return unit(vector);
}
