import type { ExamQuestion } from '../course.ts';
import { CurriculumError } from '../errors.ts';

export const ARROW = /\s*(?:=>|⇒|→|(?<=\s)-{1,2}>(?=\s))\s*/;
const LETTERS = 'abcdefgh';
const CHOICE_MARK = /(?:^|\s)\(?([a-h])\)\s+/gi;

const HEADERS = {
  question: /^(?:exam |quiz )?(?:questions?|q)$/,
  answer: /^(?:correct |right |exam )?(?:answers?(?: key)?|correct|key)$/,
  choices: /^(?:choices|options)$/,
  choice: /^(?:(?:choice|option) ?(?:[a-h]|\d)|[a-h])$/,
};

export const headerName = (header: string): string =>
  header
    .toLowerCase()
    .replace(/[\s_*:]+/g, ' ')
    .trim();
export const isExamColumn = (header: string): boolean =>
  Object.values(HEADERS).some((name) => name.test(headerName(header)));
export const hasQuestions = (header: string[]): boolean =>
  header.some((name) => HEADERS.question.test(headerName(name)));

export const quoted = (text: string): string => JSON.stringify(text.length > 70 ? `${text.slice(0, 70)}…` : text);

const alternatives = (text: string) => text.split('|').flatMap((part) => part.trim() || []);

/** With choices, an answer is a choice's text or its letter. */
function examQuestion(question: string, answers: string[], choices: string[]): ExamQuestion {
  if (question === '') throw new CurriculumError(`the answer ${quoted(answers.join(' | '))} has no question`);
  if (answers.length === 0) throw new CurriculumError(`the question ${quoted(question)} has no answer`);
  if (choices.length === 0) return { question, answers };
  const chosen = answers.map((answer) => {
    const lower = answer.toLowerCase();
    const letter = /^\(?([a-h])[).]?$/.exec(lower)?.[1];
    const choice = choices.find((text) => text.toLowerCase() === lower) ?? choices[LETTERS.indexOf(letter ?? '?')];
    if (choice) return choice;
    throw new CurriculumError(`the answer ${quoted(answer)} to ${quoted(question)} is neither a choice nor its letter`);
  });
  return { question, answers: chosen, choices: choices.filter(Boolean) };
}

/** `Question? => answer | other answer`, or `Question? (a) one (b) two => b`. */
export function questionOfLine(line: string): ExamQuestion {
  const text = line.replace(/^(?:q|question)\s*\d*[:.]\s+/i, '');
  const parts = ARROW.test(text) ? text.split(ARROW) : text.split(/\s+(?:a|answer):\s+/i);
  if (parts.length !== 2) {
    throw new CurriculumError(`expected "question => answer" in the exam, one to a line, got ${quoted(line)}`);
  }
  const [stem, ...marked] = parts[0].split(CHOICE_MARK);
  const letters = marked.filter((_, i) => i % 2 === 0).join('');
  const lettered = letters.length > 1 && LETTERS.startsWith(letters.toLowerCase());
  const choices = lettered ? marked.filter((_, i) => i % 2 === 1).map((choice) => choice.trim()) : [];
  return examQuestion((lettered ? stem : parts[0]).trim(), alternatives(parts[1]), choices);
}

/** Null for a row whose exam columns are empty. */
export function questionOfRow(header: string[], cells: string[]): ExamQuestion | null {
  const under = (name: RegExp) => header.flatMap((text, i) => (name.test(headerName(text)) ? (cells[i] ?? '') : []));
  const [[question = ''], answers, lettered] = [under(HEADERS.question), under(HEADERS.answer), under(HEADERS.choice)];
  // Beside a column "Q", a lone column "A" holds the answers.
  if (answers.length === 0 && lettered.length === 1) answers.push(...lettered.splice(0));
  if (question === '' && answers.join('') === '') return null;
  const choices = lettered.some(Boolean) ? lettered : under(HEADERS.choices).flatMap(alternatives);
  return examQuestion(question, answers.flatMap(alternatives), choices);
}

/** JSON lines of `{question, answer | answers}`, or of `{question, choices, gold}` with `gold` counted from 0. */
export function questionsOfJsonLines(text: string): ExamQuestion[] {
  return text.split('\n').flatMap((line, i) => {
    if (line.trim() === '') return [];
    try {
      const { question, answer, answers = answer, choices = [], gold } = JSON.parse(line);
      if (typeof question !== 'string' || !Array.isArray(choices)) throw new SyntaxError();
      const right: unknown[] = [gold === undefined ? answers : choices[gold]].flat();
      const given = right.flatMap((x) =>
        typeof x === 'string' || typeof x === 'number' ? String(x).trim() || [] : [],
      );
      return examQuestion(question.trim(), given, choices.map(String));
    } catch (error) {
      const cause = error instanceof CurriculumError ? error.message : 'expected {"question": "…", "answer": "…"}';
      throw new CurriculumError(`line ${i + 1}: ${cause}`);
    }
  });
}
