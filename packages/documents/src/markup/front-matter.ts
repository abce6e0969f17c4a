import { isMap, isScalar, isSeq, parseDocument } from 'yaml';
import type { Block } from '../blocks.ts';
import { lineCounter, tidy } from '../lines.ts';
import { withoutWikiLinks } from './wiki-links.ts';

/** YAML as "key: value" paragraphs, with the title as a heading. Nested keys are joined, and lists take commas. */
export function readFrontMatter(yaml: string, firstLine: number): Block[] {
  const lineAt = lineCounter(yaml);
  const fact = (label: string, value: string, index: number): Block[] => {
    const [text, line] = [tidy(withoutWikiLinks(value)), firstLine + lineAt(index) - 1];
    if (text === '') return [];
    return [
      /^title$/i.test(label)
        ? { type: 'heading', level: 1, text, line }
        : { type: 'paragraph', text: `${label}: ${text}`, line },
    ];
  };
  // YAML takes an unquoted wiki link for a list in a list, which comes to the same words.
  const leavesOf = (node: unknown): unknown[] => (isSeq(node) ? node.items.flatMap(leavesOf) : [node]);
  const factsOf = (node: unknown, label: string, index: number): Block[] => {
    const leaves = leavesOf(node);
    const values = leaves.filter(isScalar).map(({ value }) => value);
    const pairs = leaves.filter(isMap).flatMap(({ items }) => items);
    return fact(label, values.join(', '), index).concat(
      pairs.flatMap(({ key, value }) =>
        isScalar(key) ? factsOf(value, `${label} ${key.value}`.trim(), key.range?.[0] ?? index) : [],
      ),
    );
  };
  // The failsafe schema leaves every value as it was written, so 1.10 does not become 1.1.
  const { contents, errors } = parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false });
  if (errors.length === 0) return factsOf(contents, '', 0);
  // People write "title: Dune: Part Two", which YAML forbids.
  return [...yaml.matchAll(/^(?:([^:\n]+): )?(.+)$/gm)].flatMap(({ 1: label, 2: value, index }): Block[] =>
    label
      ? fact(label.trim(), value, index)
      : [{ type: 'paragraph', text: tidy(value), line: firstLine + lineAt(index) - 1 }],
  );
}
