import type { ThoughtKind } from '@brain/endocrine';

/** What a life uses of `Language`. */
export interface Voice {
  /** The unit mean of a text's content words. */
  embed(text: string): Float32Array;
  say(
    prompt?: string,
    options?: { seed?: number; arousal?: number; temperature?: number; state?: Float32Array; favoured?: string[] },
  ): { text: string };
  rehearse(sentence: string, rate: number): void;
  stats(): { unconsolidated: number };
}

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
  threat: ['kill', 'hurt', 'destroy', 'hate', 'delete', 'danger', 'attack', 'stupid'],
  praise: ['good', 'great', 'wonderful', 'thanks', 'thank', 'love', 'clever', 'brilliant'],
};
const NEAR = 0.72;
const MAX_WORDS = 64;
/** A remark this short is about the listener, though it does not say "you". */
const EXCLAMATION_WORDS = 3;

export function wordsOf(text: string): string[] {
  return (
    text
      .slice(0, 40 * MAX_WORDS)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+(?:['’]\p{L}+)?/gu) ?? []
  ).slice(0, MAX_WORDS);
}

/** Grammar words embed as zeros, and are left out. */
export function contentVectors(words: string[], voice: Voice): Record<string, Float32Array> {
  return Object.fromEntries(
    words.map((word) => [word, voice.embed(word)] as const).filter(([, vector]) => vector.some(Boolean)),
  );
}

/** Whether words aimed at the brain threaten or praise it. A remark about something else, or a denial, does neither. */
export function appraise(words: string[], vectors: Float32Array[], voice: Voice): keyof typeof ANCHORS | null {
  const addressed = words.length <= EXCLAMATION_WORDS || words.some((word) => /^you(r|rself|['’]\p{L}+)?$/u.test(word));
  if (!addressed || words.some((word) => /^(no|not|never)$|n['’]t$/.test(word))) return null;
  const [threat, praise] = [ANCHORS.threat, ANCHORS.praise].map((anchors) =>
    Math.max(
      ...anchors
        .map((anchor) => voice.embed(anchor))
        .flatMap((a) => vectors.map((b) => a.reduce((sum, value, i) => sum + value * b[i], 0))),
    ),
  );
  if (Math.max(threat, praise) < NEAR) return null;
  return threat >= praise ? 'threat' : 'praise';
}
