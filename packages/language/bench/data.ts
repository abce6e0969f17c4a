import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Block, Document } from '../src/index.ts';

export interface Item {
  question: string;
  /** Empty if the text does not answer it. */
  answers?: string[];
  choices?: string[];
  gold?: number;
  /** The lesson that answers it. */
  lesson?: string;
}

const lines = (path: string | URL) => readFileSync(path, 'utf8').split('\n').filter(Boolean);

export const itemsIn = (path: string | URL): Item[] => lines(path).map((line) => JSON.parse(line));

/** The text.md of a folder. */
export function textIn(folder: string): Document {
  const blocks = lines(join(folder, 'text.md')).map((line): Block => {
    const heading = /^(#+) (.*)/.exec(line);
    const text = (heading?.[2] ?? line).replaceAll('**', '');
    return heading ? { type: 'heading', level: heading[1].length, text } : { type: 'paragraph', text };
  });
  return { source: folder, blocks };
}

export const textbooksIn = (data: string): { name: string; folder: string }[] =>
  readdirSync(join(data, 'textbooks')).map((name) => ({ name, folder: join(data, 'textbooks', name) }));

/** The bullets under one heading of each of the school's lesson files. */
export function sectionsIn(folder: string, title: string): { name: string; bullets: string[] }[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /\/.*\.md$/.test(name));
  return names.sort().map((name) => {
    const section = readFileSync(join(folder, name), 'utf8')
      .split(/^## /m)
      .find((text) => text.startsWith(title));
    return { name, bullets: section?.match(/(?<=^- ).*/gm) ?? [] };
  });
}

export const lessonsIn = (folder: string): Document[] =>
  sectionsIn(folder, 'Lesson').map(({ name, bullets }) => ({
    source: name,
    kind: 'school',
    blocks: bullets.map((text) => ({ type: 'paragraph', text })),
  }));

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

/** A test of whether a question shares 70% of its words with one of these, by Jaccard's measure. */
export function nearCopies(questions: string[]): (question: string) => boolean {
  const sets = questions.map((question) => new Set(tokens(question)));
  return (question) => {
    const words = [...new Set(tokens(question))];
    return sets.some((other) => {
      let shared = 0;
      for (const word of words) if (other.has(word)) shared++;
      return shared >= 0.7 * (words.length + other.size - shared);
    });
  };
}
