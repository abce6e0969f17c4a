import { finish, GrowingSynapses } from '@brain/sparse';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Conjunctions } from '../src/cortex/conjunctions.ts';
import { deltaTeacher } from '../src/cortex/delta-rule.ts';
import { benchSequence } from '../src/cortex/index.ts';
import { NextWord } from '../src/cortex/next-word.ts';
import { seededRandom } from '../src/cortex/sampling.ts';
import { Store } from '../src/cortex/store.ts';
import { WordCells } from '../src/cortex/word-cells.ts';
import { WorkingMemory } from '../src/cortex/working-memory.ts';
import { cortexOf, options } from './cortex-fixture.ts';

const total = (values) => [...values].reduce((sum, value) => sum + value, 0);

function learnt(tokens, maxSynapses?) {
  const store = new Store();
  const cells = new WordCells(store, options.vectors);
  const nextWord = new NextWord(store, cells, maxSynapses);
  const memory = new WorkingMemory(cells);
  for (const token of tokens) {
    nextWord.learn(memory, cells.recruit(token));
    memory.hear(cells.find(token));
  }
  return { store, cells, nextWord, memory };
}

test('the delta rule slows by the error met, and grows only toward a cell that fired', () => {
  const synapses = new GrowingSynapses();
  const teacher = deltaTeacher(synapses, 0.2, 0.1);
  teacher.teach(0, { cells: [0, 1], values: [0.5, -0.5] });
  teacher.teach(0, { cells: [0], values: [-0.25] });
  expect(synapses.count).toBe(1);
  expect(synapses.get(0, 0)).toBeCloseTo(0.1 / Math.sqrt(0.35) - 0.05 / Math.sqrt(0.4125), 6);
});

test('next-word probabilities sum to 1, and are the ones that are scored', () => {
  const word = fc.constantFrom(...'the a dog dogs ran running 1999 7 zxqv Москва , . of she'.split(' '), '');
  const property = fc.property(fc.array(word, { maxLength: 120, size: 'max' }), (tokens) => {
    const { cells, nextWord, memory } = learnt(tokens);
    cells.recruit('untaught');
    const distribution = nextWord.distribution(memory);
    expect(distribution.size).toBe(cells.words.length);
    expect(total(distribution.values())).toBeCloseTo(1, 5);
    for (const [cell, probability] of distribution)
      expect(nextWord.probability(memory, cell)).toBeCloseTo(probability, 9);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('scoring changes nothing that lasts', () => {
  const { store, cells, nextWord, memory } = learnt('the dog ran . the dog sat .'.split(' '));
  const before = finish(store.saving());
  for (const token of 'the dog sat the ran'.split(' ')) {
    nextWord.probability(memory, cells.find(token));
    memory.hear(cells.find(token));
  }
  expect(finish(store.saving())).toEqual(before);
});

test('perplexity comes close to the entropy of a known source, and never beats it', () => {
  // Four tokens a sentence, of which two are free choices among four: 16^(1/4) = 2.
  const random = seededRandom(1);
  const pick = (words) => words[Math.floor(4 * random())];
  const sentence = () => `${pick(['dogs', 'cats', 'owls', 'mice'])} often ${pick(['run', 'eat', 'sleep', 'hide'])}`;
  const text = (length) => Array.from({ length }, sentence).join('\r\n');
  const result = benchSequence(text(3000), text(1000));
  expect(result).toMatchObject({ vocabulary: 10, trainTokens: 12_000, testTokens: 4000 });
  expect(result.perplexity).toBeGreaterThan(1.99);
  expect(result.perplexity).toBeLessThan(2.08);
  expect(benchSequence('a b', 'never seen').perplexity).toBeGreaterThan(2);
  expect(() => benchSequence('a b', ' \n')).toThrow('the test text holds no sentences');
});

test('a word from further back picks between two continuations', () => {
  const cortex = cortexOf(Array(20).fill(['Cows eat the green grass.', 'Boys kick the green ball.']).flat());
  expect(cortex.predict('Cows eat the green')[0].word).toBe('grass');
  expect(cortex.predict('Boys kick the green')[0].word).toBe('ball');
});

test('working memory favours what was just heard', () => {
  const cortex = cortexOf();
  const chance = (text) => cortex.predict(text).find(({ word }) => word === 'soup').probability;
  expect(chance('The dog soup. The dog')).toBeGreaterThan(2 * chance('The dog'));
});

test('past its limit it prunes the least used cells and keeps what is common', () => {
  const random = seededRandom(2);
  const noise = () => `w${Math.floor(200 * random())}`;
  const tokens = Array.from({ length: 1500 }, () => [noise(), noise(), 'salt', 'pepper']).flat();
  const { cells, nextWord, memory } = learnt(tokens.slice(0, -1), 8000);
  expect(learnt(tokens).nextWord.synapses.count).toBeGreaterThan(16_000);
  expect(nextWord.synapses.count).toBeLessThanOrEqual(8000);
  expect(nextWord.probability(memory, cells.find('pepper'))).toBeGreaterThan(0.8);
});

test('a conjunction keeps its cell through growth, release and saving', () => {
  const property = fc.property(fc.uniqueArray(fc.integer({ min: 2 }), { maxLength: 200, size: 'max' }), (keys) => {
    const cells = new Conjunctions();
    expect(keys.map((key) => cells.recruit(key))).toEqual([...keys.keys()]);
    cells.release([...keys.keys()].filter((cell) => cell % 3 === 0));
    const restored = new Conjunctions(cells.save());
    expect(keys.map((key) => restored.find(key))).toEqual(keys.map((_, cell) => (cell % 3 === 0 ? -1 : cell)));
  });
  fc.assert(property, { seed: 1 });
});
