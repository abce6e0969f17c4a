import { readFileSync } from 'node:fs';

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
