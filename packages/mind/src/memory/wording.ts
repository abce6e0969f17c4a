import { deriveKey } from '@brain/compute';
import { unit, zeros } from '../maths.ts';

/** The vector of an experience that came without one has this many dimensions. */
export const WORDING_DIMENSIONS = 256;
/** Each word marks this many of them, so that two words are seldom confused. */
const MARKS = [0, 1, 2];

/** In a script without spaces, each character counts as a word. So does a symbol such as an emoji. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{So}]|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+/gu;
const FUNCTION_WORDS = new Set(
  `a about am an and are as at be been but by d did do does for from had has have he her him his how i if in into is it
  its ll m me my of on or our re s she so t that the their them there they this to us ve was we were what when where
  which who why with you your`.split(/\s+/),
);

export const wordsOf = (text: string): string[] => text.normalize('NFKC').toLowerCase().match(WORD) ?? [];

/** Each word once, without English function words unless there is nothing else. */
export function contentWords(text: string): string[] {
  const words = [...new Set(wordsOf(text))];
  const content = words.filter((word) => !FUNCTION_WORDS.has(word));
  return content.length > 0 ? content : words;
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
