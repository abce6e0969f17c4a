import { expect, test } from 'vitest';
import { readPairs } from '../fit/pairs.ts';
import { claimsOf, judge, parse } from '../src/index.ts';

test('a sentence gives its subject, relation, value and polarity', () => {
  const [claim] = claimsOf(parse("My sister doesn't live in Oslo."));
  expect(claim).toMatchObject({
    subject: { text: 'My sister' },
    relation: expect.stringContaining('live'),
    negated: true,
  });
  expect(claim.value.text).toContain('Oslo');
  expect(claimsOf(parse('Where does she live?'))).toEqual([]);
});

test.each([
  ['Anna lives in Oslo.', 'Anna moved to Cardiff.', 'replaces'],
  ['Caching is enabled', 'Caching is disabled', 'replaces'],
  ['Unit tests run with Jest', 'We migrated unit tests from Jest to Vitest', 'replaces'],
  ['Sydney is the capital of Australia.', 'The capital of Australia is Canberra.', 'replaces'],
  ['My allergy is peanuts.', 'My allergy is penicillin.', 'adds'],
  ['Tom built a shed.', 'Tom built a boat.', 'adds'],
  ['The shop opens at 9 on Monday', 'The shop opens at 10 on Sunday', 'adds'],
  ['Anna lives in Oslo.', 'anna lives in oslo', 'repeats'],
  ['Anna lives in Oslo.', 'Does Anna live in Bergen?', 'adds'],
])('%s, then %s: %s', (older, newer, verdict) => expect(judge(older, newer).verdict).toBe(verdict));

test('on pairs that were written blind, it notices changes and seldom drops what still holds', () => {
  const pairs = readPairs(new URL('blind-pairs.txt', import.meta.url));
  const share = (label, verdicts) => {
    const own = pairs.filter((pair) => pair.label === label);
    return own.filter(({ older, newer }) => verdicts.includes(judge(older, newer).verdict)).length / own.length;
  };
  expect(pairs).toHaveLength(300);
  expect(share('replaces', ['replaces', 'unsure'])).toBeGreaterThanOrEqual(0.85);
  expect(share('adds', ['replaces'])).toBeLessThanOrEqual(0.03);
});
