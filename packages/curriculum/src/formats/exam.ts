import type { ExamQuestion } from '../course.ts';
import { CurriculumError } from '../errors.ts';

const FAT_ARROW = /=>|⇒/;
const THIN_ARROW = /→|(?<=\s)-{1,2}>(?=\s)/;
const ANSWER_LABEL = /(?:^|\s)(?:a|ans|(?:correct |right )?answers?):\s/i;
/** Of a question, a choice or an answer. */
const MAX_CHARACTERS = 10_000;
const LETTERS = 'abcdefgh';
/** "(a)" or "a)", and else "A.". One question keeps to one of them. */
const CHOICE_MARKS = [/(?<=^|\s)\(?([a-h])\)\s/gi, /(?<=^|\s)([a-h])\.\s/gi];
const LETTERED = /^\(?([a-h])(?:[).](?:\s+(.*))?)?$/;

const HEADERS = {
  question: /^(?:exam |quiz )?(?:questions?(?: text)?|q)$/,
  answer: /^(?:correct |right |exam )?(?:answers?(?: key)?|correct(?: choice| option)?|key)$/,
  choices: /^(?:choices|options)$/,
  choice: /^(?:(?:choice|option) ?(?:[a-h]|\d)|(?:answer )?[a-h])$/,
};

/** The parts of a line between its arrows. Beside "=>", a thin arrow is text, as in a chemical equation. */
export const splitAtArrow = (line: string): string[] =>
  line.split(FAT_ARROW.test(line) ? FAT_ARROW : THIN_ARROW).map((part) => part.trim());

export const pieces = (text: string, separator: string | RegExp): string[] =>
  text.split(separator).flatMap((piece) => piece.trim() || []);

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

const alternatives = (text: string) => pieces(text, '|');

/** The choice that an answer names by its text, its letter or both. */
function choiceNamed(answer: string, question: string, choices: string[]): string {
  const lower = answer.toLowerCase();
  const [, letter = '?', text] = LETTERED.exec(lower) ?? [];
  const lettered = choices[LETTERS.indexOf(letter)];
  const byLetter = text === undefined || text === lettered?.toLowerCase() ? lettered : undefined;
  const byText = choices.find((choice) => choice === answer) ?? choices.find((x) => x.toLowerCase() === lower);
  const which = `the answer ${quoted(answer)} to ${quoted(question)}`;
  if (byText && byLetter && byText !== byLetter)
    throw new CurriculumError(`${which} is one choice and the letter of another; write the letter as "(${letter})"`);
  const choice = byText || byLetter;
  if (!choice) throw new CurriculumError(`${which} is neither a choice nor its letter`);
  return choice;
}

function examQuestion(question: string, answers: string[], choices: string[], gold?: string): ExamQuestion {
  if (question === '') throw new CurriculumError(`the answer ${quoted(answers.join(' | '))} has no question`);
  if (answers.length === 0 && !gold) throw new CurriculumError(`the question ${quoted(question)} has no answer`);
  const long = [question, ...answers, ...choices].find(({ length }) => length > MAX_CHARACTERS);
  if (long) throw new CurriculumError(`${quoted(long)} in the exam is over ${MAX_CHARACTERS} characters`);
  if (choices.length === 0) return { question, answers };
  const chosen = gold ? [gold] : answers.map((answer) => choiceNamed(answer, question, choices));
  return { question, answers: chosen, choices: choices.filter(Boolean) };
}

/** A question's stem, and then its choices if two or more are lettered in order. */
function splitAtChoices(text: string): string[] {
  for (const style of CHOICE_MARKS) {
    let marks: RegExpExecArray[] = [];
    for (const mark of text.matchAll(style)) {
      const place = LETTERS.indexOf(mark[1].toLowerCase());
      if (place === marks.length) marks.push(mark);
      else if (place === 0) marks = [mark];
    }
    const choices = marks.map((mark, i) => text.slice(mark.index + mark[0].length, marks[i + 1]?.index).trim());
    if (choices.length > 1 && choices.every(Boolean))
      return [text.slice(0, marks[0].index).trim(), ...choices.map((choice) => choice.replace(/(?<=.)[,;]$/, ''))];
  }
  return [text.trim()];
}

const hasArrow = (text: string) => FAT_ARROW.test(text) || THIN_ARROW.test(text);
export const isAnswered = (text: string): boolean => hasArrow(text) || ANSWER_LABEL.test(text);

/** Whether a line is a choice or the answer of the question above it. */
export const continuesQuestion = (line: string): boolean =>
  /^\(?[a-h][).]\s/i.test(line) || [ANSWER_LABEL, FAT_ARROW, THIN_ARROW].some((start) => line.search(start) === 0);

/** Whether a line is unmistakably a question with its answer, even with no heading to say so. */
export function isAsked(line: string): boolean {
  const [question, answer] = splitAtArrow(line);
  return Boolean(answer) && splitAtChoices(question)[0].endsWith('?');
}

/** `Question? => answer | other answer`, or `Question? (a) one (b) two => b`. "Answer:" may stand for the arrow. */
export function questionOfLine(line: string): ExamQuestion {
  const text = line.replace(/^(?:q|question) ?\d*[:.]\s+/i, '');
  const parts = ANSWER_LABEL.test(text) && !FAT_ARROW.test(text) ? text.split(ANSWER_LABEL) : splitAtArrow(text);
  if (parts.length !== 2) {
    throw new CurriculumError(`expected "question => answer" in the exam, one to a line, got ${quoted(line)}`);
  }
  const [stem, ...choices] = splitAtChoices(parts[0]);
  return examQuestion(stem, alternatives(parts[1]), choices);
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

/** `{question, answer}`, or `{question, choices, gold}` with `gold` counted from 0. */
function questionOfJson(item: unknown): ExamQuestion {
  const field = (name: RegExp) => Object.entries(item ?? {}).find(([key]) => name.test(headerName(key)))?.[1];
  const [question, choices = [], gold] = [HEADERS.question, HEADERS.choices, /^gold$/].map(field);
  if (typeof question !== 'string' || !Array.isArray(choices))
    throw new CurriculumError('expected {"question": "…", "answer": "…"}');
  const answers = [field(HEADERS.answer)].flat().flatMap((answer) => {
    if (typeof answer === 'boolean') return choices.length > 0 ? String(answer) : [answer ? 'yes' : 'no', `${answer}`];
    return typeof answer === 'string' || typeof answer === 'number' ? String(answer).trim() || [] : [];
  });
  const texts = choices.map(String);
  return examQuestion(question.trim(), answers, texts, texts[Number.parseInt(String(gold), 10)]);
}

/** A JSON list of questions, or one question to a line. */
export function questionsOfJson(text: string): ExamQuestion[] {
  const at = <Result>(place: string, read: () => Result) => {
    try {
      return read();
    } catch (cause) {
      throw new CurriculumError(`${place}: ${(cause as Error).message}`, { cause });
    }
  };
  if (text.trimStart().startsWith('[')) {
    const items: unknown[] = at('the list', () => JSON.parse(text));
    return items.map((item, i) => at(`question ${i + 1}`, () => questionOfJson(item)));
  }
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, i) => (line.trim() === '' ? [] : at(`line ${i + 1}`, () => questionOfJson(JSON.parse(line)))));
}
