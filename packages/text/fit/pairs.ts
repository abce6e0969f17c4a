import { readFileSync } from 'node:fs';
import { seeded, shuffled } from './chance.ts';

export interface Pair {
  label: string;
  older: string;
  newer: string;
}

/** Reads lines of `label | older | newer`. */
export function readPairs(file: string | URL): Pair[] {
  return [...readFileSync(file, 'utf8').matchAll(/^(\w+) \| (.+) \| (.+)$/gm)].map(([, label, older, newer]) => ({
    label,
    older,
    newer,
  }));
}

/** Each frame of a file, filled in so many ways, so that a verdict does not hang on which name or number was used. */
export function fillFrames(file: URL, times: number): Pair[] {
  const text = readFileSync(file, 'utf8');
  const fillers = new Map([...text.matchAll(/^(\w+) = (.+)$/gm)].map(([, slot, list]) => [slot, list.split(', ')]));
  const random = seeded(1);
  return [...text.matchAll(/^(\w+) \| (.+?)(?: \| (.+))?$/gm)].flatMap(([, label, first, second = first]) =>
    Array.from({ length: times }, () => {
      const drawn = new Map([...fillers].map(([slot, list]) => [slot, shuffled(list, random)]));
      const filled = (frame: string, turn: number) =>
        frame.replace(
          /#(\w+)|\{(\w+)\}/g,
          (_, changed, kept) => drawn.get(changed ?? kept)?.[changed ? turn : 2] ?? '',
        );
      return { label, older: filled(first, 0), newer: filled(second, 1) };
    }),
  );
}
