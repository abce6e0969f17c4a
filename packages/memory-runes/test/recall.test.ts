import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareStatements } from '../src/index.ts';
import { store } from './helpers.ts';
import { measurePairs } from './pairs.ts';

test.each([
  ["don't use agents", "Please don't use agents here"],
  ['tier1-test AND unicode', 'tier1-test covers unicode'],
  ['NEAR(a* OR "b") NOT col:^x', 'near the col'],
  ['成语', '今天玩成语接龙游戏'],
  ['猫', '我的猫很可爱'],
  ['cafe', 'Meet at the café'],
  ['café', 'Meet at the cafe\u0301'],
  ['пароль', 'Пароль лежит в сейфе'],
  ['STRASSE', 'Die Straße ist gesperrt'],
  ['किताब', 'यह किताब अच्छी है'],
  ['user profile', 'getUserProfile is slow'],
  ['auth', 'Authentication needs a token'],
  ['what did we buy', 'We bought a kettle'],
  ['the who', 'The Who'],
  ['THE WHO', 'The Who'],
  ['c++', 'The engine is in C++'],
])('%s finds %s', (query, text) => {
  const { add, texts } = store();
  add('Something unrelated, in C');
  add(text);
  expect(texts(query)[0]).toBe(text);
});

test.each([
  ['US', 'The US office'],
  ['IT', 'Ask IT first'],
  ['one', 'Pick one'],
])('%s does not find the common word that it resembles', (query, text) => {
  const { runes, add } = store();
  add('They use it on us');
  add(text);
  expect(runes.recall(query).filter(({ weak }) => !weak)).toMatchObject([{ text }]);
});

test('any string is a query, and any text comes back as it went in', () => {
  const { runes, add, texts } = store();
  add('a "quoted" note');
  for (const query of ['"', '', '*', '\0', '\ud800']) expect(texts(query)).toEqual([]);
  const unit = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 2 }),
    fc.constantFrom(...'" * : , ? = not is no I the own of constructor'.split(' '), ' ', ' ', ' '),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      runes.recall(text);
      if (!text.trim()) return;
      const id = add(text);
      expect(runes.get(id).text).toBe(text.trim());
      runes.delete(id);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a score is relevance plus 0.12 of confidence, scaled for staleness and for ash', () => {
  const { runes, add, wait } = store();
  add('alpha', { confidence: 0.8 });
  add('bravo', { confidence: 0.9 });
  add('delta', { type: 'ash', confidence: 0.9 });
  const score = (query) => runes.recall(query)[0].score;
  expect(score('alpha')).toBeCloseTo(1.096);
  wait(45);
  expect(['alpha', 'alpha', 'bravo', 'delta'].map(score)).toEqual(
    [1.096 * 0.85, 1.096, 1.108, 0.554].map((value) => expect.closeTo(value, 6)),
  );
  expect(runes.list().map(({ confidence }) => confidence)).toEqual([0.8, 0.9, 0.9]);
});

test('a reply is found through the question before it, in its own thread only', () => {
  const { add, texts } = store();
  add('Which instrument do you play?', { thread: 'a' });
  add('Buy milk', { thread: 'b' });
  add('The cello', { thread: 'a' });
  expect(texts('instrument')).toEqual(['Which instrument do you play?', 'The cello']);
});

test('filters reach runes that many better matches would bury', () => {
  const { add, texts } = store();
  add('an old and rather long note on the cache', { type: 'risk', tags: ['ops'], symbol: 'Cache.get' });
  for (let i = 0; i < 200; i++) add(`cache ${i}`);
  for (const filter of [{ type: 'risk' }, { tag: 'ops' }, { symbol: 'Cache.get' }])
    expect(texts('cache', filter)).toHaveLength(1);
  expect(texts('cache', { limit: 150 })).toHaveLength(150);
});

test.each(['what do I drink', 'coffee'])('after a change from coffee to tea, tea is first for "%s"', (query) => {
  const { runes, add } = store();
  add('I drink coffee', { confidence: 0.99 });
  add('I drink tea now, not coffee', { confidence: 0.6 });
  expect(runes.recall(query)).toMatchObject([
    { text: 'I drink tea now, not coffee', contradicted: false },
    { text: 'I drink coffee', contradicted: true, confidence: 0.99 },
  ]);
});

test('a contradicting rune outranks its rival without matching, until it is rejected', () => {
  const { runes, add, texts } = store();
  const [acme, globex] = [add('Ann works at Acme'), add('Ann works at Globex')];
  expect(runes.recall('Acme', { limit: 1 })).toMatchObject([
    { id: globex, explanation: { outranks: acme, relevance: 0 } },
  ]);
  runes.reject(globex);
  expect(texts('Ann')).toEqual(['Ann works at Acme']);
  expect(runes.get(acme).contradicted).toBe(false);
});

test('after any run of changes, the last value stated is first and alone unflagged', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('Rome', 'Oslo', 'Lima'), { minLength: 1 }), (towns) => {
      const { runes, add, texts } = store();
      for (const town of towns) add(`I live in ${town}`);
      const last = `I live in ${towns.at(-1)}`;
      for (const query of ['where do I live', ...towns]) expect(texts(query)[0]).toBe(last);
      expect(runes.list().filter(({ contradicted }) => !contradicted)).toMatchObject([{ text: last }]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a value that changed many times keeps a short log, and any old value leads to the last', () => {
  const { runes, add, texts } = store();
  for (let i = 0; i < 120; i++) add(`The counter is ${i}`, { source: `sitting ${i}` });
  expect(runes.conflicts().length).toBeLessThanOrEqual(5 * 120);
  expect(texts('3')[0]).toBe('The counter is 119');
});

test('an overlap changes nothing, and neither does a claim about another symbol', () => {
  const { runes, add } = store();
  add('Ann works at X');
  add("Ann runs X's servers");
  add('I like tea');
  expect(runes.inscribe({ text: 'I like coffee' }).conflicts).toMatchObject([{ severity: 'medium' }]);
  add('The timeout is 5', { symbol: 'read' });
  add('The timeout is 9', { symbol: 'write' });
  expect(runes.conflicts()).toEqual([]);
  expect(compareStatements('The timeout is 5', 'The timeout is 9').severity).toBe('high');
});

test('conflict detection holds its precision and recall on the model-labelled pairs', () => {
  const { pairs, precision, recall } = measurePairs(new URL('pairs/held-out.txt', import.meta.url));
  expect(pairs).toBeGreaterThanOrEqual(200);
  expect(precision).toBeGreaterThanOrEqual(0.92);
  expect(recall).toBeGreaterThanOrEqual(0.7);
});

test('a reinstated rune is recalled again, with its confidence, unless its text is live', () => {
  const { runes, texts } = store();
  const old = runes.inscribe({ text: 'The port is 80', confidence: 0.9 });
  runes.delete(runes.supersede(old.id, { text: 'The port is 81' }).id);
  expect(runes.reinstate(old.id)).toMatchObject({ status: 'live', confidence: 0.9, supersededBy: null });
  expect([texts('port'), runes.count()]).toEqual([['The port is 80'], 1]);
  runes.reject(old.id);
  runes.inscribe({ text: 'The port is 80' });
  expect(() => runes.reinstate(old.id)).toThrow(/already has this text/);
});

test('an embedder finds what shares no word, and embeds each rune once', async () => {
  const seen = [];
  const embed = async (texts) => {
    seen.push(...texts);
    return texts.map((text) => (/dog|puppy/.test(text) ? [2, 0] : [0, 3]));
  };
  const { runes, add } = store({ embedder: { name: 'pets', embed } });
  add('a puppy');
  add('a kettle');
  add('a hidden puppy', { scope: 'other' });
  expect(await runes.recallHybrid('dog')).toMatchObject([{ text: 'a puppy' }]);
  await runes.recallHybrid('dog');
  expect(seen).toEqual(['dog', 'a puppy', 'a kettle', 'dog']);
  await expect(store().runes.recallHybrid('dog')).rejects.toThrow('pass an embedder');
});

test('vectors of another size are refused before any is stored', async () => {
  let vector = [1, 0];
  const { runes, add } = store({ embedder: { name: 'model', embed: (texts) => texts.map(() => vector) } });
  add('first');
  await runes.recallHybrid('query');
  add('second');
  vector = [1, 0, 0];
  await expect(runes.recallHybrid('query')).rejects.toThrow('expected 2 dimensions, got 3');
  vector = [1, 0];
  expect(await runes.recallHybrid('query')).toHaveLength(2);
});
