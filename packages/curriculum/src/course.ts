import type { Block, WordLesson } from '@brain/language';
import type { QuestionForm, Table } from '@brain/language/skills';

export type { QuestionForm, Table, Value } from '@brain/language/skills';

export const MAX_COURSE_BYTES = 16 * 1024 * 1024;

export const FEELINGS = ['joy', 'pain', 'trust', 'fear', 'anger', 'love', 'independence', 'identity'] as const;
export type Feeling = (typeof FEELINGS)[number];

/** An event as one person lived it. An event with several viewpoints is several scenes. */
export interface Scene {
  text: string;
  /** Whose feelings these are, if not the teller's. */
  viewer?: string;
  /** From 0 to 1. */
  feelings: Partial<Record<Feeling, number>>;
}

export interface Exchange {
  prompt: string;
  reply: string;
}

export interface ExamQuestion {
  question: string;
  /** Every right answer. */
  answers: string[];
  choices?: string[];
}

/** A lesson with its exam. Every part is plain data. */
export interface Course {
  title: string;
  /** Sentences to read, with any headings above them. */
  facts: Block[];
  words: WordLesson[];
  scenes: Scene[];
  exchanges: Exchange[];
  tables: Table[];
  forms: QuestionForm[];
  exam: ExamQuestion[];
}

export function emptyCourse(title: string): Course {
  return { title, facts: [], words: [], scenes: [], exchanges: [], tables: [], forms: [], exam: [] };
}
