import { expect, test } from 'vitest';
import { Language } from '../src/index.ts';

function brainWith(...blocks) {
  const brain = new Language();
  brain.read({ source: 'notes', blocks });
  return brain;
}

test('a row gives the cell that is asked for, and all of itself for its own name', () => {
  const header = ['Name', 'Role', 'Office'];
  const brain = brainWith(
    { type: 'row', header, cells: ['Ingrid', 'Accountant', 'Bergen'] },
    { type: 'row', header, cells: ['Paolo', 'Driver', 'Turin'] },
  );
  expect(brain.ask("What is Ingrid's role?").answer).toBe('Accountant');
  expect(brain.ask('Who is the driver?').answer).toBe('Paolo');
  expect(brain.ask('Who is Paolo?').answer).toContain('Office: Turin');
});

test('a name that only shares a stem with a noun is not about it', () => {
  const brain = brainWith({ type: 'paragraph', text: 'William Golding wrote Lord of the Flies.' });
  expect(brain.ask('What did gold write?').answer).toBeNull();
  expect(brain.ask('What did Golding write?').answer).toContain('Flies');
});

test('a code sample or a lesson is not about the person who asks', () => {
  const brain = brainWith(
    { type: 'paragraph', text: 'You may set the title. It shows in the help.' },
    { type: 'code', text: 'program.name("my-command")' },
  );
  const text = 'A credit freeze helps stop thieves from opening accounts in your name.';
  brain.read({ source: 'lesson', kind: 'school', blocks: [{ type: 'paragraph', text }] });
  expect(brain.ask('What is my name?').answer).toBeNull();
});
