/** The text of each lesson, reader and skill, by its path under corpora/. */
export const files: Record<string, string>;
