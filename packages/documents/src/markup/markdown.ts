import MarkdownIt, { type Env, type Token } from 'markdown-it';
import type { Block } from '../blocks.ts';
import { readHtml } from './html.ts';
import { escaped, lineTag } from './tags.ts';
import { withoutWikiLinks } from './wiki-links.ts';

const FRONT_MATTER =
  /^(\s*---[ \t]*\n)((?:#.*\n|\n){0,20}["']?[\p{L}\d_][^:\n]{0,60}:(?: .*)?\n(?:.*\n){0,500}?)(?:---|\.\.\.)[ \t]*(?=\n|$)/u;
const LONGEST_FRONT_MATTER = 2 ** 16;
const FOOTNOTE = /^\[\^[\w-]{1,40}\]: /gm;
const FOOTNOTE_MARK = /(?<![[\w]\])\[\^[\w-]{1,40}\](?![*+?{])/g;

// Soft breaks are kept, for the HTML reader to tell a hard wrap from a new note.
const markdown = new MarkdownIt({ html: true, breaks: true });
markdown.renderer.rules.text = (tokens, i) => escaped(withoutWikiLinks(tokens[i].content.replace(FOOTNOTE_MARK, '')));

/** Markdown with no front matter, as in a notebook's cell. */
export function readMarkdownBody(text: string, { lines = false } = {}): Block[] {
  // Blocks are parsed first, and then their insides one at a time, so that all the tokens are never in memory together.
  const [tokens, references]: [Token[], Env] = [[], {}];
  markdown.block.parse(text.replaceAll('\u00a0', ' ').replace(FOOTNOTE, '- '), markdown, references, tokens);
  const html = tokens.map((token) => {
    const { type, content, map } = token;
    const own =
      type === 'inline'
        ? markdown.renderInline(content, references)
        : markdown.renderer.render([token], markdown.options, {});
    return map && (content || type === 'tr_open') ? lineTag(map[0] + 1) + own : own;
  });
  return readHtml(html.join(''), { lines });
}

export async function readMarkdown(text: string): Promise<Block[]> {
  const [front = '', opening, yaml] = FRONT_MATTER.exec(text.slice(0, LONGEST_FRONT_MATTER)) ?? [];
  const facts = yaml ? (await import('./front-matter.ts')).readFrontMatter(yaml, opening.split('\n').length) : [];
  return facts.concat(readMarkdownBody(front.replace(/.+/g, '') + text.slice(front.length), { lines: true }));
}
