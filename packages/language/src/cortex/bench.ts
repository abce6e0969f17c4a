import { builtInVectors } from '@brain/text';
import { LanguageError } from '../errors.ts';
import { NextWord } from './next-word.ts';
import { Store } from './store.ts';
import { WordCells } from './word-cells.ts';
import { WorkingMemory } from './working-memory.ts';

export interface SequenceResult {
  perplexity: number;
  vocabulary: number;
  trainTokens: number;
  testTokens: number;
  synapses: number;
  trainSeconds: number;
  testSeconds: number;
}

/** A sentence a line, tokens between spaces. The empty token is a sentence's end. */
function tokensOf(name: string, text: string): string[] {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() !== '');
  if (lines.length === 0) throw new LanguageError(`the ${name} text holds no sentences`);
  return lines.flatMap((line) => [...line.trim().split(/\s+/), '']);
}

/**
 * Teaches a new next-word cortex one text in one pass, and scores it on another. In the test every lasting weight is
 * frozen and working memory starts empty. A test word that was never taught gets a cell with no synapses, so the
 * probabilities still sum to 1.
 */
export function benchSequence(trainText: string, testText: string, clock = () => performance.now()): SequenceResult {
  const train = tokensOf('training', trainText);
  const test = tokensOf('test', testText);
  const store = new Store();
  const cells = new WordCells(store, builtInVectors());
  const nextWord = new NextWord(store, cells);

  const started = clock();
  let memory = new WorkingMemory(cells);
  for (const token of train) {
    const word = cells.recruit(token);
    nextWord.learn(memory, word);
    memory.hear(word);
  }

  const trained = clock();
  memory = new WorkingMemory(cells);
  let surprise = 0;
  for (const word of test.map((token) => cells.recruit(token))) {
    surprise -= Math.log(nextWord.probability(memory, word));
    memory.hear(word);
  }
  return {
    perplexity: Math.exp(surprise / test.length),
    vocabulary: cells.words.length,
    trainTokens: train.length,
    testTokens: test.length,
    synapses: nextWord.synapses.count,
    trainSeconds: (trained - started) / 1000,
    testSeconds: (clock() - trained) / 1000,
  };
}
