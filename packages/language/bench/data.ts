import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Block, Document } from '../src/index.ts';

export interface Item {
  question: string;
  /** Empty if the text does not answer it. */
  answers?: string[];
  choices?: string[];
  gold?: number;
  /** Every third question is never used in fitting. */
  held: boolean;
}

export interface Paper {
  name: string;
  documents: Document[];
  items: Item[];
}

const lines = (path: string) => readFileSync(path, 'utf8').split('\n').filter(Boolean);
const hold = (item: Omit<Item, 'held'>, index: number): Item => ({ ...item, held: index % 3 === 2 });

/** A folder with text.md and questions.jsonl. */
export function paperIn(folder: string): Paper {
  const blocks = lines(join(folder, 'text.md')).map((line): Block => {
    const heading = /^(#+) (.*)/.exec(line);
    const text = (heading?.[2] ?? line).replaceAll('**', '');
    return heading ? { type: 'heading', level: heading[1].length, text } : { type: 'paragraph', text };
  });
  const items = lines(join(folder, 'questions.jsonl')).map((line, index) => hold(JSON.parse(line), index));
  return { name: folder.split('/').at(-1) ?? folder, documents: [{ source: folder, blocks }], items };
}

export const textbooksIn = (data: string): Paper[] =>
  readdirSync(join(data, 'textbooks')).map((name) => paperIn(join(data, 'textbooks', name)));

/** The school's lessons as one paper. If `skip` is given, one lesson in that many is asked about but not read. */
export function lessonsIn(folder: string, skip = 0): Paper {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\/.*\.md$/.test(name));
  const documents: Document[] = [];
  const items: Omit<Item, 'held'>[] = [];
  files.sort().forEach((name, index) => {
    const sections = readFileSync(join(folder, name), 'utf8').split(/^## /m);
    const bullets = (title: string) => sections.find((text) => text.startsWith(title))?.match(/(?<=^- ).*/gm) ?? [];
    const blocks = bullets('Lesson').map((text): Block => ({ type: 'paragraph', text }));
    if (index % skip !== 0) documents.push({ source: name, blocks });
    for (const [question, answers] of bullets('Exam').map((line) => line.split(' => '))) {
      items.push({ question, answers: answers.split(' | ') });
    }
  });
  return { name: 'lessons', documents, items: items.map(hold) };
}

const tokens = (text: string | null) =>
  (text?.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !['a', 'an', 'the'].includes(word));

export const holds = (text: string | null, answers: string[]): boolean =>
  answers.some((answer) => ` ${tokens(text).join(' ')} `.includes(` ${tokens(answer).join(' ')} `));

/** SQuAD's measure: the harmonic mean of precision and recall over words, against the nearest right answer. */
export function f1(text: string | null, answers: string[]): number {
  const said = tokens(text);
  const against = (answer: string) => {
    const wanted = tokens(answer);
    const total = said.length + wanted.length;
    const shared = said.filter((word) => wanted.includes(word) && wanted.splice(wanted.indexOf(word), 1));
    return (2 * shared.length) / (total || 1);
  };
  return Math.max(0, ...answers.map(against));
}
