import type { Block } from '../../blocks.ts';
import type { Budget } from '../../limits.ts';
import { tidy } from '../../lines.ts';
import { readHtml } from '../../markup/html.ts';
import { type Cell, gridOf, type Row } from '../../tables/grid.ts';
import { readSheet } from '../../tables/sheet.ts';
import { plainNumber } from '../sheets.ts';
import type { Element } from '../xml.ts';
import type { Styles } from './styles.ts';
import { type OpenText, timesOf } from './text.ts';

/** About what a cell takes when it is written out, which is what each repeat of one is charged. */
const CELL_BYTES = 30;

/** Gathers the rows of one sheet as they are parsed. */
export class OpenSheet {
  private readonly rows: Row[] = [];
  private readonly overlays: Block[] = [];
  private index = 1;

  constructor(
    private readonly text: OpenText,
    private readonly styles: Styles,
    private readonly budget: Budget,
  ) {}

  addRow(row: Element): void {
    const cells: Cell[] = [];
    let [column, isHeader] = [0, true];
    for (const cell of row.children) {
      const [text, times] = [cell.name === 'table-cell' ? this.textOf(cell) : '', timesOf(cell, 'columns-repeated')];
      if (text) {
        this.budget.spend((times - 1) * CELL_BYTES);
        const [columns, rows] = [timesOf(cell, 'columns-spanned'), timesOf(cell, 'rows-spanned')];
        for (let i = 0; i < times; i++) cells.push({ text, column: column + i, columns, rows });
        isHeader &&= this.styles.of(cell)['font-weight'] === 'bold';
      }
      column += times;
    }
    const end = this.index + timesOf(row, 'rows-repeated');
    this.budget.spend((end - this.index - 1) * cells.length * CELL_BYTES);
    for (let index = this.index; cells.length > 0 && index < end; index++) {
      this.rows.push({ index, cells, place: { row: index }, isHeader });
    }
    this.index = end;
  }

  /** `table` holds what is left once its rows are taken: the shapes that lie over it. */
  read(table: Element): Block[] {
    return readSheet(gridOf(this.rows)).concat(this.overlays, readHtml(this.text.blocks(table)));
  }

  /** The file holds each cell as it is shown, and beside that the value of a number or a date. */
  private textOf(cell: Element): string {
    const texts = cell.children.flatMap((part) => {
      if (part.name === 'p' && part.children.length === 0) return part.text;
      const blocks = readHtml(this.text.blocks({ ...cell, children: [part] }));
      if (part.name === 'p') return blocks.flatMap((block) => (block.type === 'row' ? block.cells : block.text));
      for (const block of blocks) this.overlays.push({ ...block, row: this.index });
      return [];
    });
    const shown = tidy(texts.join(' '));
    const { value, 'date-value': date, 'time-value': time, 'value-type': type } = cell.attributes;
    if (date)
      return /\d:\d/.test(shown) ? date.replace('T', ' ').replace(/( 00:00)?:00(\.\d+)?$/, '') : date.slice(0, 10);
    if (time) return time.replace(/^(-?)PT(\d+)H(\d+)M(\d+).*/, '$1$2:$3:$4').replace(/:00$/, '');
    return value && type !== 'error' ? plainNumber(/\dE[-+]|\d\/\d/.test(shown) ? '' : shown, Number(value)) : shown;
  }
}
