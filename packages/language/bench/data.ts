import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Block, Document } from '../src/index.ts';

export interface Item {
  question: string;
  choices?: string[];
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
