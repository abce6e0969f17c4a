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

function recalling(texts) {
  const runes = storeOf(texts.map((text) => [text]));
  return (query, limit) => runes.recall(query, { limit, log: false });
}

/** The share of the queries whose note is in the first `limit`, in stores of `size` notes. `notes` are [text, query?]. */
export function shareFound(notes, size, limit, index = recalling) {
  const found = [];
  for (let start = 0; start < notes.length; start += size) {
    const own = notes.slice(start, start + size);
    const search = index(own.map(([text]) => text));
    for (const [text, query] of own) if (query) found.push(search(query, limit).some((rune) => rune.text === text));
  }
  return found.filter(Boolean).length / found.length;
}

/** By label, the share of pairs whose older note is flagged and ranked below the newer, in a store of other notes. */
export function shareFlagged(pairs, notes) {
  const runes = storeOf(notes);
  const flagged = { replaces: [], adds: [] };
  for (const [label, older, newer] of pairs) {
    const ids = [older, newer].map((text) => runes.inscribe({ text }).id);
    flagged[label].push(runes.get(ids[0]).contradicted && runes.recall(older)[0].id === ids[1]);
    for (const id of new Set(ids)) runes.delete(id);
  }
  const share = (all) => all.filter(Boolean).length / all.length;
  return { replaces: share(flagged.replaces), adds: share(flagged.adds) };
}
