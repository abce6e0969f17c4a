import type { Block, Place } from '../blocks.ts';
import { gridOf, type Row } from '../tables/grid.ts';
import { labelled, readTable } from '../tables/table.ts';

/** A span is cut to this many columns, so that placing the cells takes time in proportion to their number. */
const MAX_SPAN = 256;

interface HtmlCell {
  blocks: Block[];
  isHeader: boolean;
  columns: number;
  rows: number;
}

const span = (attribute: string | undefined) => Math.max(1, Number.parseInt(attribute ?? '', 10) || 1);
const areHeaders = (cells: HtmlCell[]) => cells.every(({ isHeader }) => isHeader);
const isUnread = ({ type }: Block) => type === 'unread';

function textOf({ blocks }: HtmlCell): string {
  const texts = blocks.flatMap((block) => {
    if (block.type === 'row' || isUnread(block)) return [];
    return 'number' in block ? `${block.number}. ${block.text}` : block.text;
  });
  return texts
    .map((text, i) => (i === texts.length - 1 || /[.,;:!?]$/.test(text.slice(-1)) ? text : `${text};`))
    .join(' ');
}

/** Collects the cells of one HTML table, and reads them when it closes. */
export class HtmlTable {
  private readonly rows: { cells: HtmlCell[]; place: Place }[] = [];

  /** `isLayout` if the page says that the table only places things. */
  constructor(private readonly isLayout: boolean) {}

  addRow(place: Place): void {
    this.rows.push({ cells: [], place });
  }

  /** Returns the list that the cell's content goes into. */
  addCell(isHeader: boolean, { colspan, rowspan }: Record<string, string>, place: Place): Block[] {
    if (this.rows.length === 0) this.addRow(place);
    const cell = { blocks: [], isHeader, columns: Math.min(MAX_SPAN, span(colspan)), rows: span(rowspan) };
    this.rows[this.rows.length - 1].cells.push(cell);
    return cell.blocks;
  }

  read(): Block[] {
    const rows = this.rows.filter(({ cells }) => cells.length > 0);
    const content = rows.flatMap(({ cells }) => cells.flatMap(({ blocks }) => blocks));
    const wide = rows.filter(({ cells }) => cells.length > 1);
    const isPair = ({ cells }: (typeof rows)[number]) => cells.length === 2 && cells[0].isHeader && !cells[1].isHeader;
    // Pages and mails are laid out with tables, whose cells hold whole parts of the document.
    const holdsPage = this.isLayout || content.some(({ type }) => type === 'row' || type === 'heading');
    if (holdsPage || (wide.length === 0 && !rows[0]?.cells[0].isHeader)) return content;
    if (wide.length > 0 && wide.every(isPair)) {
      const pairs = gridOf(this.placed()).map(({ texts, isBanner, place }) =>
        labelled(texts[0], isBanner || texts.length < 2 ? '' : texts[texts.length - 1], place),
      );
      return pairs.concat(content.filter(isUnread));
    }
    if (rows.length < 2 || wide.length === 1) return content;
    // Markdown demands a header row, so people leave most or all of one empty.
    const { cells } = rows[0];
    const names = cells.filter(({ blocks }) => blocks.length > 0).length;
    const isSparse = names < 2 && cells.length > 1 && areHeaders(cells) && !areHeaders(rows[1].cells);
    return readTable(gridOf(this.placed()), isSparse ? names : undefined).concat(content.filter(isUnread));
  }

  /** Each cell takes the first column that no cell from above still spans. */
  private placed(): Row[] {
    const busyUntil: number[] = [];
    return this.rows.map(({ cells, place }, index) => {
      let next = 0;
      const placed = cells.map((cell) => {
        while (next < MAX_SPAN && busyUntil[next] > index) next++;
        const column = next;
        next += cell.columns;
        if (cell.rows > 1) for (let at = column; at < Math.min(next, MAX_SPAN); at++) busyUntil[at] = index + cell.rows;
        return { text: textOf(cell), column, columns: cell.columns, rows: cell.rows };
      });
      return { index, cells: placed, place, isHeader: cells.every((cell, i) => cell.isHeader || !placed[i].text) };
    });
  }
}
