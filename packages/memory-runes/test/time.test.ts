import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openRunes } from '../src/index.ts';
import { DAY } from './helpers.ts';

/** A note a day at local noon, from Monday 2 March 2026. The clock is left on Wednesday the 11th. */
function diary() {
  let now = +new Date(2026, 2, 2, 12);
  const runes = openRunes({ path: ':memory:', clock: () => now });
  for (let day = 2; day <= 10; day++, now += DAY) runes.importNotes([{ text: `Fixed bug b${day}` }]);
  const days = (query, options) =>
    runes
      .recall(query, options)
      .filter(({ weak }) => !weak)
      .map(({ text }) => Number(text.slice(11)))
      .sort((a, b) => a - b);
  return { runes, days };
}

test.each([
  [{ since: '2026-03-09' }, [9, 10]],
  [{ until: '2026-03-03' }, [2, 3]],
  [{ since: 'last week', until: 'last week' }, [2, 3, 4, 5, 6, 7, 8]],
  [{ since: 'yesterday' }, [10]],
  [{ since: '3 days ago' }, [8, 9, 10]],
  [{ since: 'Friday' }, [6, 7, 8, 9, 10]],
  [{ since: new Date(2026, 2, 9, 13) }, [10]],
  [{ until: +new Date(2026, 2, 3, 12) }, [2, 3]],
  [{ until: new Date(2026, 2, 3, 11, 59, 30).toISOString() }, [2]],
  [{ asOf: '3 March' }, [2, 3]],
])('%j keeps to the days %j', (options, expected) => {
  expect(diary().days('fixed bug', options)).toEqual(expected);
});

test.each([
  ['what did we fix yesterday', [10]],
  ['what happened yesterday?', [10]],
  ['yesterday', [10]],
  ['bugs fixed last week', [2, 3, 4, 5, 6, 7, 8]],
  ['what did we fix this week', [9, 10]],
  ['what did we fix on Thursday', [5]],
  ['what did we fix since Sunday', [8, 9, 10]],
  ['bugs fixed in the past 2 days', [9, 10]],
  ['what did we fix before March 4', [2, 3]],
])('"%s" puts the days %j first', (query, expected) => {
  expect(diary().days(query, { limit: expected.length })).toEqual(expected);
});

test('a time in a query also finds the note that names it, and a time that is none is refused', () => {
  const { runes } = diary();
  runes.inscribe({ text: 'Releases go out on Thursday' });
  expect(runes.recall('what goes out on Thursday')[0].text).toBe('Releases go out on Thursday');
  for (const since of ['soonish', new Date(Number.NaN), '2026-03-45T10:00'])
    expect(() => runes.recall('bug', { since })).toThrow(/since/);
});

test('asOf gives what recall gave then, after any run of changes', () => {
  const step = fc.tuple(fc.constantFrom('inscribe', 'supersede', 'reject', 'reinstate'), fc.nat(9));
  fc.assert(
    fc.property(fc.array(step, { maxLength: 10 }), (steps) => {
      let now = 0;
      const runes = openRunes({ path: ':memory:', clock: () => now });
      const recall = (options) =>
        runes
          .recall('which port does the API listen on', { limit: 20, log: false, ...options })
          .map(({ text, contradicted }) => [text, contradicted]);
      const seen = steps.map(([action, pick], i) => {
        now += 1000;
        const text = `The API listens on port ${8000 + i}`;
        const pool = runes.list({ status: action === 'reinstate' ? 'rejected' : 'live' });
        const id = pool[pick % pool.length]?.id;
        if (!id || action === 'inscribe') runes.inscribe({ text });
        else runes[action](id, action === 'supersede' ? { text } : undefined);
        return [now, recall().sort()];
      });
      for (const [asOf, then] of seen) expect(recall({ asOf }).sort()).toEqual(then);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a briefing has what is new, what changed and from what, open conflicts and the most trusted, each once', () => {
  let now = 0;
  const runes = openRunes({ path: ':memory:', clock: () => now, personalScope: 'me' });
  const [, , region, doubted] = runes.inscribeAll([
    { text: 'Unit tests run with Jest' },
    { text: 'Never force-push to main', confidence: 0.9 },
    { text: 'Region: eu-west-1' },
    { text: 'Builds take a minute' },
    { text: 'I like short answers', personal: true },
  ]);
  now += 30 * DAY;
  runes.inscribe({ text: 'We migrated unit tests from Jest to Vitest' });
  runes.supersede(region.id, { text: 'Everything is hosted in Ohio' });
  runes.contradict(doubted.id, { note: 'took ten' });
  runes.importNotes(Array.from({ length: 7 }, (_, i) => ({ text: `note ${i}` })));
  expect(runes.briefing({ limit: 2 })).toMatchObject({
    since: 23 * DAY,
    added: { total: 7, items: [{ text: 'note 6' }, { text: 'note 5' }] },
    changed: {
      total: 2,
      items: [{ replaced: [{ text: 'Region: eu-west-1' }] }, { replaced: [{ text: 'Unit tests run with Jest' }] }],
    },
    conflicts: { total: 1, items: [{ reason: 'took ten' }] },
    trusted: { total: 6, items: [{ text: 'Never force-push to main' }, { text: 'note 4' }] },
    personal: { total: 1, items: [{ text: 'I like short answers' }] },
  });
});
