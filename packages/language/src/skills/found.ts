/** What a skill makes of a question. The answer is null if the question is of its kind but has no result. */
export interface Found {
  answer: string | null;
  sentence: string | null;
  source: string;
  /** The things that the question named. */
  subjects: string[];
  /** Other replies that are as good, such as a word's other senses. */
  others: string[];
}
