import { findRun, isArticle } from '@brain/language/skills';
import { inFigures, wordsOf } from '@brain/text';
import type { ExamQuestion } from './course.ts';

export const PASS_MARK = 0.75;
/** An answer may run this many words past the right one. Reciting the whole sentence earns nothing. */
const SPARE_WORDS = 4;

const DENIALS = new Set(['not', 'no', 'never', 'non', 't']);

function markedWords(text: string): string[] {
  const words = wordsOf(inFigures(text));
  if (words.length === 0) return text.trim() ? [text.trim()] : [];
  return words.every(isArticle) ? words : words.filter((word) => !isArticle(word));
}

/** Whether `said` is one of the right answers. Words are compared whole, and "six" is "6". */
export function isRight(said: string | null, answers: readonly string[], spare = SPARE_WORDS): boolean {
  const words = markedWords(said ?? '');
  return answers.map(markedWords).some((wanted) => {
    const at = findRun(words, wanted);
    return at >= 0 && words.length <= wanted.length + spare && !DENIALS.has(words[at - 1]);
  });
}

export interface MarkedAnswer {
  question: string;
  /** Null if the brain did not know. */
  said: string | null;
  expected: string[];
  right: boolean;
}

export interface Mark {
  correct: number;
  total: number;
  passed: boolean;
}

export function markAnswer(
  { question, answers, choices }: ExamQuestion,
  { answer, choice }: { answer: string | null; choice?: number },
): MarkedAnswer {
  const said = choices ? (choices[choice ?? -1] ?? null) : answer;
  const right = choices ? said !== null && answers.includes(said) : isRight(said, answers);
  return { question, said, expected: answers, right };
}

export function markOf(answers: readonly MarkedAnswer[]): Mark {
  const correct = answers.filter(({ right }) => right).length;
  return { correct, total: answers.length, passed: answers.length > 0 && correct >= PASS_MARK * answers.length };
}
