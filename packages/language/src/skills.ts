/** What a school needs to teach a `Language` its sums and tables. */
export type { Operation } from './skills/numbers/number-sense.ts';
export { SKILLS, type Skill, type Skills } from './skills/skills.ts';
export { expand, MAX_CHARACTERS } from './skills/tables/forms.ts';
export { columnsNamedIn } from './skills/tables/tables.ts';
export type { QuestionForm, Table, Value, Weight } from './skills/tables/types.ts';
export { findRun, isArticle } from './skills/wording.ts';
