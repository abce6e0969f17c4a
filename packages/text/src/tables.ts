import * as english from '../generated/english.cjs';

/** The fields after `key` in a table of sorted lines. Bisecting the string itself spares a cold start building a map. */
export function lookUp(table: string, key: string): string[] | undefined {
  let [low, high] = [0, table.length];
  while (low < high) {
    const start = table.lastIndexOf('\n', ((low + high) >>> 1) - 1) + 1;
    const end = table.indexOf('\n', start);
    const tab = table.indexOf('\t', start);
    const found = table.slice(start, tab < 0 || tab > end ? end : tab);
    if (found === key) return table.slice(start, end).split('\t').slice(1);
    if (found < key) low = end + 1;
    else high = start;
  }
  return undefined;
}

/** The Penn Treebank tags that a lower-case word can take, the commonest first. */
export const tagsOf = (word: string): string[] | undefined => lookUp(english.tags(), word)?.[0].split('|');
