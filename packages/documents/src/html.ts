import { Parser } from 'htmlparser2';
import type { Block } from './blocks.ts';
import { DocumentError } from './errors.ts';
import { HtmlTable } from './html-table.ts';
import { raised, tidy, unwrap } from './lines.ts';

const MAX_DEPTH = 2000;

const words = (list: string) => new Set(list.split(' '));
/** What a reader of the page would not take for its text. */
const UNSEEN = words('title script style template noscript svg nav button select textarea iframe annotation s del rt');
const BLOCKS = words(
  'address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form ' +
    'h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table td th tr ul',
);

function isUnseen(name: string, attributes: Record<string, string>): boolean {
  return (
    UNSEEN.has(name) ||
    'hidden' in attributes ||
    attributes['aria-hidden'] === 'true' ||
    attributes.role === 'navigation' ||
    /display:\s*none/i.test(attributes.style ?? '')
  );
}

class HtmlReader {
  readonly blocks: Block[] = [];
  /** Where finished blocks go: the document, or a table's cell. */
  private sink = this.blocks;
  private role: 'paragraph' | 'item' | 'code' | 'term' | number = 'paragraph';
  private lines = [''];
  private term = '';
  private table: HtmlTable | null = null;
  private superscript: { text: string; isLink: boolean } | null = null;
  private unseen = false;
  /** Whether a link within the page is open, and whether the block has text inside and outside such links. */
  private inPageLink = false;
  private linked = false;
  private ownWords = false;
  /** For each open element, what to do when it closes. */
  private readonly closers: ((() => void) | undefined)[] = [];

  onopentag(name: string, attributes: Record<string, string>): void {
    if (this.closers.length >= MAX_DEPTH) throw new DocumentError(`its elements nest more than ${MAX_DEPTH} deep`);
    this.closers.push(this.unseen ? undefined : this.open(name, attributes));
  }

  onclosetag(): void {
    this.closers.pop()?.();
  }

  ontext(text: string): void {
    if (this.unseen) return;
    this.ownWords ||= !this.inPageLink && /\p{L}/u.test(text);
    this.linked ||= this.inPageLink;
    if (this.superscript) this.superscript.text += text;
    else this.lines[this.lines.length - 1] += text;
  }

  onend(): void {
    this.flush();
  }

  private open(name: string, attributes: Record<string, string>): (() => void) | undefined {
    if (isUnseen(name, attributes)) {
      this.unseen = true;
      return () => {
        this.unseen = false;
      };
    }
    if (name === 'br') this.lines.push('');
    if (name === 'a' && this.superscript) this.superscript.isLink = true;
    if (name === 'a' && attributes.href?.startsWith('#')) {
      this.inPageLink = true;
      return () => {
        this.inPageLink = false;
      };
    }
    if (name === 'sup' && !this.superscript) return this.openSuperscript();
    return BLOCKS.has(name) && this.role !== 'code' ? this.openBlock(name, attributes) : undefined;
  }

  /** One that holds a link is the mark of a footnote, and no part of the sentence. */
  private openSuperscript(): () => void {
    const superscript = { text: '', isLink: false };
    this.superscript = superscript;
    return () => {
      this.superscript = null;
      if (!superscript.isLink) this.ontext(raised(superscript.text));
    };
  }

  private openBlock(name: string, attributes: Record<string, string>): () => void {
    this.flush();
    const { role, sink, table } = this;
    if (/^h\d$/.test(name)) this.role = Number(name[1]);
    else if (name === 'li' || name === 'dd') this.role = 'item';
    else if (name === 'dt') this.role = 'term';
    else if (name === 'pre') this.role = 'code';
    else if (name === 'table') this.table = new HtmlTable();
    else if (name === 'tr') table?.addRow();
    else if (name === 'td' || name === 'th') this.sink = table?.addCell(name === 'th', attributes) ?? sink;
    if (name === 'dd' && this.term) this.lines[0] = `${this.term}: `;
    return () => {
      this.flush();
      if (name === 'table') for (const block of this.table?.read() ?? []) sink.push(block);
      Object.assign(this, { role, sink, table });
    };
  }

  private flush(): void {
    const { lines, role } = this;
    // A definition's term waits for the text that follows it.
    if (this.term && tidy(lines.join('')) === `${this.term}:`) return;
    this.lines = [''];
    // An entry in a table of contents only repeats a heading.
    const isContents = role === 'item' && this.linked && !this.ownWords;
    this.linked = this.ownWords = false;
    if (isContents || lines.every((line) => line.trim() === '')) return;
    if (role === 'term') this.term = tidy(lines.join(' ')).replace(/:$/, '');
    else if (role === 'code') this.sink.push({ type: 'code', text: lines.join('\n').replace(/^\n/, '').trimEnd() });
    else if (typeof role === 'number') this.sink.push({ type: 'heading', level: role, text: tidy(lines.join(' ')) });
    else for (const text of unwrap(lines)) this.sink.push({ type: role, text });
  }
}

export function readHtml(html: string): Block[] {
  const reader = new HtmlReader();
  new Parser(reader).end(html);
  return reader.blocks;
}
