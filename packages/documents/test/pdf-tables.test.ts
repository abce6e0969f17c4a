import { describe, expect, it } from 'vitest';
import { paragraph, placed, readPdf, row, rows } from './blocks.ts';
import { pdfOf } from './files.ts';

it.each([
  ['a cell at a time', 0, (runs) => runs],
  ['a cell at a time, centred', 7, (runs) => runs],
  ['a line at a time', 0, (runs) => runs.toSorted((a, b) => b[2] - a[2])],
])('reads a table whose cells wrap, drawn %s', async (_, sunk, order) => {
  const table = [
    ['Boat', 50, 700],
    ['Duties', 150, 700],
    ['Built', 300, 700],
    ['Puffin', 50, 686 - sunk],
    ['Carries mail to the', 150, 686],
    ['outer islands', 150, 672],
    ['1988', 300, 686 - sunk],
    ['Tern', 50, 658],
    ['Tows barges', 150, 658],
    ['1994', 300, 658],
    ['Every boat is inspected in March by the harbour master.', 50, 630],
  ];
  const header = ['Boat', 'Duties', 'Built'];
  expect(await readPdf(pdfOf([order(table)]))).toEqual([
    row(header, ['Puffin', 'Carries mail to the outer islands', '1988']),
    row(header, ['Tern', 'Tows barges', '1994']),
    paragraph('Every boat is inspected in March by the harbour master.'),
  ]);
});

describe('a table', () => {
  const cellsOf = (table) =>
    table.flatMap((cells, i) => cells.flatMap((text, at) => (text ? [[text, 50 + 100 * at, 700 - 20 * i]] : [])));
  const rule = (page, x, y, toX, toY) => page.drawLine({ start: { x, y }, end: { x: toX, y: toY } });
  function drawBorders(page, height, fromX = () => 45) {
    for (let i = 0; i <= height; i++) rule(page, fromX(i), 714 - 20 * i, 345, 714 - 20 * i);
    for (const x of [45, 145, 245, 345]) rule(page, x, 714, x, 714 - 20 * height);
  }
  const header = ['Team', 'Member', 'Room'];
  const body = [
    ['Sales', 'Ann', '101'],
    ['Sales', 'Bob', '102'],
    ['Sales', 'Di', '103'],
    ['Legal', 'Cy', '201'],
  ];

  it('is read in rows when it is drawn a column at a time', async () => {
    expect(await readPdf(pdfOf([cellsOf([header, ...body]).sort((a, b) => a[1] - b[1])]))).toEqual(
      rows(header, ...body),
    );
  });

  it.each([true, false])('repeats a cell that spans rows (borders: %s)', async (hasBorders) => {
    // Only borders can show that a label in the middle of its rows belongs to the row above it.
    const shown = body.map(([team, ...rest], i) => [i === Number(hasBorders) || i === 3 ? team : '', ...rest]);
    const pdf = await pdfOf([cellsOf([header, ...shown])]);
    if (hasBorders) drawBorders(pdf.getPage(0), 5, (i) => (i === 2 || i === 3 ? 145 : 45));
    expect(await readPdf(pdf)).toEqual(rows(header, ...body));
  });

  it.each([true, false])('keeps its header over many pages (borders: %s)', async (hasBorders) => {
    const long = Array.from({ length: 89 }, (_, i) => [
      ['Sales', 'Legal', 'Bath'][i % 3],
      `Member ${i}`,
      `${100 + 7 * i}`,
    ]);
    const pdf = await pdfOf([0, 30, 60].map((start) => cellsOf([header, ...long].slice(start, start + 30))));
    if (hasBorders) for (const page of pdf.getPages()) drawBorders(page, 30);
    const blocks = await placed('a.pdf', await pdf.save());
    expect(blocks).toEqual(long.map((cells, i) => ({ ...row(header, cells), page: 1 + Math.floor((i + 1) / 30) })));
  });

  it('takes sections, and labels over groups of columns, with no borders', async () => {
    const sections = [['Item', 'Price'], ['Lunch'], ['Soup', '$5'], ['Dinner'], ['Steak', '$26']];
    const groups = [
      ['', '2023', '', '2024'],
      ['Region', 'Sales', 'Profit', 'Sales', 'Profit'],
      ['North', '100', '10', '200', '20'],
    ];
    expect(await readPdf(pdfOf([cellsOf(sections)]))).toEqual(
      rows(['Section', 'Item', 'Price'], ['Lunch', 'Soup', '$5'], ['Dinner', 'Steak', '$26']),
    );
    expect(await readPdf(pdfOf([cellsOf(groups)]))).toEqual([
      row(['Region', '2023 Sales', '2023 Profit', '2024 Sales', '2024 Profit'], groups[2]),
    ]);
  });
});
