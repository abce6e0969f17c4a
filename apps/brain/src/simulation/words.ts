import type { ThoughtKind } from '@brain/endocrine';
import type { Language } from '@brain/language';
import { isWord, tokenise } from '@brain/text/words';

/** What a life uses of `Language`. */
export type Voice = Pick<Language, 'embed' | 'say' | 'rehearse' | 'stats'>;

/** The topic toward which each kind of thought steers the language cortex. They are cues, and are never said. */
export const THOUGHT_CUES: Record<ThoughtKind, string> = {
  intrusion: 'fear worry danger',
  wish: 'want hope wish',
  affect: 'love friend feel',
  adversity: 'hard tired struggle',
  philosophical: 'life world meaning',
};

const MAX_WORDS = 64;

/** The first words of a remark, in lower case. */
export const openingWords = (text: string): string[] =>
  tokenise(text.slice(0, 40 * MAX_WORDS).toLowerCase())
    .filter(isWord)
    .slice(0, MAX_WORDS);

/** Grammar words embed as zeros, and are left out. */
export function contentVectors(words: string[], voice: Voice): Record<string, Float32Array> {
  return Object.fromEntries(
    words.map((word) => [word, voice.embed(word)] as const).filter(([, vector]) => vector.some(Boolean)),
  );
}
