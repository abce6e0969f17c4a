import type { Block } from './blocks.ts';
import { readTable } from './table.ts';

/** A span is cut to this many columns, so that a few bytes cannot make a huge grid. */
const MAX_COLUMNS = 256;

interface Cell {
  blocks: Block[];
  isHeader: boolean;
  columns: number;
  rows: number;
}

const textOf = (cell: Cell) => cell.blocks.map((block) => ('text' in block ? block.text : '')).join('; ');
const span = (attribute: string | undefined) => Math.max(1, Number.parseInt(attribute ?? '', 10) || 1);

/** Collects the cells of one HTML table, and reads them when it closes. */
export class HtmlTable {
  private readonly rows: Cell[][] = [];

  addRow(): void {
    this.rows.push([]);
  }

  /** Returns the list that the cell's content goes into. */
  addCell(isHeader: boolean, { colspan, rowspan }: Record<string, string>): Block[] {
    if (this.rows.length === 0) this.addRow();
    const cell = { blocks: [], isHeader, columns: span(colspan), rows: span(rowspan) };
    this.rows[this.rows.length - 1].push(cell);
    return cell.blocks;
  }

  read(): Block[] {
    const rows = this.rows.filter((row) => row.length > 0);
    const cells = rows.flat();
    const holdsPage = cells.some((cell) => cell.blocks.some(({ type }) => type === 'row' || type === 'heading'));
    const hasHeader = cells.some((cell) => cell.isHeader);
    if (holdsPage || rows.length < 2 || (!hasHeader && rows.every((row) => row.length < 2))) {
      return cells.flatMap((cell) => cell.blocks);
    }
    const grid = this.spread(rows);
    const wide = rows.filter((row) => row.length > 1);
    if (wide.length > 0 && wide.every((row) => row.length === 2 && row[0].isHeader && !row[1].isHeader)) {
      return grid.flatMap(([name, ...values], i): Block[] =>
        rows[i].length > 1 ? readTable([values.slice(-1)], [name]) : [{ type: 'paragraph', text: name }],
      );
    }
    const headerRows = rows.findIndex((row) => row.some((cell) => !cell.isHeader && cell.blocks.length > 0));
    if (headerRows < 1) return readTable(grid);
    const header = grid[headerRows - 1].map((_, column) =>
      [...new Set(grid.slice(0, headerRows).map((row) => row[column] ?? ''))].join(' '),
    );
    return readTable(grid.slice(headerRows), header);
  }

  /** The rows as a plain grid, with a cell repeated in the rows that it spans, and a header in the columns too. */
  private spread(rows: Cell[][]): string[][] {
    const carried: { text: string; until: number }[] = [];
    return rows.map((row, index) => {
      const texts: string[] = [];
      const takeCarried = () => {
        while (carried[texts.length]?.until > index) texts.push(carried[texts.length].text);
      };
      for (const cell of row) {
        takeCarried();
        const text = textOf(cell);
        const columns = Math.max(1, Math.min(cell.columns, MAX_COLUMNS - texts.length));
        for (let i = 0; i < columns; i++) {
          texts.push(i === 0 || cell.isHeader ? text : '');
          if (texts.length <= MAX_COLUMNS)
            carried[texts.length - 1] = { text: texts[texts.length - 1], until: index + cell.rows };
        }
      }
      takeCarried();
      return texts;
    });
  }
}
