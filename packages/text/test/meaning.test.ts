import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { index } from '../generated/glove.cjs';
import { builtInVectors, parseVectors, senseOf, stemOf } from '../src/index.ts';
import { argmax, cosine, softmax } from '../src/maths.ts';
import { subwordVector } from '../src/meaning/vectors.ts';

const vectors = builtInVectors();

describe('word vectors', () => {
  test('the built-in table is in order of frequency and puts related words together', () => {
    expect([vectors.size, vectors.dimensions, vectors.rank('The'), vectors.rank('zxqv')]).toEqual([80_000, 100, 0, -1]);
    expect(cosine(vectors.vector('dog'), vectors.vector('puppy'))).toBeGreaterThan(0.6);
    expect(Math.abs(cosine(vectors.vector('dog'), vectors.vector('algebra')))).toBeLessThan(0.2);
  });

  test('every word of the table is found at its rank', () => {
    const entries = index()
      .trimEnd()
      .split('\n')
      .map((line) => line.split('\t'));
    expect(entries.filter(([word, rank]) => vectors.rank(word) !== Number.parseInt(rank, 36))).toEqual([]);
    expect(['', ' ', '\n', '\uffff'].map(vectors.rank)).toEqual([-1, -1, -1, -1]);
  });

  test('any word has a vector of unit length', () => {
    const word = fc.string({ minLength: 3, unit: 'grapheme' });
    fc.assert(
      fc.property(word, (text) => Math.abs(Math.hypot(...vectors.vector(text)) - 1) < 1e-5),
      { seed: 1 },
    );
  });

  test('unlisted words are alike as far as their letters are', () => {
    const [a, b, c] = ['flurbigation', 'flurbigations', 'wozzlecamp'].map((word) => vectors.vector(word));
    expect(a).toEqual(subwordVector('flurbigation', 100));
    expect(cosine(a, b)).toBeGreaterThan(0.8);
    expect(cosine(a, c)).toBeLessThan(0.3);
  });

  test.each([
    ['plain', 'cat 3 0 4\ndog 0 1 0\n'],
    ['with a header, a byte-order mark and Windows line ends', '\ufeff2 3\r\nCat 3 0 4 \r\n\r\ndog 0 1 0\r\n'],
    ['with tabs', 'cat\t3\t0\t4\ndog\t0\t1e0\t0'],
  ])('reads a file %s', (_, text) => {
    const table = parseVectors(text);
    expect([table.dimensions, table.size, table.id]).toEqual([3, 2, parseVectors('cat 3 0 4\ndog 0 1 0').id]);
    expect(table.vector('cat')).toEqual(Float32Array.of(0.6, 0, 0.8));
    expect(table.vector('newt')).toHaveLength(3);
  });

  test.each([
    ['cat 1 2\ndog 1', /line 2/],
    ['cat 1 2\ndog 1 2 3', /line 2/],
    ['cat 1 two', /line 1/],
    ['cat', /line 1/],
    ['\n', /no vectors/],
  ])('refuses %j', (text, message) => expect(() => parseVectors(text)).toThrow(message));
});

test('a sense has synonyms, opposites, kinds and a category', () => {
  expect(senseOf('bought').alike.has(stemOf('purchase'))).toBe(true);
  expect(senseOf('cat').alike.has('dog')).toBe(false);
  expect(senseOf('hot').opposes(senseOf('cold'))).toBe(true);
  expect(senseOf('barometers').kinds.has(stemOf('instrument'))).toBe(true);
  expect(senseOf('Postgres').kinds.has(stemOf('database'))).toBe(true);
  expect(['nurses', 'Paris', 'bread', 'zxqv'].map((word) => senseOf(word).category())).toEqual([
    'person',
    'location',
    'food',
    '',
  ]);
  expect(senseOf('walked').category('verb')).toBe('motion');
});

test('softmax follows its closed form, however large the values', () => {
  expect(softmax([1000, 1000 + Math.log(3)]).map((share) => share.toFixed(9))).toEqual(['0.250000000', '0.750000000']);
  expect(softmax([0, 2 * Math.log(3)], 2)[1]).toBeCloseTo(0.75, 12);
  expect(argmax([1, 3, 3])).toBe(1);
});
