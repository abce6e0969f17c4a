import { readdirSync, readFileSync } from 'node:fs';
import { findRun, isArticle } from '@brain/language/skills';
import { termsOf, wordsOf } from '@brain/text';
import { describe, expect, test } from 'vitest';
import { grades } from '../generated/dictionary.mjs';
import { CELLS, GRADES, isRight, parseCourse } from '../src/index.ts';

const folder = new URL('../../../corpora/', import.meta.url);
const read = async (path) => {
  const text = readFileSync(new URL(path, folder), 'utf8');
  const course = await parseCourse(text, path);
  return { ...course, path, text, lines: course.facts.map((fact) => fact.text) };
};
const pathsUnder = (name) =>
  readdirSync(new URL(name, folder), { recursive: true })
    .filter((path) => path.endsWith('.md'))
    .map((path) => `${name}/${path.replaceAll('\\', '/')}`);
const lessons = await Promise.all(pathsUnder('lessons').map(read));
const others = await Promise.all(['readers', 'skills'].flatMap(pathsUnder).map(read));
const facts = [...lessons, ...others].flatMap(({ path, lines }) =>
  lines.map((text) => ({ path, text, words: wordsOf(text) })),
);

const uses = new Map();
for (const { words } of facts) for (const word of new Set(words)) uses.set(word, (uses.get(word) ?? 0) + 1);

const subjectOf = ({ words }) => words.find((word) => !isArticle(word));

/** Pairs of sentences on one subject that share four fifths of their words. Such a pair shares one of its three rarest. */
function repeats(sentences) {
  const byWord = new Map();
  const found = new Set();
  for (const sentence of sentences) {
    const words = new Set(sentence.words);
    for (const word of [...words].sort((a, b) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0)).slice(0, 3)) {
      for (const other of byWord.get(word) ?? []) {
        const union = new Set([...words, ...other.words]).size;
        const shared = words.size + new Set(other.words).size - union;
        const mirrored = !words.has(subjectOf(other)) && !other.words.includes(subjectOf(sentence));
        if (shared >= 0.8 * union && !mirrored)
          found.add(`${other.path}: ${other.text} ~ ${sentence.path}: ${sentence.text}`);
      }
      byWord.set(word, [...(byWord.get(word) ?? []), sentence]);
    }
  }
  return [...found];
}

/** The share of a lesson's lines that fit its commonest template: the same words in the same places but for two or three. */
function templateShare(lines) {
  const all = lines.map(wordsOf);
  const fits = (a, b) => {
    const differing = a.filter((word, i) => word !== b[i]).length;
    return a.length === b.length && differing <= 3 && a.length - differing >= 2;
  };
  return Math.max(...all.map((words) => all.filter((other) => fits(words, other)).length)) / all.length;
}

describe('the lessons', () => {
  test('there is one for each of the 273 cells, and nothing is filed under an unknown grade', () => {
    expect(CELLS).toHaveLength(273);
    expect(lessons.map(({ path }) => path).sort()).toEqual(
      CELLS.map((x) => `lessons/${x.grade}/${x.subject}.md`).sort(),
    );
    expect(others.filter(({ path }) => !GRADES.includes(path.split('/')[1])).map(({ path }) => path)).toEqual([]);
  });

  test('each has 25 facts and 8 open questions, and life has scenes', () => {
    const short = lessons.filter(
      ({ path, lines, exam, scenes }) =>
        lines.length < 25 ||
        exam.length < 8 ||
        exam.some((x) => x.choices) ||
        (path.endsWith('/life.md') && scenes.length < 2),
    );
    expect(short.map(({ path }) => path)).toEqual([]);
  });

  test('Markdown changes no fact', () => {
    expect(lessons.flatMap(({ text, lines }) => lines.filter((line) => !text.includes(`- ${line}\n`)))).toEqual([]);
  });

  test('no fact is repeated, even loosely', () => {
    const copy = { ...facts[500], words: [...facts[500].words].reverse() };
    expect(repeats([facts[500], copy])).toHaveLength(1);
    expect(repeats(facts)).toEqual([]);
  });

  test('none is filled from a template', () => {
    expect(templateShare(Array.from({ length: 25 }, (_, n) => `${n} plus 1 is ${n + 1}.`))).toBe(1);
    expect(lessons.filter(({ lines }) => templateShare(lines) > 0.4).map(({ path }) => path)).toEqual([]);
  });
});

describe('the exams', () => {
  const questions = lessons.flatMap(({ path, lines, exam }) => exam.map((item) => ({ ...item, path, lines })));
  const failing = (isBad) => questions.filter(isBad).map(({ path, question }) => `${path}: ${question}`);

  test('no question is taught', () => {
    const prompts = others.flatMap(({ exchanges }) => exchanges.map(({ prompt }) => wordsOf(prompt)));
    const taught = `|${[...facts.map(({ words }) => words), ...prompts].map((words) => words.join(' ')).join('|')}|`;
    expect(failing(({ question }) => taught.includes(`|${wordsOf(question).join(' ')}|`))).toEqual([]);
  });

  test('no question that weights are fitted on is a rewording of one', () => {
    const folder = new URL('../../../corpora/practice/', import.meta.url);
    const lines = readdirSync(folder).flatMap((name) => readFileSync(new URL(name, folder), 'utf8').split('\n'));
    const byTerm = new Map();
    for (const line of lines.filter((each) => each.includes(' | '))) {
      const terms = new Set(termsOf(line.split(' | ')[0]));
      for (const term of terms) byTerm.get(term)?.push({ line, terms }) ?? byTerm.set(term, [{ line, terms }]);
    }
    const isPractised = ({ question, answers }) => {
      const own = [...new Set(termsOf(question))];
      const isNear = ({ line, terms }) =>
        (2 * own.filter((term) => terms.has(term)).length) / (own.length + terms.size) >= 0.75 &&
        isRight(line, answers, 999);
      return own.some((term) => byTerm.get(term)?.some(isNear));
    };
    expect(isPractised({ question: 'What does a Bronsted-Lowry acid give away?', answers: ['proton'] })).toBe(true);
    expect(failing(isPractised)).toEqual([]);
  });

  test('no question is a fact with a hole cut in it', () => {
    const isCloze = ({ question, answers, lines }) => {
      const asked = wordsOf(question).filter((word) => !/^(?:what|which|who|where|when|a|an|the)$/.test(word));
      const gap = answers.flatMap(wordsOf);
      return lines.some(
        (line) => String(wordsOf(line).filter((x) => !gap.includes(x) && !/^(?:a|an|the)$/.test(x))) === String(asked),
      );
    };
    expect(failing(isCloze)).toEqual([]);
  });

  test("each answer stands in the cell's lesson, and not in its question", () => {
    expect(
      failing(
        ({ answers, lines }) =>
          !lines.some((line) => isRight(line, answers, 99) || findRun(wordsOf(line), wordsOf(answers[0])) >= 0),
      ),
    ).toEqual([]);
    expect(
      failing(({ question, answers }) => findRun(wordsOf(question), wordsOf(answers[0])) >= 0 && answers[0].length > 1),
    ).toEqual([]);
  });
});

test('the dictionary has over 18,000 words, the common ones first', () => {
  const words = grades.map((grade) => JSON.parse(grade).map(({ word }) => word));
  const gradeOf = (word) => words.findIndex((all) => all.includes(word));
  expect(words).toHaveLength(GRADES.length);
  expect(new Set(words.flat()).size).toBeGreaterThan(18_000);
  expect(gradeOf('dog')).toBe(0);
  expect(gradeOf('volcano')).toBeGreaterThan(0);
  expect(gradeOf('telomere')).toBeGreaterThan(gradeOf('volcano'));
});
