import type { Block } from './blocks.ts';
import { BULLET, endsSentence, tidy, unwrap } from './lines.ts';

const HASH_HEADING = /^(#{1,6})\s+(\S.*)$/;
const RULE = /^\s*(?:={3,}|-{3,}|~{3,}|_{3,})\s*$/;
const FENCE = /^\s*```/;

/** Plain text, with the few conventions that people type: underlined or # headings, bullets and code fences. */
export function readText(text: string): Block[] {
  const blocks: Block[] = [];
  let run: string[] = [];
  let bulleted = false;
  let code: string[] | null = null;

  const flush = () => {
    for (const [i, text] of unwrap(run).entries())
      blocks.push({ type: bulleted && i === 0 ? 'item' : 'paragraph', text });
    run = [];
    bulleted = false;
  };
  // A hard wrap can leave a number or a dash at the start of a line, in the middle of a sentence.
  const opensItem = (line: string) =>
    BULLET.test(line) &&
    (run.length === 0 ||
      bulleted ||
      /^\s*(?:[^\d\s(–-]|- |\(?1[.)])/.test(line) ||
      endsSentence(run[run.length - 1].trimEnd()));

  for (const line of text.split(/[\n\f]/)) {
    const heading = HASH_HEADING.exec(line);
    if (FENCE.test(line)) {
      flush();
      if (code) blocks.push({ type: 'code', text: code.join('\n') });
      code = code ? null : [];
    } else if (code) {
      code.push(line);
    } else if (heading) {
      flush();
      blocks.push({ type: 'heading', level: heading[1].length, text: tidy(heading[2]) });
    } else if (RULE.test(line) && run.length === 1 && !bulleted && !endsSentence(tidy(run[0]))) {
      blocks.push({ type: 'heading', level: line.includes('=') ? 1 : 2, text: tidy(run[0]) });
      run = [];
    } else if (RULE.test(line) || line.trim() === '') {
      flush();
    } else if (opensItem(line)) {
      flush();
      bulleted = true;
      run.push(line.replace(BULLET, ''));
    } else {
      run.push(line);
    }
  }
  flush();
  // A fence that never closes was not one.
  return code ? blocks.concat(readText(code.join('\n'))) : blocks;
}
