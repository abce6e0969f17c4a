import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exponential, RUNE_TYPES } from '../src/confidence/rules.ts';
import { store } from './helpers.ts';
import { simulateYear, USUAL } from './year.ts';

test.each([
  [0.65, 0.0071, 0.043],
  [0.75, 0.0053, 0.045],
  [0.85, 0.0039, 0.046],
  [0.95, 0.0029, 0.047],
])('with beta 3, %f rises by %f and falls by %f', (confidence, rise, fall) => {
  expect(exponential(3).rise(confidence, 0.05, { actedRate: 1, frequency: 1 })).toBeCloseTo(rise, 4);
  const { runes, add, use, wait } = store({ beta: 3 });
  const [used, doubted] = [add('used', { confidence }), add('doubted', { confidence })];
  use(used, 5, 5);
  for (const source of ['a', 'b']) runes.contradict(doubted, { source });
  wait(7);
  runes.update();
  expect(runes.get(used).confidence - confidence).toBeCloseTo(rise, 4);
  expect(confidence - runes.get(doubted).confidence).toBeCloseTo(fall, 3);
});

test('a new rune is an insight at 0.75, and values out of range are refused', () => {
  const { runes, add } = store();
  expect(runes.get(add('a'))).toMatchObject({ type: 'insight', confidence: 0.75 });
  for (const confidence of [0.59, 1])
    expect(() => add('b', { confidence })).toThrow(`expected 0.6 to 0.99, got ${confidence}`);
  expect(runes.count()).toBe(1);
});

describe('a rise', () => {
  test.each(
    Object.entries({ ash: 0.01, decision: 0.02, fix: 0.02, pattern: 0.03, risk: 0.03, insight: 0.05, summary: 0.05 }),
  )('of %s saturates at rate %f, with no call to update', (type, alpha) => {
    const { runes, add, use, wait } = store();
    const id = add('note', { type });
    use(id, 4, 3);
    wait(7);
    runes.recall('anything');
    const confidence = expect.closeTo(0.75 + alpha * 0.75 * 0.25, 12);
    expect(runes.history(id).at(-1)).toMatchObject({ cause: 'rise', confidence, detail: '3 of 4 recalls acted on' });
  });

  test.each([
    ['two recalls', 2, 2, 7],
    ['only half acted on', 4, 2, 7],
    ['a rune six days old', 3, 3, 6],
    ['recalls over 90 days old', 3, 3, 91],
  ])('does not come from %s', (_, recalls, acted, days) => {
    const { runes, add, use, wait } = store();
    use(add('note'), recalls, acted);
    wait(days);
    expect(runes.update().rise).toBe(0);
  });

  test('uses each recall once, and waits a week', () => {
    const { runes, add, use, wait } = store();
    const id = add('note');
    const risesAfter = (recalls, days) => {
      use(id, recalls, recalls);
      wait(days);
      return runes.update().rise;
    };
    expect([risesAfter(3, 7), risesAfter(3, 6), risesAfter(0, 1), risesAfter(0, 30)]).toEqual([1, 0, 1, 0]);
  });

  test('counts related runes as acted on, and one recall once', () => {
    const { runes, add, wait } = store();
    const id = add('the cache is cold');
    for (let i = 0; i < 3; i++) {
      runes.recall('cache');
      add(`follow-up ${i}`, { related: [id] });
      runes.actOn([id]);
    }
    wait(7);
    runes.update();
    expect(runes.history(id).at(-1).detail).toBe('3 of 3 recalls acted on');
  });

  test.each([
    [false, 1],
    [true, 0],
  ])('after a failed task, with outcomes %s, happens %i times', (outcomes, rises) => {
    const { runes, add, use, wait } = store({ outcomes });
    use(add('note'), 3, 3, 'deploy');
    runes.recordOutcome('deploy', false);
    wait(7);
    expect(runes.update().rise).toBe(rises);
  });
});

describe('a fall', () => {
  test('takes two distinct sources of a high conflict, each used once', () => {
    const { runes, add } = store();
    const id = add('note');
    const fallsAfter = (source, severity = 'high') => {
      runes.contradict(id, { source, severity });
      return runes.update().fall;
    };
    expect([fallsAfter('a'), fallsAfter('a'), fallsAfter('c', 'medium'), fallsAfter('b'), fallsAfter('c')]).toEqual([
      0, 0, 0, 1, 0,
    ]);
    expect(runes.get(id).confidence).toBeCloseTo(0.75 * 0.975, 12);
  });

  test('strikes the older rune, whichever was named', () => {
    const { runes, add } = store();
    const [older, newer] = [add('one'), add('two')];
    runes.contradict(newer, { by: older, source: 'a' });
    runes.contradict(older, { by: newer, source: 'b' });
    runes.update();
    expect(runes.list().map(({ confidence }) => confidence)).toEqual([0.73125, 0.75]);
  });

  test('follows detected conflicts, and stops at the floor with the rune alive', () => {
    const { runes, add } = store();
    const id = add('Ann works at Acme', { confidence: 0.61 });
    for (const source of ['a', 'b']) add('Ann works at Globex', { source });
    runes.update();
    expect(runes.get(id)).toMatchObject({ confidence: 0.6, status: 'live' });
  });
});

test('thirty quiet days at 0.95 freeze a rune, and a contradiction thaws it', () => {
  const { runes, add, use, wait } = store();
  const id = add('note', { confidence: 0.96 });
  wait(29);
  expect(runes.update().frozen).toBe(0);
  wait(1);
  expect(runes.update().frozen).toBe(1);
  use(id, 3, 3);
  expect(runes.update().rise).toBe(0);
  expect(runes.contradict(id).frozen).toBe(false);
  wait(100);
  expect(runes.update().frozen).toBe(0);
  expect(runes.history(id).map(({ cause }) => cause)).toEqual(['inscribed', 'frozen', 'contradicted', 'thawed']);
});

test('a strategy gains 0.05 on success and loses 0.10 on failure, once a task', () => {
  const { runes, add } = store();
  const id = add('bisect first', { type: 'strategy' });
  const after = (task, success) => {
    runes.actOn([id], { task });
    runes.recordOutcome(task, success);
    runes.recordOutcome(task, success);
    return runes.get(id).confidence;
  };
  expect([after('a', true), after('b', false)]).toEqual([expect.closeTo(0.8), expect.closeTo(0.7)]);
});

test('any weekly history stays in range, and the dry run replays it exactly', () => {
  const week = fc.record({ recalls: fc.nat(6), acted: fc.nat(6), sources: fc.subarray(['a', 'b']) });
  const options = fc.record({
    type: fc.constantFrom(...RUNE_TYPES),
    confidence: fc.constantFrom(0.6, 0.75, 0.949, 0.99),
  });
  fc.assert(
    fc.property(options, fc.constantFrom(undefined, 3), fc.array(week, { maxLength: 20 }), (rune, beta, weeks) => {
      const { runes, add, use, wait } = store({ beta });
      const id = add('note', rune);
      for (const { recalls, acted, sources } of weeks) {
        wait(0.5);
        use(id, recalls, acted);
        for (const source of sources) runes.contradict(id, { source });
        wait(6.5);
        runes.update();
      }
      const { confidence } = runes.get(id);
      expect(confidence >= 0.6 && confidence <= 0.99).toBe(true);
      expect(runes.dryRun().after.confidences[id]).toBeCloseTo(confidence, 12);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a dry run writes nothing, and its checks can fail', () => {
  const { runes, add, use, wait } = store();
  const [used, wrong] = [add('used'), add('wrong'), add('idle')];
  for (const source of ['a', 'b']) runes.contradict(wrong, { source });
  for (let week = 0; week < 10; week++) {
    use(used, 3, 3);
    wait(7);
  }
  runes.supersede(wrong, { text: 'right' });
  const stored = runes.export();
  const { weeks, after, flat } = runes.dryRun();
  expect(runes.export()).toBe(stored);
  expect(weeks).toBe(10);
  expect(after.checks.map(({ passed }) => passed)).toEqual([true, true, true, true, true, true]);
  expect(flat.checks.map(({ passed }) => passed)).toEqual([true, false, false, true, true, true]);
  expect(flat.histogram).toEqual([0, 0, 0, 2, 0, 0, 0, 1]);

  const blind = store();
  blind.runes.supersede(blind.add('old'), { text: 'new' });
  expect(blind.runes.dryRun().after.checks.at(-1).passed).toBe(false);
});

test('after a simulated year, confidence tells true runes from false', () => {
  const { areas } = simulateYear(140, USUAL, 7);
  expect(areas.stored).toBeGreaterThan(0.9);
  expect(areas.saturating).toBeGreaterThan(areas['saturating, no falls']);
});
