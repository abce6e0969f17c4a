import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { itemsIn, nearCopies, sectionsIn } from '../bench/data.ts';

test('no question that the weights are fitted on is a near copy of an exam question', () => {
  const folder = new URL('../bench/practice/', import.meta.url);
  const practice = readdirSync(folder)
    .filter((name) => name.endsWith('.jsonl'))
    .flatMap((name) => itemsIn(new URL(name, folder)));
  const lessons = fileURLToPath(new URL('../../../corpora/lessons', import.meta.url));
  const exams = sectionsIn(lessons, 'Exam').flatMap(({ bullets }) => bullets.map((line) => line.split(' => ')[0]));
  const isCopy = nearCopies(exams);
  expect(isCopy(`So, ${exams[0].toUpperCase()}`)).toBe(true);
  expect(practice.length).toBeGreaterThan(1000);
  expect(practice.map(({ question }) => question).filter(isCopy)).toEqual([]);
});
