import { expect, test } from 'vitest';
import { store } from './helpers.ts';
import { linesOf, shareFlagged, shareFound } from './reworded.ts';

const notes = linesOf(new URL('reworded.txt', import.meta.url));

test('notes that were written blind are found by queries in other words', () => {
  expect(shareFound(notes, 20, 3)).toBeGreaterThanOrEqual(0.7);
  expect(shareFound(notes, 2000, 10)).toBeGreaterThanOrEqual(0.5);
});

test('changes in ordinary words put the new note first, and notes that both hold are left alone', () => {
  const flagged = shareFlagged(linesOf(new URL('pairs/changes.txt', import.meta.url)), notes.slice(0, 200));
  expect(flagged.replaces).toBeGreaterThanOrEqual(0.8);
  expect(flagged.adds).toBeLessThanOrEqual(0.06);
});

test('the words themselves come before their meaning, and an unrelated note is no match', () => {
  const { runes, add, texts } = store();
  add('We use tabs in Makefiles');
  expect(runes.recall('which database do we use').filter(({ weak }) => !weak)).toEqual([]);
  const [meant, exact] = [
    'Orders are kept in Postgres',
    'Ask the platform team before you touch any database of theirs',
  ];
  add(meant);
  expect(runes.recall('which database do we use')[0]).toMatchObject({ text: meant, weak: false });
  add(exact);
  expect(texts('database').slice(0, 2)).toEqual([exact, meant]);
  expect(texts('zq81xk')).toEqual([]);
});

test('a rune that takes the number of a deleted one, or comes back, is found by its own meaning', () => {
  const { runes, add, texts } = store();
  const dog = add('Our spaniel hates baths');
  runes.reject(dog);
  const gone = add('The kettle leaks');
  texts('anything');
  runes.delete(gone);
  add('Orders are kept in Postgres');
  expect(texts('database')[0]).toBe('Orders are kept in Postgres');
  runes.reinstate(dog);
  expect(texts('dog')[0]).toBe('Our spaniel hates baths');
});
