import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { index } from '../generated/glove.cjs';
import { builtInVectors, cosine, Meaning, parseVectors, subwordVector, Topic } from '../src/meaning/index.ts';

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

describe('refinement', () => {
  test('one sentence moves a word by 0.002 of the way to its company', () => {
    const meaning = new Meaning(parseVectors('cat 1 0\ndog 0 1'));
    meaning.refine(['the', 'cat', 'and', 'dog', '.']);
    expect(meaning.embedding('cat')).toEqual(Float32Array.of(0.998, 0.002));
  });

  test('the margin between related and unrelated words holds at 40 times the exposure', () => {
    const themes = [
      'dog cat horse cow',
      'piano violin guitar flute',
      'rain snow wind storm',
      'bread cheese soup rice',
    ].map((theme) => theme.split(' '));
    const meaning = new Meaning(vectors);
    const expose = (rounds) => {
      for (let i = 0; i < rounds; i++) for (const theme of themes) meaning.refine([...theme, 'people', 'today']);
    };
    const mean = (pair) => themes.reduce((sum, _, i) => sum + meaning.similarity(...pair(i)), 0) / themes.length;
    const related = () => mean((i) => [themes[i][0], themes[i][1]]);
    const margin = () => related() - mean((i) => [themes[i][0], themes[(i + 1) % 4][1]]);
    const before = margin();
    expose(50);
    const once = margin();
    expose(39 * 50);
    expect(once).toBeGreaterThan(before);
    expect(margin()).toBeGreaterThan(once);
    expect(related()).toBeLessThan(0.98);
    const shift = meaning.embedding('dog').map((value, i) => value - vectors.vector('dog')[i]);
    expect(Math.hypot(...shift)).toBeLessThan(0.5001);
  });
});

test('the topic keeps 0.7 of itself at each turn, and picks a referent', () => {
  const topic = new Topic(new Meaning(parseVectors('cat 1 0\nsun 0 1\nkitten 9 1')));
  expect(topic.closest(['sun'])).toBeNull();
  topic.follow(['the', 'cat']);
  topic.follow(['is', 'it', '?']);
  expect(topic.closest(['the sun', 'a kitten'])).toBe('a kitten');
  topic.follow(['sun']);
  expect([...topic.vector].map((value) => value.toFixed(4))).toEqual(['0.2100', '0.3000']);
});
