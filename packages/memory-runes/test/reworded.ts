import { readFileSync } from 'node:fs';
import { openRunes } from '../src/index.ts';

export const linesOf = (file) =>
  readFileSync(file, 'utf8')
    .match(/^[^#\s].*/gm)
    .map((line) => line.split(' | '));

export function storeOf(notes) {
  const runes = openRunes({ path: ':memory:' });
  runes.importNotes(notes.map(([text]) => ({ text })));
  return runes;
}

/** The share of the queries whose note is in the first `limit`, in stores of `size` notes. `notes` are [text, query?]. */
export function shareFound(notes, size, limit, search = (runes, query) => runes.recall(query, { limit, log: false })) {
  const found = [];
  for (let start = 0; start < notes.length; start += size) {
    const own = notes.slice(start, start + size);
    const runes = storeOf(own);
    for (const [text, query] of own) if (query) found.push(search(runes, query).some((rune) => rune.text === text));
    runes.close();
  }
  return found.filter(Boolean).length / found.length;
}
