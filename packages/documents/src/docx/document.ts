import { DocumentError } from '../errors.ts';
import { BULLET, tidy } from '../lines.ts';
import { couldBeHeading } from '../titles.ts';
import { child, type Element, isOn } from './xml.ts';

/** Tracked removals, field codes, phonetic guides and settings. Of two alternatives, the newer is read. */
const UNSEEN = /^(del|moveFrom|instrText|rt|Fallback|\w+Pr)$/;
const CHARACTERS: Record<string, string | undefined> = {
  tab: ' ',
  ptab: ' ',
  br: '<br>',
  cr: '<br>',
  noBreakHyphen: '-',
};
/** What changes a sentence's meaning in the Symbol font, by its place there. */
const SYMBOLS: Record<string, string | undefined> = {
  '2D': '−',
  '44': 'Δ',
  '57': 'Ω',
  '61': 'α',
  '62': 'β',
  '67': 'γ',
  '6D': 'μ',
  '70': 'π',
  A3: '≤',
  AE: '→',
  B0: '°',
  B1: '±',
  B3: '≥',
  B4: '×',
  B9: '≠',
  BB: '≈',
};
/** How far a chain of styles, each based on the next, is followed. */
const STYLE_CHAIN = 20;

/** What is gathered on the way through a paragraph. */
interface Gathered {
  /** Its text, and the part of that which is not bold. */
  text: string;
  plain: string;
  /** Footnotes and text boxes, which are read after it. */
  asides: string;
}

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
const byId = (part: Element | undefined) => new Map(part?.children.map((element) => [element.id, element]));

/** The elements of these names, through any content controls and tracked insertions around them. */
function within(parent: Element, names: RegExp): Element[] {
  return parent.children.flatMap((element) => {
    if (names.test(element.name)) return element;
    return isUnseen(element) ? [] : within(element, names);
  });
}

const isUnseen = (element: Element) =>
  UNSEEN.test(element.name) || (element.name === 'sdt' && isOn(child(element, 'sdtPr', 'showingPlcHdr')));

/** Writes a Word document as HTML, as it would read with every tracked change accepted. */
export class WordDocument {
  private readonly styles: Map<string | undefined, Element>;
  private readonly notes: Record<string, Map<string | undefined, Element>>;
  private isFirst = true;

  constructor({ styles, footnotes, endnotes }: Record<string, Element | undefined>) {
    this.styles = byId(styles);
    this.notes = { footnoteReference: byId(footnotes), endnoteReference: byId(endnotes) };
  }

  /** Bold lines are headings only in the body, and not in a cell or a note. */
  blocks(parent: Element): string {
    const pieces: { html: string; heading?: string }[] = [];
    let carried: Element[] = [];
    for (const element of within(parent, /^(p|tbl|altChunk)$/)) {
      if (element.name === 'altChunk') {
        throw new DocumentError('it embeds another document that Word has yet to convert; open it in Word and save it');
      }
      if (element.name === 'tbl') pieces.push({ html: this.table(element) });
      // Removing the end of a paragraph joins it to the next.
      else if (child(element, 'pPr', 'rPr', 'del')) carried.push(element);
      else {
        pieces.push(this.paragraph(element, carried));
        carried = [];
      }
    }
    for (const element of carried) pieces.push(this.paragraph(element, []));
    const shown = pieces.filter(({ html }) => html !== '');
    const heads = (i: number) => parent.name === 'body' && shown.slice(i + 1, i + 3).some(({ heading }) => !heading);
    return shown.map(({ html, heading }, i) => (heading && heads(i) ? heading : html)).join('');
  }

  private table(table: Element): string {
    const rows: { cell: Element; columns: number; rows: number; tag: string }[][] = [];
    const above: (typeof rows)[number] = [];
    for (const row of within(table, /^tr$/)) {
      if (child(row, 'trPr', 'del')) continue;
      const tag = isOn(child(row, 'trPr', 'tblHeader')) ? 'th' : 'td';
      const cells: typeof above = [];
      let column = Number(child(row, 'trPr', 'gridBefore')?.value) || 0;
      if (column > 0) cells.push({ cell: { ...row, children: [] }, columns: column, rows: 1, tag });
      for (const cell of within(row, /^tc$/)) {
        const columns = Number(child(cell, 'tcPr', 'gridSpan')?.value) || 1;
        const merge = child(cell, 'tcPr', 'vMerge');
        if (merge && merge.value !== 'restart' && above[column]) above[column].rows++;
        else {
          above[column] = { cell, columns, rows: 1, tag };
          cells.push(above[column]);
        }
        column += columns;
      }
      rows.push(cells);
    }
    const html = rows.flatMap((cells) => [
      '<tr>',
      ...cells.map(
        ({ cell, columns, rows, tag }) => `<${tag} colspan=${columns} rowspan=${rows}>${this.blocks(cell)}</${tag}>`,
      ),
      '</tr>',
    ]);
    return `<table>${html.join('')}</table>`;
  }

  /** A style, and those that it is based on. */
  private chain(id: string | undefined): Element[] {
    const chain: Element[] = [];
    for (let style = id && this.styles.get(id); style && chain.length < STYLE_CHAIN; ) {
      chain.push(style);
      const base = child(style, 'basedOn')?.value;
      style = base && this.styles.get(base);
    }
    return chain;
  }

  /** `heading` is how to write it instead, should it turn out to stand above some text. */
  private paragraph(paragraph: Element, carried: Element[]): { html: string; heading?: string } {
    const id = child(paragraph, 'pPr', 'pStyle')?.value;
    const styles = this.chain(id);
    const names = [...styles.map((style) => child(style, 'name')?.value), id].join('\n');
    if (/^toc ?\d/im.test(names)) return { html: '' };
    const setting = (...path: string[]) =>
      [paragraph, ...styles].map((from) => child(from, 'pPr', ...path)).find(Boolean);
    const gathered = { text: '', plain: '', asides: '' };
    const html = [...carried, paragraph].map((each) => this.inline(each, styles, gathered)).join('');
    const [text, { asides }] = [tidy(gathered.text), gathered];
    if (text === '') return { html: asides };
    const wrapped = (tag: string, content = html) => `<${tag}>${content}</${tag}>${asides}`;
    const { isFirst } = this;
    this.isFirst = false;

    // Outline levels count from 0, and 9 is body text. A whole paragraph is sometimes given one by mistake.
    const outline = text.endsWith('.') ? Number.NaN : Number(setting('outlineLvl')?.value) + 1;
    const level = /^title$/im.test(names) ? 1 : Number(/^heading ?(\d)$/im.exec(names)?.[1] ?? outline);
    if (level <= 9) return { html: wrapped(`h${Math.min(6, level)}`) };
    if (/^(source code|html preformatted|preformatted text)$/im.test(names)) return { html: wrapped('pre') };
    const isBold = !/\p{L}/u.test(gathered.plain) && couldBeHeading(text);
    const isItem = Number(setting('numPr', 'numId')?.value) > 0 || BULLET.test(text);
    return {
      html: isItem ? wrapped('li', html.replace(BULLET, '')) : wrapped('p'),
      heading: isBold ? wrapped(isFirst ? 'h1' : 'h6') : undefined,
    };
  }

  private inline(element: Element, styles: Element[], gathered: Gathered): string {
    const { name, id } = element;
    if (isUnseen(element)) return '';
    if (name === 't' || name === 'sym') {
      const text = name === 't' ? element.text : (SYMBOLS[element.value?.slice(-2).toUpperCase() ?? ''] ?? ' ');
      gathered.text += text;
      return escaped(text);
    }
    if (Object.hasOwn(CHARACTERS, name)) {
      gathered.text += name === 'noBreakHyphen' ? '-' : ' ';
      return CHARACTERS[name] ?? '';
    }
    if (name === 'txbxContent' || Object.hasOwn(this.notes, name)) {
      const aside = name === 'txbxContent' ? element : this.notes[name].get(id);
      // A note is read once, even if it refers to itself.
      this.notes[name]?.delete(id);
      gathered.asides += aside ? this.blocks(aside) : '';
      return '';
    }
    if (name === 'r') return this.run(element, styles, gathered);
    const parts = element.children.map((each) => this.inline(each, styles, gathered)).filter(Boolean);
    return formula(element, parts) ?? parts.join('');
  }

  private run(run: Element, paragraphStyles: Element[], gathered: Gathered): string {
    const sources = [run, ...this.chain(child(run, 'rPr', 'rStyle')?.value), ...paragraphStyles];
    const settings = sources.flatMap((from) => child(from, 'rPr') ?? []);
    const setting = (name: string) => settings.map((from) => child(from, name)).find(Boolean);
    if (['vanish', 'strike', 'dstrike'].some((name) => isOn(setting(name)))) return '';
    const own = { text: '', plain: '', asides: '' };
    const html = run.children.map((each) => this.inline(each, paragraphStyles, own)).join('');
    gathered.text += own.text;
    gathered.asides += own.asides;
    if (!isOn(setting('b'))) gathered.plain += own.text;
    return html && setting('vertAlign')?.value === 'superscript' ? `<sup>${html}</sup>` : html;
  }
}

/** A part of an equation, written on one line. */
function formula(element: Element, parts: string[]): string | undefined {
  const grouped = (part: string) => (/^[\p{L}\p{N}.]+$/u.test(part) ? part : `(${part})`);
  const sign = (setting: string, usual: string) =>
    escaped(child(element, `${element.name}Pr`, setting)?.value ?? usual);
  const text = parts.join('');
  switch (element.name) {
    case 'f':
      return parts.map(grouped).join('/');
    case 'sup':
      return text && (/^[-−]?\d+$/.test(text) ? `<sup>${text}</sup>` : `^${grouped(text)}`);
    case 'rad':
      return `${parts.length > 1 ? `<sup>${parts[0]}</sup>` : ''}√${grouped(parts.at(-1) ?? '')}`;
    case 'd':
      return sign('begChr', '(') + parts.join(sign('sepChr', '|')) + sign('endChr', ')');
    case 'nary':
      return sign('chr', '∫') + parts.join(' ');
    default:
      return undefined;
  }
}
