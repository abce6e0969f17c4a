/** For the formats that are read by way of HTML. */

export const escaped = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');

/** Becomes an `unread` block after the paragraph that it stands in. */
export const unreadTag = (part: string, cause: string) =>
  `<x-unread part="${escaped(part)}" cause="${escaped(cause)}"></x-unread>`;

/** Tells the HTML reader which line of the source what follows came from. */
export const lineTag = (line: number) => `<!--x-line ${line}-->`;

/** A comment is no part of the text, so its first paragraph says that it is one. */
export const commented = (html: string, author = '') =>
  html.replace(/<(p|li)\b[^>]*>/, (tag) => `${tag}Comment${author && ` by ${escaped(author)}`}: `);

export interface CellTag {
  html: string;
  isHeader: boolean;
  columns: number;
  rows: number;
}

export function tableTag(table: CellTag[][]): string {
  const cellTag = ({ html, isHeader, columns, rows }: CellTag) =>
    `<${isHeader ? 'th' : 'td'} colspan=${columns} rowspan=${rows}>${html}</${isHeader ? 'th' : 'td'}>`;
  return `<table>${table.map((cells) => `<tr>${cells.map(cellTag).join('')}</tr>`).join('')}</table>`;
}
