/** How firmly a memory is taught: its presentations, and the multiple of the learning rate. */
export const WEIGHTS = {
  self: { dose: 50, gain: 5 },
  personal: { dose: 20, gain: 3 },
  opinion: { dose: 15, gain: 3 },
  skill: { dose: 12, gain: 2 },
  school: { dose: 8, gain: 1 },
  background: { dose: 4, gain: 0.5 },
} as const;
export type Weight = keyof typeof WEIGHTS;

/** A value of a feature. With several names, the first is the one that is said, and all are recognised. */
export type Value = string | string[];

/** A row is a concept, and a column a feature. Columns of the same name are the same feature in every table. */
export interface Table {
  columns: string[];
  /** For each column, the row's values: none, one or a list. */
  rows: Value[][][];
  /** How many columns, from the left, can be named in a question. By default all can. */
  cues?: number;
}

/** Ways to ask one thing of the tables, and how to reply. Both name columns in braces. */
export interface QuestionForm {
  phrasings: string[];
  reply: string;
}

export interface TableLesson {
  tables: Table[];
  forms: QuestionForm[];
}
