import type { Block } from '@brain/language';
import { capitalised } from '@brain/text';
import type { Entry } from '../generated/dictionary.mjs';
import { type Course, emptyCourse, type Table, type Value } from './course.ts';

/** A word costs the cortex a kilobyte, so after grade 3 its letters go in a table instead. */
const LAST_PHONICS_GRADE = 4;

const paragraph = (text: string): Block => ({ type: 'paragraph', text });
const one = (value: Value | undefined): Value[] => (value ? [value] : []);

export async function countries(): Promise<Course> {
  return { ...emptyCourse('Countries'), tables: [(await import('../generated/tables.mjs')).countries] };
}

export async function elements(): Promise<Course> {
  return { ...emptyCourse('Elements'), tables: [(await import('../generated/tables.mjs')).elements] };
}

function tablesOf(entries: Entry[]): Table[] {
  const table = (columns: string[], cues: number, rowsOf: (entry: Entry, name: Value[]) => Value[][][]): Table => ({
    columns,
    cues,
    rows: entries.flatMap((entry) =>
      rowsOf(entry, [[entry.word, ...(entry.forms ?? [])]]).filter((row) => row.slice(1).some(({ length }) => length)),
    ),
  });
  return [
    ...(['word', 'person', 'thing', 'noun', 'action'] as const).map((column) =>
      table([column, 'definition'], 1, ({ senses = [] }, name) =>
        senses.flatMap(({ gloss, role }) => (column === 'word' || role === column ? [[name, [gloss]]] : [])),
      ),
    ),
    table(['word', 'opposite', 'synonym', 'plural', 'sounds', 'syllables'], 1, (entry) => [
      [
        [entry.word],
        one(entry.opposite),
        entry.synonyms ?? [],
        one(entry.plural),
        one(entry.sounds),
        one(entry.syllables),
      ],
    ]),
    table(['word', 'category'], 2, ({ categories }, name) => [[name, categories ?? []]]),
    table(['word', 'domain'], 1, ({ domain }, name) => [[name, one(domain)]]),
    table(['word', 'rhyme'], 1, ({ rhymes, word }) => [[[word], rhymes ?? []]]),
  ];
}

/** The words of one grade: what they mean and how they sound, are spelled and are related. */
export async function dictionary(gradeIndex: number): Promise<Course> {
  const entries: Entry[] = JSON.parse((await import('../generated/dictionary.mjs')).grades[gradeIndex]);
  const facts = entries.flatMap(({ word, senses = [] }) =>
    senses.flatMap(({ gloss, repeated }) => (repeated ? [] : paragraph(`${capitalised(word)} means ${gloss}.`))),
  );
  const single = entries.filter(({ word }) => /^[a-z]+$/i.test(word));
  const course = { ...emptyCourse('Dictionary'), facts, tables: tablesOf(entries) };
  if (gradeIndex <= LAST_PHONICS_GRADE) {
    return { ...course, words: single.map(({ word, sounds }) => ({ word, sounds: sounds?.split(' ') })) };
  }
  const rows = single.map(({ word }) => [[word], [[...word.toLowerCase()].join(' ')]]);
  return { ...course, tables: [...course.tables, { columns: ['word', 'letters'], cues: 1, rows }] };
}
