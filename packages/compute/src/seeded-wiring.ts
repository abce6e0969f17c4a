import type { BundledWiring, ProceduralWiring } from './plan.ts';
import { below, hash } from './random.ts';

/** The target of synapse `k` of a source, within a slice of `targets` cells. A row may draw a target twice. */
export function proceduralTarget({ key }: ProceduralWiring, source: number, k: number, targets: number): number {
  return below(hash(key, source), k, targets);
}

/**
 * Bundle `k` of a target word: the source word that it listens to, and how far that word is rotated left, so that
 * bit b of the source reaches bit `(b + rotation) % 32` of the target. Words are counted from each slice's start.
 */
export function bundledSource({ key }: BundledWiring, targetWord: number, k: number, sourceWords: number) {
  const bits = hash(hash(key, targetWord), k);
  return { word: (bits >>> 5) % sourceWords, rotation: bits & 31 };
}
