import { describe, expect, test } from 'vitest';
import { plainForms, Tables } from '../../language/src/skills/tables/tables.ts';
import { parseCourse } from '../src/index.ts';
import { countries, elements } from '../src/packaged.ts';
import { loadSyllabus } from '../src/syllabus.ts';
import { finish } from './helpers.ts';

const features = new Tables('test');
for (const unit of await loadSyllabus()) {
  if (unit.kind === 'reader') finish(features.learn(await unit.load(), unit.id, unit.weight));
}
for (const load of [countries, elements]) finish(features.learn(await load(), 'package', 'background'));
const answer = (question, memory = features) => memory.answer(question)?.answer ?? null;

test.each([
  ['What is the capital of France?', 'Paris'],
  ['capital of japan', 'Tokyo'],
  ["What's Australia's capital?", 'Canberra'],
  ['Could you tell me the capital city of the USA, please?', 'Washington D.C.'],
  ['Bogota is the capital of which country?', 'Colombia'],
  ['What is the capital of the state of Georgia?', 'Atlanta'],
  ['Is Paris the capital of Spain?', 'no'],
  ['Is Rome the capital of Italy?', 'yes'],
  ['symbol for sodium', 'Na'],
  ['Which element has the symbol In?', 'indium'],
  ['What does Pb stand for?', 'lead'],
  ['Which element is in period 3 and group 17?', 'chlorine'],
  ['What group is iron in?', '8'],
  ['What comes after a?', 'B'],
  ['What does D come after?', 'C'],
  ['What comes next: A, B, C?', 'D'],
  ['What day comes before Sunday?', 'Saturday'],
  ['What do yellow and blue make?', 'green'],
  ["What do you call your mother's brother?", 'uncle'],
  ['What chord is C E G?', 'C major'],
  ['How many inches in a foot?', '12'],
  ['Can drought lead to higher prices?', 'yes'],
  ['Was the prediction right for dropping a pumpkin in water?', 'disagree'],
])('%s', (question, expected) => expect(answer(question)).toBe(expected));

test.each([
  'What is the capital of Narnia?',
  'What is the capital of Paris?',
  'What was the capital of Japan in 1700?',
  'What is the population of the capital of France?',
  'What is not the capital of France?',
  'The capital of France is Lyon.',
  'Paris is a capital.',
  'What does PM stand for?',
  'What comes after Z?',
  'What do red and red make?',
  'Can higher prices lead to drought?',
])('leaves alone: %s', (question) => expect(answer(question)).toBeNull());

test('every country gives its capital, and every element its symbol', async () => {
  for (const [load, ask] of [
    [countries, (name) => `What is the capital of ${name}?`],
    [elements, (name) => `What is the chemical symbol for ${name}?`],
  ]) {
    const rows = (await load()).tables[0].rows
      .filter((row) => row[1].length > 0)
      .map((row) => row.map((x) => x.flat()[0]));
    expect(rows.length).toBeGreaterThan(117);
    expect(rows.filter(([name, value]) => answer(ask(name)) !== value)).toEqual([]);
  }
});

test.each(['keys', 'pairs', 'context', 'slots', 'answers', 'replies', 'cues', 'values', 'phrases'])(
  'silencing %s takes the answer away',
  (name) => {
    const copy = new Tables('test', features.pathways.toArrays());
    expect(answer('What is the capital of Peru?', copy)).toBe('Lima');
    copy.pathways.projections.get(name).silenced = true;
    expect(answer('What is the capital of Peru?', copy)).toBeNull();
  },
);

describe("a user's table", () => {
  test('answers plain questions with no phrasings of its own', async () => {
    const { tables } = await parseCourse('Hive,Queen,Site\nNorth,Bea Bea,orchard\nSouth,Maud,orchard', 'hives.csv');
    const own = new Tables('own');
    finish(own.learn({ tables, forms: tables.flatMap(plainForms) }, 'hives', 'personal'));
    expect(answer('Who is the queen of North?', own)).toBe('Bea Bea');
    expect(answer('Which hive has the site orchard?', own)).toBe('North and South');
  });

  test('a chain that loops still ends', async () => {
    const text = '| a | b |\n|-|-|\n| x | y |\n| y | z |\n| z | x |\n\n## Ways to ask\n- where does {a} lead => {b+}';
    const own = new Tables('own');
    finish(own.learn(await parseCourse(text), 'loop', 'personal'));
    expect(answer('Where does x lead?', own)).toBe('y, z and x');
  });
});
