import { expect, test } from 'vitest';
import { Memory } from '../src/index.ts';
import { utterance, vectorOf } from './experiment.ts';

const DAY = 86_400_000;
const STIRRING = { valence: -0.9, arousal: 0.9, surprise: 0.5 };

function aging(options = {}) {
  let days = 0;
  const now = () => days * DAY;
  return { memory: new Memory({ now, ...options }), wait: (more) => (days += more), now };
}
const recalled = (memory, text) => memory.recall(vectorOf(text)).episodes.map((episode) => episode.text);

test('working memory fades by 0.98 a tick, and three activations make an episode', () => {
  const { memory } = aging();
  expect(memory.attend(utterance('bell'))).toBeNull();
  for (let tick = 0; tick < 10; tick++) memory.tick();
  expect(memory.summary().working[0].strength).toBeCloseTo(0.98 ** 10, 12);
  expect(memory.attend(utterance('bell'))).toBeNull();
  expect(memory.rehearse()).toMatchObject({ text: 'bell', count: 1 });
  expect(memory.rehearse()).toBeNull();
  memory.tick({ valence: 1 });
  expect(memory.salient()[0].salience).toBeCloseTo(0.5, 12);
  for (let tick = 0; tick < 150; tick++) memory.tick();
  expect(memory.summary().counts).toMatchObject({ working: 0, episodes: 1 });
});

test('a salient episode outlives a dull one', () => {
  const { memory, wait } = aging();
  expect(memory.remember(utterance('fire'), STIRRING).salience).toBeCloseTo(0.36 + 0.27 + 0.1 + 0.1, 12);
  memory.remember(utterance('lunch'), { arousal: 0.2 });
  wait(7);
  expect(memory.salient()[0].salience).toBeCloseTo(0.83 / Math.E, 12);
  wait(10);
  expect([recalled(memory, 'fire'), recalled(memory, 'lunch')]).toEqual([['fire'], []]);
  memory.sleep();
  expect(memory.save().episodes).toHaveLength(2);
  wait(13);
  memory.sleep();
  expect(memory.save().episodes.map(({ text }) => text)).toEqual(['fire']);
});

test('near episodes merge, related ones are recalled, and others are not', () => {
  const { memory } = aging();
  const at = (cosine) => [cosine, Math.sqrt(1 - cosine ** 2)];
  memory.remember({ text: 'a wolf', vector: at(0.86) }, STIRRING);
  expect(memory.remember({ text: 'wolf', vector: at(1) }).count).toBe(2);
  expect(memory.remember({ text: 'dog', vector: at(0.61) }, STIRRING).count).toBe(1);
  expect(memory.remember({ text: 'tax', vector: [0.59, -0.81] }).count).toBe(1);
  expect(memory.recall([1, 0]).episodes.map(({ text }) => text)).toEqual(['wolf', 'dog']);
});

test('a salient episode met three times and replayed twice becomes a schema, which fades unless it joins the identity', () => {
  const { memory, wait } = aging();
  const meet = (name, feeling) =>
    memory.remember({ text: `${name} attack the village at night`, vector: vectorOf(name) }, feeling);
  for (let times = 0; times < 3; times++) for (const name of ['wolves', 'bandits']) meet(name, STIRRING);
  for (let times = 0; times < 3; times++) meet('moths', {});
  for (let times = 0; times < 2; times++) meet('bears', STIRRING);
  expect(memory.sleep()[0].rate).toBeCloseTo(1.81 * Math.log(4), 12);
  expect(memory.summary().schemas).toEqual([]);
  memory.sleep();
  expect(
    memory
      .summary()
      .schemas.map(({ name }) => name)
      .sort(),
  ).toEqual(['bandits attack village', 'wolves attack village']);

  for (let times = 0; times < 5; times++) memory.recall(vectorOf('wolves'));
  const bandits = () => memory.summary().schemas.find(({ name }) => name.startsWith('bandits'))?.strength;
  const before = bandits();
  wait(10);
  expect(bandits() / before).toBeCloseTo(0.967 ** 10, 12);
  wait(365);
  expect(bandits()).toBeUndefined();
  expect(memory.summary().identity).toEqual(['wolves attack village']);
  expect(memory.forget({ text: 'Wolves attack' })).toBe(2);
  expect(memory.identity()).toBeNull();
});

test('what it was asked to keep outlasts a year of nights, a full memory and a like fact', () => {
  const { memory, wait, now } = aging({ capacity: 20 });
  memory.attend({ ...utterance('The code is 12'), keep: true });
  memory.attend({ text: 'The code was 13', vector: vectorOf('The code is 12'), keep: true });
  for (let day = 0; day < 365; day++) {
    memory.remember(utterance(`day ${day}`), STIRRING);
    memory.sleep();
    wait(1);
  }
  const restored = new Memory({ now, saved: JSON.parse(JSON.stringify(memory.save())) });
  expect(recalled(restored, 'The code is 12')).toEqual(['The code is 12', 'The code was 13']);
  expect(restored.save().episodes.length).toBeLessThanOrEqual(22);
});

test('forgetting a source reaches every tier, also through a merge', () => {
  const { memory } = aging();
  for (const source of ['a', 'b', 'c']) memory.remember({ ...utterance('secret plan'), source }, STIRRING);
  memory.attend({ ...utterance('secret plan'), source: 'a' });
  memory.remember(utterance('weather'));
  memory.sleep();
  memory.sleep();
  expect(memory.forget({ text: '' })).toBe(0);
  expect(memory.forget({ source: 'a' })).toBe(3);
  expect(JSON.stringify(memory.save())).not.toMatch(/secret/);
  expect(recalled(memory, 'weather')).toEqual(['weather']);
});

test('bad input is refused by name, and changes nothing', () => {
  const { memory } = aging();
  memory.remember(utterance('a'));
  const before = memory.save();
  expect(() => memory.attend({ text: 'b', vector: [1, 2] })).toThrow(/100 dimensions/);
  expect(() => memory.attend({ text: 'b', vector: [Number.NaN] })).toThrow(/vector\[0\]/);
  expect(() => memory.attend(utterance('b'), { valence: 2 })).toThrow(/valence/);
  expect(() => new Memory({ saved: { ...before, version: 99 } })).toThrow(/version/);
  expect(() => new Memory({ saved: JSON.stringify(before) })).toThrow(/saved.*object/);
  expect(() => new Memory({ saved: { ...before, episodes: [{ text: 'a' }] } })).toThrow(/saved\.episodes\.0\.vector/);
  expect(() => memory.remember({ text: 'b' })).toThrow(/with every experience, or with none/);
  expect(() => memory.remember({ ...utterance('b'), valence: 1 })).toThrow(/valence/);
  expect(() => memory.remember(utterance('b'), { valance: 1 })).toThrow(/did you mean "valence"/);
  expect(() => memory.forget('a')).toThrow(/forget/);
  expect(() => new Memory({ now: () => undefined }).remember(utterance('b'))).toThrow(/now\(\)/);
  expect(memory.save()).toEqual(before);
});

test('without vectors, words find episodes, and only the same text merges', () => {
  const { memory } = aging();
  const texts = ['Bo hit the smith', 'The smith hit Bo', "Bo's ale is sour", '狼が門にいる'];
  for (const [i, text] of texts.entries()) memory.remember({ text }, { arousal: i === 1 ? 1 : 0.2 });
  memory.remember({ text: 'A stranger came', words: ['NPC_12'] });
  const found = (cue) => memory.recall(cue).episodes.map(({ text }) => text);
  expect(found('Who hit the SMITH?')).toEqual([texts[1], texts[0]]);
  expect(['ale', '狼', 'npc_12', 'npc_13', 'smith ale', ''].map(found)).toEqual([
    [texts[2]],
    [texts[3]],
    ['A stranger came'],
    [],
    [],
    [],
  ]);
  expect(memory.remember({ text: texts[0] }).count).toBe(2);
});

test('an attitude sums what a cue evokes, and fades with it', () => {
  const { memory, wait } = aging();
  const { salience } = memory.remember({ text: 'Bo burned my barn' }, STIRRING);
  memory.remember({ text: 'Al mended a cart' }, { valence: 0.5 });
  expect(memory.attitude('Bo')).toBeCloseTo(Math.tanh(-0.9 * salience), 12);
  expect([Math.sign(memory.attitude('Al')), memory.attitude('Cy')]).toEqual([1, 0]);
  wait(7);
  expect(memory.attitude('Bo')).toBeCloseTo(Math.tanh((-0.9 * salience) / Math.E), 12);
  for (let gifts = 0; gifts < 3; gifts++) memory.remember({ text: 'Bo brought bread' }, { valence: 0.6 });
  expect(memory.attitude('Bo')).toBeGreaterThan(0);
});

test('forgetting a text takes whole words', () => {
  const { memory } = aging();
  for (const text of ['He told a tale', 'The  Ale is sour.', 'The code is 123']) memory.remember({ text });
  expect(['the code is 12', 'ale', 'told a tale!'].map((text) => memory.forget({ text }))).toEqual([0, 1, 1]);
});
