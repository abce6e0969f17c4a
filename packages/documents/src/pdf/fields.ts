import { tidy } from '../lines.ts';
import type { Engine } from './engine.ts';
import { CELL_GAP, type Run } from './lines.ts';

const [FREE_TEXT, POPUP, WIDGET] = [3, 16, 20];
const [BUTTON, CHECK_BOX, RADIO_BUTTON] = [1, 2, 3];
const [HIDDEN, PASSWORD] = [1 << 1, 1 << 13];
/** Each field is compared with each word of its page. */
const MOST_COMPARISONS = 5_000_000;

/** A form's field, a typed note or a comment. These lie over the page, and are no part of its text. */
export interface Field {
  name: string;
  value: string;
  kind: 'text' | 'tick' | 'comment';
  box: { left: number; top: number; right: number; bottom: number };
}

function fieldOf(engine: Engine, annotation: number): Omit<Field, 'box'> | undefined {
  const { c, form, library } = engine;
  const subtype = c.FPDFAnnot_GetSubtype(annotation);
  if (subtype === POPUP || c.FPDFAnnot_GetFlags(annotation) & HIDDEN) return undefined;
  const entry = (key: string) =>
    engine.text((...buffer) => library.FPDFAnnot_GetStringValue(annotation, key, ...buffer));
  if (subtype !== WIDGET) {
    if (c.FPDFAnnot_GetLink(annotation)) return undefined;
    const value = entry('Contents');
    return subtype === FREE_TEXT ? { name: '', value, kind: 'text' } : { name: 'Comment', value, kind: 'comment' };
  }
  const type = c.FPDFAnnot_GetFormFieldType(form, annotation);
  const textOf = (get: (...values: number[]) => number) => engine.text((...buffer) => get(form, annotation, ...buffer));
  const name = textOf(c.FPDFAnnot_GetFormFieldAlternateName) || textOf(c.FPDFAnnot_GetFormFieldName);
  if (type === CHECK_BOX || type === RADIO_BUTTON) {
    return { name, value: /^(Off)?$/.test(entry('AS') || entry('V')) ? 'no' : 'yes', kind: 'tick' };
  }
  if (type === BUTTON || c.FPDFAnnot_GetFormFieldFlags(form, annotation) & PASSWORD) return undefined;
  // A list's value may be a code, where its label is what the form shows.
  const options = Array.from({ length: Math.max(0, c.FPDFAnnot_GetOptionCount(form, annotation)) }, (_, i) => i)
    .filter((i) => c.FPDFAnnot_IsOptionSelected(form, annotation, i))
    .map((i) => engine.text((...buffer) => c.FPDFAnnot_GetOptionLabel(form, annotation, i, ...buffer)));
  return { name, value: options.join(', ') || textOf(c.FPDFAnnot_GetFormFieldValue), kind: 'text' };
}

export function fieldsOf(engine: Engine, page: number): Field[] {
  const { c, out } = engine;
  return Array.from({ length: c.FPDFPage_GetAnnotCount(page) }).flatMap((_, i) => {
    const annotation = c.FPDFPage_GetAnnot(page, i);
    const field = annotation ? fieldOf(engine, annotation) : undefined;
    c.FPDFAnnot_GetRect(annotation, out);
    const [left, top, right, bottom] = engine.floats(4);
    c.FPDFPage_CloseAnnot(annotation);
    const box = { left, right, top: Math.max(top, bottom), bottom: Math.min(top, bottom) };
    return field ? { ...field, value: tidy(field.value), box } : [];
  });
}

const withColon = (run: Run) => Object.assign(run, { text: run.text.replace(/(?<![:?,.$€£(])$/, ':') });

/** Puts a value among the words of its line, after its label. It returns false if no label stands beside it. */
function insert(runs: Run[], { value, kind, box }: Field): boolean {
  const level = runs.filter(
    ({ y, size, degrees }) => degrees === 0 && y > box.bottom - 0.5 * size && y < box.top - 0.2 * size,
  );
  level.sort((a, b) => a.left - b.left);
  let label = level.findLast(({ right }) => right < box.left + 5);
  const after = level.filter(({ left }) => left > box.right - 5);
  const endOf = (words: Run[]) => words.find((run, i) => !(words[i + 1]?.left - run.right < CELL_GAP * run.size));
  const isLabelledAfter = kind === 'tick' && after[0]?.left - box.right < 2 * after[0]?.size;
  if (isLabelledAfter) label = endOf(after);
  if (!label || kind === 'comment') return false;
  // A blank within a sentence takes no colon.
  const inSentence = !isLabelledAfter && /^[\p{Ll},.;]/u.test(after[0]?.text ?? '');
  if (!inSentence) withColon(label);
  if (value === '') return true;
  const left = isLabelledAfter ? label.right : box.left;
  const right = inSentence
    ? after[0].left
    : Math.max(left, Math.min(box.right - 2 * label.size, left + (value.length * label.size) / 2));
  runs.splice(runs.indexOf(label) + 1, 0, { ...label, text: value, left, right, spaced: true });
  return true;
}

/** Adds the fields' values to a page's words, and returns the rest as "Name: value". */
export function placeFields(runs: Run[], fields: Field[]): string[] {
  const isFew = fields.length * (runs.length + fields.length) < MOST_COMPARISONS;
  return fields
    .filter((field) => !(isFew && insert(runs, field)) && field.value)
    .map(({ name, value }) => (name ? `${tidy(name).replace(/:$/, '')}: ${value}` : value));
}
