import type { Weights } from './evidence.ts';
import fitted from './weights.json' with { type: 'json' };

/**
 * How much each signal counts in each competition. They say nothing of any subject, and reading never changes them.
 * bench/fit.ts fits them on practice questions.
 */
export const WEIGHTS: Record<'phrase' | 'sentence' | 'assurance' | 'choice', Weights> = { ...fitted };
