import { describe, expect, test } from 'vitest';
import { Language } from '../src/index.ts';
import { reading } from './brains.ts';

const FOLDER = {
  'handbook.md': `# Handbook
## Not allowed
- Bring a dog to the office.
- Smoke on the balcony.

## Bereavement
You get ten days of leave for a close relative, and three days for a distant relative.

## Sabbatical
If you resign from 42north with an unused sabbatical, you are paid for it.

## Time off
There is no formal time off request process.

## Retirement
We offer a pension to all staff. The company will match up to 5% of your pay.`,
  'pie.md': '# Pie\nI asked my mom to make this pie so many times.\n\nPoke holes in the dough. This lets steam out.',
  'lease.md': `# Agreement
This agreement is between Harold Finch (the landlord) and the tenant.

The rent is £950 per month. A late fee of £25 is added if the rent is overdue.

The landlord must carry out repairs promptly. The tenancy ends on 31 August.`,
  'home.md': `# Pets
Our cat is called Pip. Her food is kept in the cupboard.

# Boiler
If it stops working, hold the red button.`,
  'backup.md': '# Backups\nBackups run every night.\n\nTo restore a single file:\n\n```\nbak restore --file NAME\n```',
  'policy-2025.md': 'The hotel limit is $150 a night.',
  'policy-2026.md': 'The hotel limit is $220 a night.',
};

describe('a folder of everyday papers', async () => {
  const brain = await reading(FOLDER);

  test.each([
    ['Can I bring a dog to the office?', /^no$/],
    ['how many days of leave for a close relative', /^ten/],
    ['how do i request time off', /no formal time off request process/],
    ['How much is my rent?', /^£950/],
    ['Who is my landlord?', /^Harold Finch/],
    ['When does my lease end?', /31 August/],
    ['Where can I find the cat food?', /the cupboard/],
    ['What do I do if the boiler breaks?', /hold the red button/],
    ['pension match', /5%/],
    ['how do I restore a single file', /bak restore --file NAME/],
    ['why poke holes in the dough', /lets steam out/],
    ['what is the hotel limit in the 2025 policy', /^\$150/],
  ])('%s', (question, wanted) => {
    const { answer, passages } = brain.ask(question);
    expect(passages[0].answer).toMatch(wanted);
    if (answer !== null) expect([passages[0].answer, passages[0].sentence]).toContain(answer);
  });

  test.each(['how long is the sabbatical', 'What is the parking fee?', 'Who is my dentist?'])(
    '%s has no answer',
    (question) => {
      expect(brain.ask(question).answer).toBeNull();
    },
  );

  test('two files that disagree are both given', () => {
    const { passages, disagreeing } = brain.ask('what is the hotel limit');
    expect([passages[0], ...disagreeing].map(({ source }) => source)).toEqual(['policy-2026.md', 'policy-2025.md']);
  });

  test('a misspelt word is put right, and it says so', () => {
    expect(brain.ask('When does the tenacny end?')).toMatchObject({
      answer: expect.stringContaining('31 August'),
      didYouMean: 'When does the tenancy end?',
    });
  });

  test('it gives its passages, with context and line, when it abstains too', () => {
    const { answer, passages } = brain.ask('What colour is the cat?');
    expect(answer).toBeNull();
    expect(passages[0]).toMatchObject({
      source: 'home.md',
      heading: 'Pets',
      line: 2,
      context: 'Our cat is called Pip. Her food is kept in the cupboard.',
    });
  });

  test('search keeps to a source and to its limit', () => {
    const within = ({ source }) => source === 'policy-2025.md';
    expect(brain.search('hotel limit', { within }).map(({ source }) => source)).toEqual(['policy-2025.md']);
    expect(brain.search('rent landlord', { limit: 2 })).toHaveLength(2);
  });

  test('an answer lists the signals that won it', () => {
    const { signals } = brain.ask('How much is the rent?', { explain: true });
    expect(signals.map(({ drive }) => drive)).toEqual(signals.map(({ drive }) => drive).sort((a, b) => b - a));
    expect(signals[0].drive).toBeGreaterThan(0);
  });

  test('a confirmed answer is kept for its question', () => {
    const copy = Language.load(brain.save());
    const [question, sentence] = ['who looks after the flat', 'The landlord must carry out repairs promptly.'];
    expect(copy.ask(question).sentence).not.toBe(sentence);
    copy.confirm(question, { source: 'lease.md', sentence });
    expect(Language.load(copy.save()).ask(question)).toMatchObject({ sentence, taught: true });
  });
});

test('a question with many alternatives is answered, not doubled without end', async () => {
  const brain = await reading({ 'a.txt': 'The door is blue.' });
  expect(brain.ask(`Is the door ${'red or '.repeat(200)}blue?`).answer).not.toBe('red');
  expect(() => brain.ask('Which?', { choices: ['a'.repeat(6000), 'b'.repeat(6000)] })).toThrow(/at most 10000/);
});
