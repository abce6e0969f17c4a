import { capitalised, listOf } from '@brain/text';
import type { Found } from '../found.ts';
import { isStatement } from '../wording.ts';
import { Concepts, keyOf } from './concepts.ts';
import { ANY_WORD, Forms, MAX_CHARACTERS, type Reading } from './forms.ts';
import { type Arrays, Pathways } from './pathways.ts';
import type { QuestionForm, Table, TableLesson, Weight } from './types.ts';

/** Columns that another part of the brain fills, from the word in an `{any word}` slot. */
export type Faculty = (word: string) => Record<string, string> | null;

/**
 * `{kind}` is a value, `{kind*}` the values of all the concepts recalled, and `{kind+}` a chain. `{kind=}` is a value
 * that the question must write in its own letter case, as "Pm" is not "PM".
 */
const REPLY_SLOT = /\{([^}]*?)([*+=]?)\}/g;
const MAX_LISTED = 12;
const MAX_HOPS = 16;
const ROWS_A_SLICE = 100;

/** The questions that any table answers, unless its course has its own. */
export function plainForms({ columns: [key, ...features] }: Table): QuestionForm[] {
  return features.flatMap((column) => {
    if (key.length + column.length > MAX_CHARACTERS) return [];
    const [name, noun] = [keyOf(column), keyOf(key)];
    return [
      {
        phrasings: [
          `what/who is the ${name} of/for [${noun}] {${key}}`,
          `what/who is {${key}}'s ${name}`,
          `what ${name} is/has {${key}}`,
        ],
        reply: `The ${column} of {${key}} is {${column}}.`,
      },
      {
        phrasings: [`which ${noun} has the ${name} [of] {${column}}`, `which ${noun} has {${column}} as its ${name}`],
        reply: `The ${column} of {${key}*} is {${column}}.`,
      },
    ];
  });
}

/** The columns that a phrasing or a reply names in braces. */
export const columnsNamedIn = (text: string): string[] =>
  [...text.matchAll(REPLY_SLOT)].map(([, name]) => name.toLowerCase());

/** Tables, and the questions that can be asked of them, in synapses. */
export class Tables {
  readonly pathways: Pathways;
  private readonly concepts: Concepts;
  private readonly forms: Forms;

  constructor(prefix: string, saved?: Arrays) {
    this.pathways = new Pathways(prefix, saved);
    this.concepts = new Concepts(this.pathways);
    this.forms = new Forms(this.pathways);
  }

  *learn({ tables, forms }: TableLesson, source: string, weight: Weight): Generator<void> {
    for (const form of forms) {
      this.forms.learn(form);
      yield;
    }
    for (const table of tables) {
      for (const [i, row] of table.rows.entries()) {
        this.concepts.learn(table, row, source, weight);
        if (i % ROWS_A_SLICE === 0) yield;
      }
    }
  }

  answer(question: string, faculty?: Faculty): Found | null {
    if (question.length > MAX_CHARACTERS || isStatement(question)) return null;
    for (const reading of this.forms.read(question)) {
      const found = reading.given[0][0] === ANY_WORD ? this.derive(reading, faculty) : this.recall(reading, question);
      if (found) return found;
    }
    return null;
  }

  /** The first value of one column, in the row that has `key` in another. */
  lookUp(from: string, key: string, column: string): string | undefined {
    return this.concepts.recall([[from, key]]).flatMap((concept) => this.concepts.valuesOf(concept, column))[0];
  }

  private derive({ reply, given: [[, word]] }: Reading, faculty?: Faculty): Found | null {
    const values = faculty?.(word);
    const said = [...reply.matchAll(REPLY_SLOT)].map(([, column]) => values?.[column]);
    if (!values || said.length === 0 || said.includes(undefined)) return null;
    const sentence = reply.replace(REPLY_SLOT, (_, column) => values[column]);
    return { answer: said.at(-1) ?? null, sentence, source: 'school:spelling', subjects: [word], others: [] };
  }

  private recall({ reply, given }: Reading, question: string): Found | null {
    const { concepts } = this;
    const slots = [...reply.matchAll(REPLY_SLOT)].map(([, column, mark]) => ({ column, mark }));
    const asked = slots.filter(({ column }) => !given.some(([named]) => named === column));
    if (slots.length === 0) return null;
    if (asked.length === 0) return this.verify(reply, given, slots[slots.length - 1]);
    const { column, mark } = asked[0];
    const recalled = concepts.recall(given).filter((concept) => concepts.valuesOf(concept, column).length > 0);
    if (recalled.length === 0) return null;
    const [first] = recalled;
    const asWritten = (name: string) => concepts.valuesOf(first, name).some((value) => question.includes(value));
    if (slots.some((slot) => slot.mark === '=' && !asWritten(slot.column))) return null;
    let values = concepts.valuesOf(first, column);
    if (mark === '*') values = [...new Set(recalled.flatMap((concept) => concepts.valuesOf(concept, column)))];
    if (mark === '+') values = [...this.chain(given[0], column)];
    const shown = values.slice(0, MAX_LISTED);
    const answer = listOf(values.length > MAX_LISTED ? [...shown, `${values.length - MAX_LISTED} more`] : shown);
    const rivals = mark ? [] : recalled.slice(1, 4).filter((x) => concepts.sourceOf(x) === concepts.sourceOf(first));
    const sentence = this.say(reply, first, given, { [column]: answer });
    const others = [...new Set(rivals.map((rival) => this.say(reply, rival, given)))].filter((x) => x !== sentence);
    return { answer, sentence, source: concepts.sourceOf(first), subjects: given.map(([, key]) => key), others };
  }

  /** A question that names every column of its reply asks whether the last of them is so. */
  private verify(reply: string, given: Reading['given'], claim: { column: string; mark: string }): Found | null {
    const { concepts } = this;
    const claimed = given.find(([column]) => column === claim.column)?.[1] ?? '';
    const rest = given.filter(([column]) => column !== claim.column);
    const subject = concepts.recall(rest).find((concept) => concepts.valuesOf(concept, claim.column).length > 0);
    if (subject === undefined) return null;
    const [direct] = concepts.recall(given);
    const reached = claim.mark === '+' && [...this.chain(rest[0], claim.column)].find((x) => keyOf(x) === claimed);
    const holds = direct !== undefined || Boolean(reached);
    // A list or a chain may be incomplete, so only a column with one value can say no.
    if (!holds && (claim.mark !== '' || !concepts.knows(claim.column, claimed))) return null;
    const sentence = this.say(
      reply,
      direct ?? subject,
      holds ? given : rest,
      reached ? { [claim.column]: reached } : {},
    );
    const found = { source: concepts.sourceOf(direct ?? subject), subjects: rest.map(([, key]) => key), others: [] };
    return { ...found, answer: holds ? 'yes' : 'no', sentence: `${holds ? 'Yes' : 'No'}. ${sentence}` };
  }

  /** Feeds each value back in as the cue, so that A → B and B → C reach C from A. */
  private chain([from, key]: [string, string], column: string): Set<string> {
    const { concepts } = this;
    const reached = new Set<string>();
    let keys = [key];
    for (let hop = 0; hop < MAX_HOPS && keys.length > 0; hop++) {
      const recalled = keys.flatMap((cue) => concepts.recall([[from, cue]]));
      const values = recalled.flatMap((concept) => concepts.valuesOf(concept, column));
      keys = values.filter((value) => !reached.has(value) && reached.add(value)).map(keyOf);
    }
    return reached;
  }

  private say(reply: string, concept: number, given: Reading['given'], known: Record<string, string> = {}): string {
    const sentence = reply.replace(REPLY_SLOT, (_, column) => {
      if (Object.hasOwn(known, column)) return known[column];
      const values = this.concepts.valuesOf(concept, column);
      const named = values.filter((value) => given.some(([at, key]) => at === column && key === keyOf(value)));
      return listOf(named.length > 0 ? named : values);
    });
    return capitalised(
      sentence.replace(/\ba\/an (.)/gi, (all, letter) => `${all[0]}${/[aeiou]/i.test(letter) ? 'n' : ''} ${letter}`),
    ).replace(/\.\.$/, '.');
  }
}
