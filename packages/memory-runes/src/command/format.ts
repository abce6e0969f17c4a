/** What the command prints for a person. */

import { BIN_WIDTH, type DryRun, type Replay } from '../confidence/dry-run.ts';
import { FLOOR } from '../confidence/rules.ts';
import type { Briefing, Conflict, HistoryEntry, Inscribed, Recalled, Rune, Some } from '../model.ts';

const BAR_WIDTH = 16;

/** One line, with nothing in it that a terminal would obey. */
export const printable = (text: string): string =>
  text.replace(/[\n\r\t]+/g, ' ').replace(/[\p{Cc}\p{Bidi_Control}]/gu, '\uFFFD');

/** A rune that is not of the `scope` asked is a personal one. */
export function runeLine(rune: Rune & { weak?: boolean }, scope = rune.scope): string {
  const marks = [
    rune.scope !== scope && 'personal',
    rune.status !== 'live' && rune.status,
    rune.contradicted && 'contradicted',
    rune.frozen && 'frozen',
    rune.weak && 'weak',
  ];
  const flags = marks.flatMap((mark) => (mark ? `[${mark}] ` : [])).join('');
  return `${rune.id}  ${rune.confidence.toFixed(2)}  ${rune.type}  ${flags}${rune.text}`;
}

export const replacedLines = ({ replaced }: Rune): string[] =>
  replaced.map(({ id, text }) => `  replaced ${id}  ${text}`);

export const inscribedLines = (rune: Inscribed): string[] => [
  runeLine(rune),
  ...(rune.merged ? ['  already inscribed'] : []),
  ...rune.conflicts.map(
    ({ id, text, severity }) => `  ${severity === 'high' ? 'contradicts' : 'overlaps'} ${id}  ${text}`,
  ),
];

export function scoreLine({ score, explanation }: Recalled): string {
  const { relevance, confidence, staleness, decay, lift, outranks, matched } = explanation;
  const [total, a, b, c, d, e] = [score, relevance, confidence, staleness, decay, lift].map((value) =>
    value.toFixed(3),
  );
  const raised = outranks ? ` + ${e} to outrank ${outranks}` : '';
  return `  ${total} = (relevance ${a} + confidence ${b}) × staleness ${c} × decay ${d}${raised}; matched: ${matched.join(' ') || 'none'}`;
}

export function detailLines(rune: Rune, history: HistoryEntry[]): string[] {
  const fields = {
    scope: rune.scope,
    symbol: rune.symbol,
    tags: rune.tags.join(', '),
    source: rune.source,
    thread: rune.thread,
  };
  return [
    runeLine(rune),
    ...replacedLines(rune),
    ...Object.entries(fields).flatMap(([name, value]) => (value ? `  ${name}: ${value}` : [])),
    ...history.map(({ at, cause, confidence, detail }) =>
      `  ${new Date(at).toISOString()}  ${confidence.toFixed(4)}  ${cause}  ${detail ?? ''}`.trimEnd(),
    ),
  ];
}

export const conflictLines = ({ id, text, by, byText, severity, source, reason }: Conflict): string[] => [
  `${id}  ${text}`,
  `  ${[severity, reason, source && `from ${source}`].filter(Boolean).join(', ')}${by ? `: ${by}  ${byText}` : ''}`,
];

export function briefingLines({ since, added, changed, conflicts, trusted, personal }: Briefing): string[] {
  const part = <Item>(title: string, { total, items }: Some<Item>, linesOf: (item: Item) => string[]) =>
    total === 0 ? [] : [`${title} (${items.length} of ${total})`, ...items.flatMap(linesOf).map((line) => `  ${line}`)];
  const lines = (rune: Rune) => [runeLine(rune), ...replacedLines(rune).slice(0, 1)];
  return [
    ...part(`New since ${new Date(since).toLocaleDateString('en-CA')}`, added, lines),
    ...part('Changed', changed, lines),
    ...part('Open conflicts', conflicts, conflictLines),
    ...part('Most trusted', trusted, lines),
    ...part('Personal', personal, lines),
  ];
}

export function dryRunLines({ weeks, before, after, flat }: DryRun): string[] {
  const columns = [before, after, flat].map(({ histogram }) => histogram);
  const tallest = Math.max(1, ...columns.flat());
  const row = (head: string, cells: string[]) =>
    (head.padEnd(7) + cells.map((cell) => cell.padEnd(BAR_WIDTH + 12)).join('')).trimEnd();
  const bar = (count: number) => `${'█'.repeat(Math.ceil((count / tallest) * BAR_WIDTH))} ${count}`.trim();
  const verdicts = ({ rule, checks }: Replay) => [
    '',
    `${rule}:`,
    ...checks.map(
      ({ name, passed, detail }) => `  ${passed === null ? 'n/a ' : passed ? 'pass' : 'FAIL'}  ${name} (${detail})`,
    ),
  ];
  return [
    `Replayed ${weeks} week${weeks === 1 ? '' : 's'} of the log. Nothing was written.`,
    '',
    row('from', ['before', `after: ${after.rule}`, 'after: flat']),
    ...before.histogram.map((_, bin) =>
      row(
        (FLOOR + bin * BIN_WIDTH).toFixed(2),
        columns.map((counts) => bar(counts[bin])),
      ),
    ),
    ...verdicts(after),
    ...verdicts(flat),
  ];
}
