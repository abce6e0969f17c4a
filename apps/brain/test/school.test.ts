import { once } from 'node:events';
import { expect, it } from 'vitest';
import { BIN, command, filesHolding, filesOf, scratch, start } from './scratch.ts';

const json = async (home, args, input?) => JSON.parse((await command(home, [...args, '--json'], input)).stdout);
const taught = ({ cells }) => cells.filter(({ status }) => status !== 'waiting').length;

it('waits for a grade to be signed off, goes on later, and changes nothing when run again', async () => {
  const { home } = scratch();
  expect((await json(home, ['exam', '--grade', 'pre-k'])).cells.map(({ correct }) => correct)).toEqual([
    0, 0, 0, 0, 0, 0,
  ]);
  expect(taught(await json(home, ['school', '--sign-off'], 'no\n'))).toBe(6);
  const card = await json(home, ['school', '--to', 'K']);
  expect([taught(card), card.cells.length]).toEqual([15, 273]);

  const before = filesOf(home);
  expect(await json(home, ['school', '--to', 'kindergarten'])).toEqual(card);
  expect((await json(home, ['exam', '--grade', 'k'])).cells.at(-1)).toMatchObject(card.cells[14]);
  expect(filesOf(home)).toEqual(before);
  expect((await command(home, ['report'])).stdout).toMatch(/^grade-1 +0\/9 +9 not yet taught$/m);
  expect(await json(home, ['ask', 'two plus three'])).toMatchObject({ answer: '5' });
  expect(await command(home, ['school', '--to', '13'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no grade "13"'),
  });
});

it('keeps what it had learned when it is stopped', async () => {
  const { home } = scratch();
  const { child, ended } = start(process.execPath, [BIN, 'school', '--home', home]);
  await once(child.stderr, 'data');
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ status: 1, stderr: expect.stringContaining('run it again') });
  expect((await json(home, ['sources', '--all'])).length).toBeGreaterThan(0);
  expect(taught(await json(home, ['report']))).toBeLessThan(273);
});

it("teaches a user's course but not its exam, and forgets it", async () => {
  const { home, write } = scratch();
  const path = write(
    'bees.csv',
    'fact,question,answer\nA skep is made of straw.,What is a skep made from?,straw\n,Who keeps the bees?,Quentin\n',
  );
  expect((await json(home, ['exam', path])).cells).toMatchObject([{ subject: 'bees', correct: 0, total: 2 }]);
  expect((await json(home, ['school', path])).cells).toMatchObject([{ correct: 1, total: 2, passed: false }]);
  expect((await json(home, ['report'])).cells.at(-1)).toMatchObject({ subject: 'bees', grade: 'elective', correct: 1 });
  expect((await command(home, ['exam', path])).stdout).toContain(
    "Who keeps the bees?\n  said: I don't know\n  right: Quentin",
  );
  expect(filesHolding(home, 'quentin')).toEqual([]);
  await command(home, ['forget', path]);
  expect([(await json(home, ['report'])).cells.length, filesHolding(home, 'skep')]).toEqual([273, []]);
  const notes = write('notes.md', 'A skep is made of straw.');
  expect(await command(home, ['school', notes])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('it has no exam'),
  });
});
