import type { Block } from '../blocks.ts';
import { BULLET, endsSentence, numberOf, tidy, unwrap } from '../lines.ts';

const HASH_HEADING = /^(#{1,6})\s+(\S.*)$/;
const RULE = /^\s*(?:={3,}|-{3,}|~{3,}|_{3,})\s*$/;
const FENCE = /^\s*```/;

/** Where the lines that go on from `start` with tabs in them end, and whether they have a table's even columns. */
function tabbedFrom(lines: string[], start: number): { end: number; isTable: boolean } {
  const widths: number[] = [];
  let end = start;
  while (lines[end]?.includes('\t')) {
    let row = lines[end++];
    // A spreadsheet quotes a cell that has line breaks.
    const closes = /(^|\t)"[^"]*$/.test(row) && lines.slice(end, end + 30).findIndex((line) => /"(\t|$)/.test(line));
    if (closes !== false) for (const stop = end + closes; end <= stop; ) row += lines[end++];
    if (row.trim()) widths.push(row.split('\t').length);
  }
  const isEven = widths.filter((width) => width === widths[widths.length >> 1]).length > 0.7 * widths.length;
  const cut = lines.slice(start, end).filter((line) => /\S *\t+ *\S/.test(line.replace(BULLET, '')));
  return { end, isTable: isEven && cut.length > Math.max(1, widths.length / 2) };
}

/** Plain text, with the conventions that people type: underlined or # headings, bullets, code fences and tabbed tables. */
export async function readText(text: string): Promise<Block[]> {
  const lines = text.split('\n');
  const lastFence = lines.findLastIndex((line) => FENCE.test(line));
  const blocks: Block[] = [];
  let run: string[] = [];
  let marker = '';
  let [i, tabsEnd] = [0, 0];

  const flush = () => {
    for (const { text, at } of unwrap(run, marker !== '')) {
      const line = i - run.length + at + 1;
      blocks.push(
        marker && at === 0 ? { type: 'item', text, ...numberOf(marker), line } : { type: 'paragraph', text, line },
      );
    }
    [run, marker] = [[], ''];
  };
  // A hard wrap can leave a number or a dash at the start of a line, in the middle of a sentence.
  const opensItem = (line: string) =>
    BULLET.test(line) &&
    (run.length === 0 ||
      marker !== '' ||
      /^\s*(?:[^\d\s(–-]|- |\(?1[.)])/.test(line) ||
      endsSentence(run[run.length - 1].trimEnd()));

  for (; i < lines.length; i++) {
    const line = lines[i];
    const heading = HASH_HEADING.exec(line);
    const tabbed = i >= tabsEnd && line.includes('\t') ? tabbedFrom(lines, i) : undefined;
    tabsEnd = tabbed?.end ?? tabsEnd;
    if (tabbed?.isTable) {
      flush();
      const rows = (await import('../tables/csv.ts')).readDelimited(lines.slice(i, tabsEnd).join('\n'), '\t', i + 1);
      for (const { row, ...block } of rows) blocks.push(block);
      i = tabsEnd - 1;
    } else if (FENCE.test(line)) {
      flush();
      // A fence that never closes was not one.
      if (i === lastFence) continue;
      const start = ++i;
      while (!FENCE.test(lines[i])) i++;
      blocks.push({ type: 'code', text: lines.slice(start, i).join('\n'), line: start });
    } else if (heading) {
      flush();
      blocks.push({ type: 'heading', level: heading[1].length, text: tidy(heading[2]), line: i + 1 });
    } else if (RULE.test(line) && run.length === 1 && !marker && !endsSentence(tidy(run[0]))) {
      blocks.push({ type: 'heading', level: line.includes('=') ? 1 : 2, text: tidy(run[0]), line: i });
      run = [];
    } else if (RULE.test(line) || line.trim() === '') {
      flush();
    } else if (opensItem(line)) {
      flush();
      marker = BULLET.exec(line)?.[0] ?? '';
      run.push(line.slice(marker.length));
    } else {
      run.push(line);
    }
  }
  flush();
  return blocks;
}
