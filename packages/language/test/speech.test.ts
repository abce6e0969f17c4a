import { finish } from '@brain/sparse';
import { isWord, parseVectors, tokenise } from '@brain/text';
import { describe, expect, test } from 'vitest';
import { Cortex } from '../src/cortex/index.ts';
import { sample, seededRandom } from '../src/cortex/sampling.ts';
import { cortexOf, GRAMMAR, options, seeds, TAUGHT } from './cortex-fixture.ts';

const cortex = cortexOf();
const many = (prompt, settings = {}, speaker = cortex) =>
  seeds(20).map((seed) => speaker.say(prompt, { seed, tries: 3, ...settings }));
const mentions = (said, pattern) => said.filter(({ text }) => pattern.test(text)).length;

describe('speaking', () => {
  test('makes sentences of the grammar that it was never taught, and says which are new', () => {
    const said = many('', { tries: 12 });
    expect(said.filter(({ text }) => GRAMMAR.includes(text) && !TAUGHT.includes(text)).length).toBeGreaterThan(1);
    expect(said.filter(({ text }) => GRAMMAR.includes(text)).length).toBeGreaterThan(11);
    for (const { text, novelty } of said) expect(novelty.newSentence).toBe(!TAUGHT.includes(text));
  });

  test('speaks of the prompt, or of the nearest thing that it knows', () => {
    expect(mentions(many('Tell me about soup'), /soup/)).toBeGreaterThan(17);
    expect(mentions(many('puppy'), /dog|cat/)).toBeGreaterThan(17);
    expect(
      mentions(many('', { topic: cortex.meaning.embed(['music']) }), /song|melody|symphony|pianist/),
    ).toBeGreaterThan(17);
  });

  test('without sem → motor, meaning no longer leads to a word', () => {
    const heal = cortex.lesion('sem-motor');
    const said = many('violin');
    heal();
    expect(mentions(said, /pianist|symphony|melody/)).toBeLessThan(12);
    expect(mentions(many('violin'), /pianist|symphony|melody/)).toBe(20);
  });

  test('schema, brain state and favoured words each sway it', () => {
    const count = (settings) =>
      mentions(
        seeds(120).map((seed) => cortex.say('dog', { seed, tries: 1, temperature: 6, ...settings })),
        /goat/,
      );
    const goat = cortex.meaning.embed(['goat']);
    const against = goat.map((value) => -value);
    const doubled = (vector) => [...vector].flatMap((value) => [value, value]);
    expect(count({ schema: goat })).toBeGreaterThan(count({ schema: against }));
    expect(count({ state: doubled(goat) })).toBeGreaterThan(count({ state: doubled(against) }));
    expect(count({ favoured: ['goat', 'unheard'] })).toBeGreaterThan(count({}));
  });

  test('arousal lengthens it, and a cap is never passed', () => {
    const talker = cortexOf([...TAUGHT, ...TAUGHT.map((sentence) => sentence.replace(/ in the.*/, '.'))].sort());
    const lengths = (settings) => many('dog', settings, talker).map(({ words }) => words.filter(isWord).length);
    const sum = (values) => values.reduce((a, b) => a + b);
    expect(sum(lengths({ arousal: 1 }))).toBeGreaterThan(sum(lengths({ arousal: 0 })) + 20);
    for (const maxWords of [1, 2, 3, 5])
      expect(Math.max(...lengths({ maxWords, arousal: 1 }))).toBeLessThanOrEqual(maxWords);
    expect(talker.say('dog', { maxWords: 1 }).text).toBe('Dog');
  });

  test('a seed repeats a sentence, and greedy speech needs none', () => {
    expect(cortex.say('', { seed: 5 })).toEqual(cortex.say('', { seed: 5 }));
    expect(new Set(many('chef', { greedy: true }).map(({ text }) => text)).size).toBe(1);
  });

  test('asks when that is the intent', () => {
    const asker = cortexOf([...TAUGHT, 'Where is the dog?', 'Where is the soup?']);
    expect(asker.say('dog', { intent: 'question', seed: 1 }).text).toMatch(/^Where is the dog.*\?$/);
  });

  test('a sentence far from the subject shrinks to one word', () => {
    const flat = { tokenise, vectors: parseVectors('cats 1 0 0\npurr 1 1 0\nmoon 0 0 1') };
    expect(cortexOf(['Cats purr.'], flat).say('cats').text).toBe('Cats purr.');
    const topic = [-1, 0, 0];
    expect(cortexOf(['Cats purr.'], flat).say('moon', { topic }).words).toHaveLength(1);
  });

  test('words come back as written, after one hearing', () => {
    for (const sentence of ['Zoë measured 5 µm in Москва.', "I don't like rain, snow or DNA."]) {
      expect(cortexOf([sentence]).say('', { seed: 1 }).text).toBe(sentence);
    }
  });

  test('reports pairs and words that no sentence taught it', () => {
    const pupil = cortexOf();
    pupil.teachWord({ word: 'walrus' });
    const { words, novelty } = pupil.say('walrus', { tries: 1, seed: 1 });
    expect(words[0]).toBe('walrus');
    expect(novelty.untaughtWords).toBeCloseTo(1 / words.length);
    expect(novelty.unseenPairs).toBeCloseTo(words.length > 1 ? 1 / (words.length - 1) : 0);
  });

  test('with nothing learned it says nothing', () => expect(cortexOf([]).say('dog').text).toBe(''));

  test.each([
    [{ arousal: 2 }, /arousal: expected a number from 0 to 1, got 2/],
    [{ maxWords: 0 }, /maxWords/],
    [{ temperature: Number.NaN }, /temperature/],
    [{ topic: [1, 2] }, /topic: expected 100 numbers, got 2/],
    [{ intent: 'song' }, /statement, question/],
  ])('refuses %j', (settings, message) => expect(() => cortex.say('', settings)).toThrow(message));
});

test('sampling follows top-k, top-p and the temperature', () => {
  const random = seededRandom(1);
  const weights = Object.entries({ a: 0.6, b: 0.3, c: 0.1 });
  const share = (settings) =>
    seeds(4000).filter(() => sample(weights, { temperature: 1, topK: 8, topP: 1, ...settings }, random) === 'a')
      .length / 4000;
  expect(share({})).toBeCloseTo(0.6, 1);
  expect(Math.abs(share({ topK: 2 }) - 2 / 3)).toBeLessThan(0.025);
  expect(share({ topP: 0.5 })).toBe(1);
  expect(share({ temperature: 0.5 })).toBeCloseTo(0.36 / 0.46, 1);
});

describe('sleep', () => {
  test('dreams are new whole sentences, learned lightly and kept apart from what was heard', () => {
    const sleeper = cortexOf();
    const { dreams } = sleeper.dream({ sentences: 20, seed: 1 });
    expect(dreams.length).toBeGreaterThan(2);
    expect(new Set([...dreams, ...TAUGHT]).size).toBe(dreams.length + TAUGHT.length);
    for (const dream of dreams) expect(dream).toMatch(/^(\S+ ){3,}\S+\.$/);
    expect(sleeper.associations('the', 'dream')).not.toEqual([]);
    expect(sleeper.associations('the', 'next')).toEqual(cortex.associations('the', 'next'));
    expect(sleeper.predict('The dog')).not.toEqual(cortex.predict('The dog'));
  });

  test('a pair becomes a word at its tenth firing, and only once', () => {
    const sleeper = cortexOf(Array(9).fill('It is carbon dioxide.'));
    expect(sleeper.dream().coined).toEqual([]);
    sleeper.learn(tokenise('It is carbon dioxide.'));
    expect([sleeper.dream().coined, sleeper.dream().coined]).toEqual([['carbon dioxide'], []]);
    expect(sleeper.spell('carbon dioxide')).toBe('carbon dioxide');
    expect(sleeper.associations('dioxide', 'coined')).toEqual(['carbon dioxide']);
  });
});

describe('saving and forgetting', () => {
  test('a restored cortex is the same, and leaves the saved arrays alone', () => {
    const saved = finish(cortex.saving());
    const restored = Cortex.restore(saved, options);
    expect(finish(restored.saving())).toEqual(saved);
    expect(many('', {}, restored)).toEqual(many(''));
    restored.learn(tokenise('The dog chased the soup.'));
    expect(saved).toEqual(finish(cortex.saving()));
  });

  test('other vectors and a newer version are refused', () => {
    const saved = finish(cortexOf([]).saving());
    expect(() => Cortex.restore(saved, { tokenise, vectors: parseVectors('a 1') })).toThrow('other word vectors');
    expect(() => Cortex.restore({ ...saved, meta: { ...saved.meta, version: 2 } }, options)).toThrow('version 2');
  });

  test('a rebuilt cortex is exactly one that never met the forgotten text', () => {
    const [rebuilt, clean] = [cortexOf(['The password is Swordfish.', ...TAUGHT]), cortexOf([])];
    rebuilt.dream();
    for (const one of [rebuilt, clean]) one.teachWord({ word: 'apple', syllables: ['ap', 'ple'] });
    rebuilt.clear();
    for (const one of [rebuilt, clean]) for (const sentence of TAUGHT.slice(0, 9)) one.learn(tokenise(sentence));
    expect(finish(rebuilt.saving())).toEqual(finish(clean.saving()));
    expect([rebuilt.spell('swordfish'), rebuilt.spell('apple')]).toEqual(['', 'apple']);
  });

  test('lessons that a rebuild has not reached yet survive saving', () => {
    const cortex = cortexOf([]);
    for (const word of ['apple', 'pear', 'plum']) cortex.teachWord({ word });
    cortex.clear();
    cortex.relearning().next();
    expect(cortex.stats().words).toBe(1);
    const restored = Cortex.restore(finish(cortex.saving()), { tokenise });
    expect(['apple', 'pear', 'plum'].map((word) => restored.spell(word))).toEqual(['apple', 'pear', 'plum']);
  });
});
