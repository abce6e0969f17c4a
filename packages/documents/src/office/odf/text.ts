import { type CellTag, commented, escaped, tableTag } from '../../markup/tags.ts';
import { inFont } from '../../symbols.ts';
import { unreadGraphic } from '../graphics.ts';
import { child, type Element, within } from '../xml.ts';
import type { Style, Styles } from './styles.ts';

/** Tracked removals, generated lists of contents, marks of notes, settings and descriptions. */
const UNSEEN =
  /^(tracked-changes|table-of-content|[\w-]+-index|note-citation|forms|[\w-]+-decls|title|desc|ruby-text|number)$/;
const FURNITURE = /^(page-number|date-time|footer|header)$/;
/** A run of spaces is given by its length, which could be any number. */
const MOST_SPACES = 64;

export const timesOf = ({ attributes }: Element, what: string) =>
  Math.max(1, Number(attributes[`number-${what}`]) || 1);

interface List {
  style?: string;
  depth: number;
}

/** Writes the text of an OpenDocument file as HTML. */
export class OpenText {
  /** Notes, comments and frames, which are read after the paragraph that they stand in. */
  private asides = '';
  /** Where each list style stopped counting, for a list that goes on from an earlier one. */
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly styles: Styles,
    /** The embedded formulas, by the folders that hold them. */
    private readonly formulas: Map<string | undefined, string>,
  ) {}

  blocks(parent: Element, list: List = { depth: 0 }): string {
    return parent.children.map((element) => this.block(element, list)).join('');
  }

  private block(element: Element, list: List): string {
    const { name, attributes } = element;
    if (UNSEEN.test(name) || attributes.display === 'none' || FURNITURE.test(attributes.class ?? '')) return '';
    if (name === 'p' || name === 'h') return this.paragraph(element);
    if (name === 'list')
      return this.list(element, { style: attributes['style-name'] ?? list.style, depth: list.depth + 1 });
    if (name === 'table') return this.table(element);
    if (name === 'annotation') return commented(this.blocks(element), child(element, 'creator')?.text);
    if (attributes.class === 'title')
      return `<h1>${within(element, 'p')
        .map((each) => this.inline(each))
        .join(' ')}</h1>`;
    // A frame lists what it holds, and then pictures of that for programs that cannot show it.
    const [content] = element.children;
    if (name !== 'frame' || !content) return this.blocks(element, list);
    if (content.name === 'text-box' || content.name === 'table') return this.block(content, list);
    const kind = content.name === 'image' ? 'picture' : content.name === 'object' ? 'chart' : 'embedded file';
    return unreadGraphic(kind, (child(element, 'title') ?? child(element, 'desc'))?.text);
  }

  private paragraph(element: Element): string {
    const outer = this.asides;
    this.asides = '';
    const { names } = this.styles.of(element);
    const level =
      element.name === 'h' ? Number(element.attributes['outline-level']) || 1 : Number(/^Title$/m.test(names));
    const tag = level > 0 ? `h${Math.min(6, level)}` : /^(Preformatted Text|Source Code)$/m.test(names) ? 'pre' : 'p';
    const html = `<${tag}>${this.inline(element)}</${tag}>${this.asides}`;
    this.asides = outer;
    return html;
  }

  private list(element: Element, list: List): string {
    const first = this.styles.firstNumber(list.style, list.depth);
    const key = `${list.depth} ${list.style}`;
    const goesOn = element.attributes['continue-numbering'] === 'true' || element.attributes['continue-list'];
    let next = (goesOn && this.counts.get(key)) || (first ?? Number.NaN);
    const items = element.children.map((item) => {
      next = Number(item.attributes['start-value'] ?? next);
      // An item that only holds a deeper list takes no number.
      const isCounted = item.name === 'list-item' && item.children[0]?.name !== 'list';
      return `<li value=${isCounted ? next++ : '-'}>${this.blocks(item, list)}</li>`;
    });
    this.counts.set(key, next);
    return items.join('');
  }

  private table(table: Element): string {
    const headers = new Set(within(child(table, 'table-header-rows'), 'table-row'));
    const cellsOf = (row: Element) =>
      within(row, 'table-cell', ({ name }) => name === 'covered-table-cell').map((cell): CellTag => {
        const first = child(cell, 'p');
        const style = first && this.styles.of(first);
        const isHeader = headers.has(row) || style?.['font-weight'] === 'bold';
        // One wide cell stands for a repeated one, as each column under it gets its text.
        const columns = timesOf(cell, 'columns-spanned') * timesOf(cell, 'columns-repeated');
        return { html: this.blocks(cell), isHeader, columns, rows: timesOf(cell, 'rows-spanned') };
      });
    return tableTag(within(table, 'table-row').map(cellsOf));
  }

  private inline(element: Element, outer?: Style): string {
    const { name, attributes, children } = element;
    if (name === 's') return ' '.repeat(Math.min(MOST_SPACES, Math.abs(Number(attributes.c)) || 1));
    if (name === 'tab') return ' ';
    if (name === 'line-break') return '<br>';
    const formula = name === 'frame' && this.formulas.get(child(element, 'object')?.attributes.href);
    if (formula) return escaped(formula);
    if (/^(note|annotation|frame|custom-shape|g|rect|ellipse)$/.test(name)) {
      const html = this.block(element, { depth: 0 });
      this.asides += html;
      return '';
    }
    const own = this.styles.of(element);
    const style = own['font-name'] || !outer ? own : { ...own, 'font-name': outer['font-name'] };
    const isStruck = (own['text-line-through-style'] ?? 'none') !== 'none';
    if (/^(ruby-text|number)$/.test(name) || own.display === 'none' || isStruck) return '';
    const shown = (text: string) =>
      escaped(inFont(text.replace(/\s+/g, ' '), style['font-name']?.replace(/(?<=\D\D)\d$/, '')));
    const html = shown(element.text) + children.map((each) => this.inline(each, style) + shown(each.tail)).join('');
    return /^(super|[1-9])/.test(own['text-position'] ?? '') ? `<sup>${html}</sup>` : html;
  }
}
