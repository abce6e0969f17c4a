import { builtInVectors, parseVectors } from '@brain/text';
import { describe, expect, test } from 'vitest';
import { Meaning } from '../src/meaning/meaning.ts';

const vectors = builtInVectors();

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
