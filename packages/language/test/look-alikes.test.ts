import { describe, expect, test } from 'vitest';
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
  expect(brain.ask('What did William Golding write?').answer).toContain('Flies');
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

const lines = (source, kind, texts) => ({ source, kind, blocks: texts.map((text) => ({ type: 'paragraph', text })) });

test.each([
  [
    'Ada Moss is the national poet of Norway.',
    'What is the national flower of Norway?',
    'Who is the national poet of Norway?',
    'Ada Moss',
  ],
  ['A baby goat is called a kid.', 'What is a baby pig called?', 'What is a baby goat called?', 'kid'],
  ['Grazers such as sheep eat only grass.', 'What eats sheep?', 'What do sheep eat?', 'grass'],
  ['Bile from the liver digests fat.', 'Where is the liver?', 'What digests fat?', 'Bile'],
  ['The charter was written in Lisbon.', 'Who wrote the charter?', 'Where was the charter written?', 'Lisbon'],
  ['The comet returns each spring.', 'How far is the comet?', 'When does the comet return?', 'spring'],
])('"%s" does not answer "%s"', (fact, lookAlike, question, answer) => {
  const brain = new Language();
  brain.read(lines('lesson', 'school', [fact]));
  expect(brain.ask(lookAlike).answer).toBeNull();
  expect(brain.ask(question).answer).toContain(answer);
});

test.each([
  ['My mother lives in Perth.', 'Where does my father live?'],
  ['My gym pin is 8821.', 'What is my locker code?'],
  ['My team is Celtic.', "what's 4+4"],
])('"%s" is no answer to "%s"', (fact, question) => {
  const brain = new Language();
  brain.tell(fact);
  expect(brain.ask(question).answer).toBeNull();
});

// The fitted weights miss these. When one of them passes, move it among the others.
describe('known misses', () => {
  test.fails.each([
    ['Strong bonds give quartz its high melting point.', 'What is the melting point of quartz?'],
    ['Wasps sting and make paper.', 'How do wasps make paper?'],
  ])('"%s" does not answer "%s"', (fact, lookAlike) => {
    const brain = new Language();
    brain.read(lines('lesson', 'school', [fact]));
    expect(brain.ask(lookAlike).answer).toBeNull();
  });

  test.fails('an everyday word is defined in its usual sense', () => {
    const brain = new Language();
    brain.read(lines('lesson', 'school', ['A tree is a connected graph with no cycles.']));
    brain.read(lines('words', 'dictionary', ['Tree means a tall woody plant with a trunk and branches.']));
    expect(brain.ask('What is a tree?').answer).toContain('woody plant');
  });

  test.fails('an entry is preferred to a sentence that only mentions it', () => {
    expect(referencePage().ask('What does the timeout option do?').answer).toBe('The time to wait for a reply.');
  });
});

const referencePage = () =>
  brainWith(
    { type: 'heading', level: 2, text: 'retries' },
    { type: 'paragraph', text: 'How often to try again. It is ignored when the timeout option is zero.' },
    { type: 'item', text: 'timeout - The time to wait for a reply. The default is 30.' },
  );

test('a reference page answers from the entry that has the name', () => {
  const brain = referencePage();
  expect(brain.ask('What does retries do?').answer).toBe('How often to try again.');
  expect(brain.ask('What is the default for timeout?').answer).toContain('30');
  expect(brain.ask('What does the verbose option do?').answer).toBeNull();
});

test('small talk is neither learned nor met with a composed sentence', () => {
  const brain = new Language();
  brain.chat('My dog is Rex.');
  for (const turn of ['good dog', 'wow that is great']) expect(brain.chat(turn).kind).toBe('talk');
});
