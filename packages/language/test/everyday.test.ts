import { parseDocument } from '@brain/documents';
import { describe, expect, test } from 'vitest';
import { Language } from '../src/index.ts';
import { answerOf } from './brains.ts';

async function reading(name, text, kind = 'document') {
  const brain = new Language();
  brain.read({ source: name, kind, blocks: await parseDocument(Buffer.from(text), { name }) });
  return brain;
}

function answers(brain, cases) {
  test.each(cases)('%s', (question, answer) => expect(answerOf(brain, question, answer)).toBe(answer));
}

/** A question that it should leave unanswered, and that the fitted weights do answer. */
function missesYet(brain, question) {
  test.fails(`known miss: ${question}`, () => expect(brain.ask(question).answer).toBeNull());
}

describe('rules', async () => {
  const brain = await reading(
    'site.md',
    `# Campsite
- Cats are welcome, but not in the shop.
- Cycling is prohibited on the lawn.

## Claims
Petrol cannot be refunded. The Wi-Fi code is 5512.

If the power fails, reset the switch on your post. Cheques are accepted.`,
  );
  answers(brain, [
    ['Can I bring my cat?', 'Cats are welcome, but not in the shop.'],
    ['Can I cycle on the lawn?', 'Cycling is prohibited on the lawn.'],
    ['Can I claim petrol?', 'Petrol cannot be refunded.'],
    ['Can I bring my horse?', null],
    ['what is the wifi code', '5512'],
    ['What should I do if the power goes off?', 'reset the switch on your post'],
  ]);
});

describe('values', async () => {
  const brain = await reading(
    'ferry.txt',
    `The ferry takes 40 minutes and costs £9. A cabin costs £70 and a seat £12. The kiosk is open from 7 am to 9 pm in summer,
and from 9 am to 4 pm in winter. The fee is £30, due on the 2nd. The captain, Ms Varga, is responsible for the lifeboats.`,
  );
  answers(brain, [
    ['How much is the ferry?', '£9'],
    ['How long does the ferry take?', '40 minutes'],
    ['How much does a seat cost?', '£12'],
    ['How much does a cabin cost?', '£70'],
    ['When is the kiosk open in winter?', '9 am to 4 pm'],
    ['When is the fee due?', 'the 2nd'],
    ['Who is the captain?', 'Ms Varga'],
    ['How heavy is the ferry?', null],
  ]);
  missesYet(brain, 'Where are the lifeboats?');
});

describe('tables', async () => {
  const brain = await reading(
    'parts.csv',
    'Part,Price,Fragile,Supplier\nBolt,0.20,no,Acme\nLens,14.00,yes,Optica\nMirror,9.50,yes,Acme',
  );
  answers(brain, [
    ['How much is a lens?', '14.00'],
    ['Is the bolt fragile?', 'no'],
    ['Is the lens fragile?', 'yes'],
    ['Which parts are fragile?', 'Lens and Mirror'],
    ['Which parts are not fragile?', 'Bolt'],
    ['What does Acme supply?', 'Bolt and Mirror'],
    ['Which part is not from Acme?', 'Lens'],
    ['Which part has a price over 9.50?', 'Lens'],
  ]);
});

describe('a table with a column of numbers', async () => {
  const brain = await reading(
    'loans.csv',
    'Loan ID,Member,Book,Quantity,Status\n71,Ines,Dune,2,Returned\n72,Karl,Emma,1,Lost',
  );
  answers(brain, [
    ['Who loaned Emma?', 'Karl'],
    ['Which loans are lost?', '72'],
    ['Was loan 71 returned?', 'yes'],
    ['Was loan 72 returned?', 'no'],
  ]);
});

test('a question with many alternatives is answered, not doubled without end', async () => {
  const brain = await reading('a.txt', 'The door is blue.');
  expect(brain.ask(`Is the door ${'red or '.repeat(200)}blue?`).answer).not.toBe('red');
  expect(() => brain.ask('Which?', { choices: ['a'.repeat(6000), 'b'.repeat(6000)] })).toThrow(/at most 10000/);
});

describe('words that are all there, and say something else', async () => {
  const brain = await reading(
    'a.txt',
    `Version 3 removes plugin support. Boats may be moored only on weekdays. The trial period lasts ten days. Breakfast is by 9 am, in the hall.

Oak is the hardest timber, and balsa is the softest. The spare key is in the safe. The code is 8810.`,
  );
  answers(brain, [
    ['Does version 3 support plugins?', 'Version 3 removes plugin support.'],
    ['When can I moor boats?', 'only on weekdays'],
    ['When is breakfast?', '9 am'],
    ['How long is the trial?', 'ten days'],
    ['What is the hardest timber?', 'Oak'],
    ['What is the safe code?', '8810'],
  ]);
  answers(await reading('b.csv', 'Room,Host,Free from\nRoom 2,Ola,3 May\nRoom 5,Per,8 May'), [
    ['Who hosts Room 3?', null],
  ]);
});

describe('layout', async () => {
  const notes = await reading(
    'notes.txt',
    'Budget\nWe have spent half.\n\nNext steps\n- Call the bank\n- Sign the lease\n',
  );
  answers(notes, [['What are the next steps?', 'Call the bank\nSign the lease']]);
  const readme = await reading(
    'readme.md',
    '# zap\n- [How to log in?](#a)\n- [Licence](#b)\n\nIt is small. This module does not run in a browser.\n## How to log in?\nPass a token.\n## Lazy mode\nYou can make the mode lazy with a flag. ' +
      'It waits. '.repeat(8),
  );
  answers(readme, [
    ['How do I log in?', 'Pass a token.'],
    ['What is lazy mode?', 'You can make the mode lazy with a flag.'],
    ['Does zap run in a browser?', 'no'],
  ]);
});

describe('lessons that only mention the words', async () => {
  const facts = [
    'A painter used silver leaf on the frame.',
    'A smith made a bronze bell.',
    'A nurse listens to the lung.',
    'Air is thin on a high mountain.',
    'The Gobi is the largest desert in Asia.',
  ];
  const brain = await reading('lesson.txt', facts.join('\n\n'), 'school');
  missesYet(brain, 'What is the tallest mountain?');
  answers(brain, [
    ['What is silver made of?', null],
    ['What is bronze made of?', null],
    ['Where is a lung?', null],
    ['What is the biggest desert in Asia?', 'Gobi'],
  ]);
});
