import MarkdownIt from 'markdown-it';
import type { Block } from './blocks.ts';
import { readHtml } from './html.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n([\w-]+:.*\n(?:.*\n){0,200}?)---[ \t]*(?:\n|$)/;
const FOOTNOTE_MARK = /(?<![[\w]\])\[\^[\w-]{1,40}\](?::(?= ))?(?![*+?{])/g;

export function readMarkdown(text: string): Block[] {
  // Soft breaks are kept, for the HTML reader to tell a hard wrap from a new note.
  const markdown = new MarkdownIt({ html: true, breaks: true });
  markdown.renderer.rules.text = (tokens, i) => markdown.utils.escapeHtml(tokens[i].content.replace(FOOTNOTE_MARK, ''));
  const front = FRONT_MATTER.exec(text);
  const title = /^title:\s*["']?(.+?)["']?$/m.exec(front?.[1] ?? '');
  const blocks = readHtml(markdown.render(text.slice(front?.[0].length ?? 0).replaceAll('\u00a0', ' ')));
  return title ? [{ type: 'heading', level: 1, text: title[1] }, ...blocks] : blocks;
}
