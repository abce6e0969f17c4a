import { type CellTag, tableTag } from '../../markup/tags.ts';
import { child, type Element, isOn, setting, within } from '../xml.ts';
import { isUnseen } from './runs.ts';

/** Word gives a cell that spans rows once in each of them, where HTML gives it once. */
export function tableHtml(table: Element, read: (cell: Element) => { html: string; isBold: boolean }): string {
  const above: CellTag[] = [];
  const kept = within(table, 'tr', isUnseen).filter((row) => !child(row, 'trPr', 'del'));
  const rows = kept.map((row) => {
    const cells: CellTag[] = [];
    let column = Number(setting(row, 'trPr', 'gridBefore')) || 0;
    if (column > 0) cells.push({ html: '', isHeader: false, columns: column, rows: 1 });
    for (const cell of within(row, 'tc', isUnseen)) {
      const columns = Number(setting(cell, 'tcPr', 'gridSpan')) || 1;
      const merge = child(cell, 'tcPr', 'vMerge');
      if (merge && merge.attributes.val !== 'restart' && above[column]) above[column].rows++;
      else {
        const { html, isBold } = read(cell);
        above[column] = {
          html,
          isHeader: (isBold && html !== '') || isOn(child(row, 'trPr', 'tblHeader')),
          columns,
          rows: 1,
        };
        cells.push(above[column]);
      }
      column += columns;
    }
    return cells;
  });
  return tableTag(rows);
}
