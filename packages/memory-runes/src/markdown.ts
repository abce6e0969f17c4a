/** Notes to and from Markdown. The parser takes some time to load, and so this has an entry of its own. */
import MarkdownIt, { type Token } from 'markdown-it';
import { RUNE_TYPES, type RuneType } from './confidence/rules.ts';
import type { Note, Rune } from './model.ts';

const FRONT_MATTER = /^\uFEFF?---\r?\n.*?\n---\r?\n/s;
const MAX_TAG = 100;
/** What `markdownOf` puts after a note. */
const DETAILS = /^\(\d{4}-\d\d-\d\d, confidence [\d.]+/;

const TITLES: Record<RuneType, string> = {
  decision: 'Decisions',
  risk: 'Risks',
  fix: 'Fixes',
  pattern: 'Patterns',
  strategy: 'Strategies',
  insight: 'Insights',
  summary: 'Summaries',
  ash: 'Ash',
};

/** The words, with code in backticks and each link's address. What is struck out is left out. */
function textOf({ children }: Token): string {
  const tokens = children ?? [];
  const end = tokens.findIndex(({ type }, i) => type === 'em_open' && DETAILS.test(tokens[i + 1].content));
  let [text, struck, address] = ['', 0, ''];
  for (const token of end < 0 ? tokens : tokens.slice(0, end)) {
    if (token.tag === 's') struck += token.nesting;
    else if (struck > 0) continue;
    else if (token.type === 'link_open') address = token.markup ? '' : ` (${token.attrGet('href')})`;
    else if (token.type === 'link_close') text += address;
    else if (token.type === 'code_inline') text += `\`${token.content}\``;
    else if (token.tag === 'br') text += token.type === 'hardbreak' ? '\n' : ' ';
    else if (!token.content.startsWith('<!--') || token.type === 'text') text += token.content;
  }
  return text.trim();
}

/**
 * A note for each bullet, paragraph and table row, tagged with its headings. One that ends in a colon leads in each
 * bullet under it, and code joins the note before it.
 */
export function notesOf(markdown: string): Note[] {
  const tokens = new MarkdownIt({ html: true }).parse(markdown.replace(FRONT_MATTER, '').replace(/^\uFEFF/, ''), {});
  const notes: (Note & { leadsIn?: boolean })[] = [];
  const [headings, leads]: [string[], string[]] = [[], []];
  let [header, cells]: string[][] = [[], []];
  let open: (typeof notes)[number] | undefined;
  const add = (text: string) => {
    const type = RUNE_TYPES.find((each) => TITLES[each] === headings.at(-1));
    // The first level is the file's title if there are others under it.
    const tags = headings.slice(headings.length > 1 ? 1 : 0).filter(Boolean);
    open = { text: [leads.at(-1), text].filter(Boolean).join(' '), tags, ...(type && { type }) };
    if (text) notes.push(open);
  };
  for (const [i, token] of tokens.entries()) {
    const { type, tag } = tokens[i - 1] ?? token;
    if (token.type === 'inline' && type === 'heading_open') {
      headings.length = Number(tag[1]) - 1;
      headings.push(textOf(token).slice(0, MAX_TAG));
      open = undefined;
    } else if (token.type === 'inline' && type === 'paragraph_open') add(textOf(token).replace(/^\[[ xX]\] /, ''));
    else if (token.type === 'inline') cells.push(textOf(token));
    else if (token.type === 'tr_close') {
      if (tokens[i + 1].type === 'thead_close') header = cells;
      else
        add(
          cells.flatMap((cell, column) => (cell ? [header[column], cell].filter(Boolean).join(': ') : [])).join('; '),
        );
      cells = [];
    } else if (token.type === 'fence' || token.type === 'code_block') {
      if (open?.text) open.text += `\n${token.content.trimEnd()}`;
      else add(token.content.trim());
    } else if (token.type === 'html_block') add(token.content.replace(/<!--.*?(-->|$)|<[^<>]*>/gs, '').trim());
    else if (token.type.endsWith('_list_open')) {
      const lead = tokens[i - 1]?.type === 'paragraph_close' && open?.text.endsWith(':') ? open : undefined;
      if (lead) lead.leadsIn = true;
      leads.push(lead?.text ?? leads.at(-1) ?? '');
    } else if (token.type.endsWith('_list_close')) leads.pop();
  }
  return notes.filter(({ leadsIn }) => !leadsIn);
}

/** Text that Markdown shows as it is, apart from spans of code. Blank lines and indents are dropped. */
const escaped = (text: string) =>
  text
    .trim()
    .split(/\s*[\r\n]\s*/)
    .map((line) =>
      line
        .replace(/(?<![`\\])`[^`\s](?:[^`]*[^`\s])?`(?!`)|[\\`*_~[\]<>&|]/g, (mark) =>
          mark.length > 1 ? mark : `\\${mark}`,
        )
        .replace(/^[-+#=]|(?<=^\d+)[.)](?= |$)/, '\\$&'),
    )
    .join('\\\n  ');

/** Runes under a heading for each type. One that is contradicted is struck out. */
export function markdownOf(runes: Rune[], title: string): string {
  const lineOf = ({ text, createdAt, confidence, symbol, tags, contradicted }: Rune) => {
    const day = new Date(createdAt).toISOString().slice(0, 10);
    const details = [day, `confidence ${confidence.toFixed(2)}`, symbol ?? [], tags].flat(2).join(', ');
    return `- ${contradicted ? `~~${escaped(text)}~~` : escaped(text)} _(${escaped(details.replace(/\s+/g, ' '))})_\n`;
  };
  const sections = RUNE_TYPES.flatMap((type) => {
    const own = runes.filter((rune) => rune.type === type);
    return own.length > 0 ? `\n## ${TITLES[type]}\n\n${own.map(lineOf).join('')}` : [];
  });
  return `# ${escaped(title.replace(/\s+/g, ' '))}\n${sections.join('')}`;
}
