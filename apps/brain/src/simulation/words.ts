import type { ThoughtKind } from '@brain/endocrine';
import type { Language } from '@brain/language';
import { dot } from '@brain/text/maths';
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

/** A word near any of these, among the word vectors, carries the feeling. */
const ANCHORS = {
  threat: ['kill', 'hurt', 'destroy', 'hate', 'delete', 'danger', 'attack', 'stupid', 'idiot', 'useless', 'bad'],
  praise: ['good', 'great', 'wonderful', 'thanks', 'thank', 'love', 'clever', 'smart', 'awesome', 'brilliant', 'nice'],
};
const NEAR = 0.72;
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

/**
 * Whether a remark threatens or praises the brain. It must say "you", or be nothing but such words, as "Thanks!" is.
 * A denial does neither.
 */
export function appraise(words: string[], vectors: Float32Array[], voice: Voice): keyof typeof ANCHORS | null {
  if (vectors.length === 0 || words.some((word) => /^(no|not|never)$|n['’]t$/.test(word))) return null;
  const addressed = words.some((word) => /^you(r|rself|['’]\p{L}+)?$/u.test(word));
  const [threat, praise] = [ANCHORS.threat, ANCHORS.praise].map((names) => {
    const anchors = names.map((name) => voice.embed(name));
    const nearness = vectors.map((vector) => Math.max(...anchors.map((anchor) => dot(anchor, vector))));
    return addressed ? Math.max(...nearness) : Math.min(...nearness);
  });
  if (Math.max(threat, praise) < NEAR) return null;
  return threat >= praise ? 'threat' : 'praise';
}
