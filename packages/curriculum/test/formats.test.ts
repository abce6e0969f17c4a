import { describe, expect, test } from 'vitest';
import { gradeIndex, isRight, markOf, parseCourse, speechCap } from '../src/index.ts';

const FACTS = ['A skep is a straw beehive.', 'Drones have no sting.'];
const EXAM = [
  { question: 'What do we call a hive of straw?', answers: ['skep'] },
  { question: 'Which bees cannot sting?', answers: ['drones', 'drone'] },
];
const MARKDOWN = `# Bees\n\n## Lesson\n\n- ${FACTS.join('\n- ')}\n\n## Exam\n\n- ${EXAM[0].question} => skep\n- ${EXAM[1].question} => drones | drone\n`;
const CSV = `fact,question,answer\n${FACTS[0]},${EXAM[0].question},skep\n${FACTS[1]},${EXAM[1].question},drones|drone\n`;
const utf16 = (text) => new Uint8Array(Buffer.from(`\ufeff${text}`, 'utf16le'));

describe('a course', () => {
  test.each([
    ['plain.md', MARKDOWN],
    ['windows.md', `\ufeff${MARKDOWN.replaceAll('\n', '\r\n')}`],
    ['wide.md', utf16(MARKDOWN)],
    ['shouted.md', MARKDOWN.replace('## Exam', '### QUIZ:').replaceAll('- ', '1. ')],
    ['arrows.md', MARKDOWN.replaceAll('=>', '->')],
    ['no-bullets.md', MARKDOWN.replace(/- (?=Wh)/g, '')],
    ['no-sections.md', MARKDOWN.replace(/## \w+/g, '')],
    [
      'table.md',
      `${MARKDOWN.split('- What')[0]}| Question | Answer |\n|-|-|\n| ${EXAM[0].question} | skep |\n| ${EXAM[1].question} | drones \\| drone |`,
    ],
    ['labels.md', MARKDOWN.replaceAll(' =>', '\n\n**Answer:**').replace(/- (?=Wh)/g, '\nQ: ')],
    ['key.md', `${MARKDOWN.replace(/ =>.*/g, '')}\n## Answer key\n\n1. skep\n2. drones | drone`],
    ['plain.csv', CSV],
    ['european.csv', `Bees;;\n;;\n${CSV.replaceAll(',', ';').replace('fact;question', 'Fact; QUESTION ')};;\n`],
    [
      'typed.csv',
      `type,text,question,answer\nfact,${FACTS.join(',,\nfact,')},,\nexam,,${EXAM[0].question},skep\nexam,,${EXAM[1].question},drones|drone`,
    ],
  ])('%s', async (name, content) => {
    const { facts, exam } = await parseCourse(content, name);
    expect(facts.map(({ text }) => text)).toEqual(FACTS);
    expect(exam).toEqual(EXAM);
  });

  test.each([
    ['a.md', '## Exam\n- Which stings? (a) drone (b) worker => B'],
    ['a.md', '## Exam\n1. Which stings?\n   - A. drone\n   - B. worker\n\n   Correct answer: B. worker'],
    ['a.txt', 'Quiz\n\nWhich stings?\nA. drone\nB. worker\nANSWER: B'],
    ['a.md', '- Which stings? (a) drone, (b) worker => b'],
    ['a.csv', 'Question text,Answer A,Answer B,Correct\nWhich stings?,drone,worker,B'],
    ['a.json', '[\n{"Question": "Which stings?",\n"options": ["drone", "worker"], "answer": "B"}]'],
    ['a.csv', 'question,A,B,answer\nWhich stings?,drone,worker,b'],
    ['a.csv', 'question,choices,answer\nWhich stings?,drone | worker,Worker'],
    ['a.jsonl', '{"question": "Which stings?", "choices": ["drone", "worker"], "gold": 1}'],
  ])('choices in %s', async (name, content) => {
    const { exam } = await parseCourse(content, name);
    expect(exam).toEqual([{ question: 'Which stings?', choices: ['drone', 'worker'], answers: ['worker'] }]);
  });

  test('under a heading that only mentions a test, questions are asked and facts are taught', async () => {
    const { facts, exam } = await parseCourse(
      '# Chapter 1 test\n- Vitamin A: a fat.\n- Ice → water\n- Name a hive. => skep',
    );
    expect(facts.map(({ text }) => text)).toEqual(['Vitamin A: a fat.', 'Ice → water']);
    expect(exam).toEqual([{ question: 'Name a hive.', answers: ['skep'] }]);
  });

  test('an event may have several viewpoints', async () => {
    const { scenes } = await parseCourse('## Scenes\n- It rained. => farmer: joy 0.8; child: pain 0.4, anger 0.2');
    expect(scenes).toEqual([
      { text: 'It rained.', viewer: 'farmer', feelings: { joy: 0.8 } },
      { text: 'It rained.', viewer: 'child', feelings: { pain: 0.4, anger: 0.2 } },
    ]);
  });

  test.each([
    ['a.md', '## Exam\n- Why?', /expected "question => answer".*"Why\?"/],
    ['a.md', '## Exam\n- Why? =>', /"Why\?" has no answer/],
    ['a.md', '## Exam\n- Why? (a) x (b) y => c', /neither a choice nor its letter/],
    ['a.md', '## Exam\n- Note? (a) B (b) A => A', /one choice and the letter of another/],
    ['a.md', '## Exam\n1. Why?\n2. How?\n## Answers\n1. so', /1 answers for 2 questions/],
    ['a.md', `- Why? => ${'one hundred '.repeat(900)}`, /over 10000 characters/],
    ['a.md', '## Scenes\n- It rained. => glee 0.5', /got "glee 0.5"/],
    ['a.md', '## Ways to ask\n- what is it => {x}', /columns in braces/],
    ['a.csv', 'question,answer\n,skep\nWhy?,x', /has no question/],
    ['a.jsonl', '{"question": "Why?", "answer": 1}\n[', /line 2/],
    ['a.md', '', /empty/],
  ])('a fault in %s is named', async (name, content, message) => {
    await expect(parseCourse(content, name)).rejects.toThrow(message);
  });
});

test.each([
  ['the Dog.', 'dog', true],
  ['dug', 'dog', false],
  ['lsd', 's', false],
  ['dogs', 'dog', false],
  ['thirty-five', '35', true],
  ['1,000', 'one thousand', true],
  ['nine hundred and ninety-nine trillion nine hundred and ninety-nine thousand and one', '999000000999001', true],
  ['3.14', '3', false],
  ['-5', '5', false],
  ['C++', 'C', false],
  ['Bogotá', 'bogota', true],
  ['a', 'A', true],
  ['not a dog', 'dog', false],
  ['it is either a dog or a cat or a horse', 'dog', false],
  [null, 'dog', false],
])('"%s" for "%s" is marked %s', (said, wanted, right) => expect(isRight(said, [wanted])).toBe(right));

test('a pass takes 75%', () => {
  const paper = (right, total) => Array.from({ length: total }, (_, i) => ({ right: i < right }));
  expect([paper(6, 8), paper(5, 8), paper(7, 10), []].map((x) => markOf(x).passed)).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test('grades are found as people write them', () => {
  expect(['Pre-K', 'K', '3', '3rd grade', 'Grade 3', 'college 2', 'Ph.D.'].map(gradeIndex)).toEqual([
    0, 1, 4, 4, 4, 15, 19,
  ]);
  expect(() => gradeIndex('13')).toThrow(/no grade "13"/);
});

test('speech caps', () => {
  const grades = [
    'pre-k',
    'k',
    '1',
    '2',
    '3',
    '4',
    '5',
    '6',
    '8',
    '9',
    '12',
    'college-1',
    'college-4',
    'graduate',
    'phd',
  ];
  expect(grades.map(speechCap)).toEqual([1, 1, 2, 3, 5, 7, 7, 10, 10, 14, 14, 16, 16, 20, undefined]);
});
