import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { heading, paragraph, parse, placed, row, rows } from './blocks.ts';

describe('CSV', () => {
  const marks = [row(['Name', 'Score'], ['Ada', '9,5']), row(['Name', 'Score'], ['Alan', '8,25'])];

  it.each([
    'Name,Score\nAda,"9,5"\nAlan,"8,25"',
    'Name, Score\nAda, "9,5"\nAlan, "8,25"\n',
    'Name;Score\r\n;\r\nAda;9,5\r\n\r\nName;Score\r\nAlan;8,25\r\n',
    'sep=|\nName|Score\nAda|9,5\nAlan|8,25',
    'Name\tScore\nAda\t9,5\nAlan\t8,25',
  ])('reads %j', async (text) => expect(await parse('a.csv', text)).toEqual(marks));

  it('finds the header under a title', async () => {
    expect(await parse('a.csv', 'Marks;\n\nName;Score\nAda;9,5\nAlan;8,25')).toEqual([paragraph('Marks'), ...marks]);
  });

  it('gives back any cells under any separator', async () => {
    const cell = fc.stringMatching(/^[a-z][a-z,;|"]{0,6}$/);
    const table = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(table, fc.constantFrom(',', ';', '\t'), async (cells, delimiter) => {
      const text = Papa.unparse([['A', 'B', 'C'], ...cells], { delimiter, quotes: true });
      expect(await parse('a.csv', text)).toEqual(cells.map((line) => row(['A', 'B', 'C'], line)));
    });
    await fc.assert(property, { seed: 1 });
  });

  it('takes a stray quote for a character', async () => {
    expect(await parse('a.csv', 'Product,Size\n"Big" monitor,27"\n"Open,14"x\n"Wide, flat",10"\n')).toEqual(
      rows(['Product', 'Size'], ['"Big" monitor', '27"'], ['"Open', '14"x'], ['Wide, flat', '10"']),
    );
  });

  it('gives the row that a spreadsheet shows, and the line of the file', async () => {
    const blocks = await placed('a.csv', 'sep=;\nName;Note\nAnn;"two\nlines"\n\nBob;one');
    expect(blocks.map(({ row, line }) => [row, line])).toEqual([
      [2, 3],
      [4, 6],
    ]);
  });

  it('loses no cell, and gives each row as many as its header has', async () => {
    const cell = fc.constantFrom('', '', 'Ann', 'total', 'Price', '12', '2024', '5 kg', 'Note:', 'It ends.');
    const property = fc.asyncProperty(fc.array(fc.array(cell, { maxLength: 5 }), { maxLength: 9 }), async (table) => {
      const blocks = await parse('a.csv', `sep=,\nfirst\n${table.join('\n')}`);
      const text = JSON.stringify(blocks);
      for (const each of table.flat()) expect(text).toContain(each.replace(':', ''));
      for (const block of blocks) expect(block.cells?.length).toBe(block.header?.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});

describe('the shape of a table', () => {
  const years = ['Region', '2023 Sales', '2023 Profit', '2024 Sales', '2024 Profit'];
  const north = ['North', '100', '10', '200', '20'];
  const menu = rows(['Section', 'Item', 'Price'], ['Lunch', 'Soup', '$5'], ['Dinner', 'Steak', '$26']);

  it.each([
    [
      'a form',
      'Invoice number,1042\nCustomer,Acme\nTotal,300 dollars',
      ['Invoice number: 1042', 'Customer: Acme', 'Total: 300 dollars'].map(paragraph),
    ],
    ['a form of names', 'Name,Ann Lee\nCity,Leeds\nAge,30', ['Name: Ann Lee', 'City: Leeds', 'Age: 30'].map(paragraph)],
    ['a form with colons', 'Name:,Ann,Age:,30\nCity:,Leeds,,', ['Name: Ann', 'Age: 30', 'City: Leeds'].map(paragraph)],
    ['no header', 'Ann,Leeds,30\nBob,York,41', rows(['', '', ''], ['Ann', 'Leeds', '30'], ['Bob', 'York', '41'])],
    ['no header over like things', 'rent,900\nfood,300', rows(['', ''], ['rent', '900'], ['food', '300'])],
    [
      'a title and a note right above',
      'Staff\nDate,2024-01-31\nName,Town,Age\nAnn,Leeds,30',
      [paragraph('Staff'), paragraph('Date: 2024-01-31'), row(['Name', 'Town', 'Age'], ['Ann', 'Leeds', '30'])],
    ],
    [
      'a title right above',
      'Staff,,\nName,Town,Age\nAnn,Leeds,30',
      [paragraph('Staff'), row(['Name', 'Town', 'Age'], ['Ann', 'Leeds', '30'])],
    ],
    ['a header over words', 'Country,Capital\nFrance,Paris', [row(['Country', 'Capital'], ['France', 'Paris'])]],
    [
      'a header in German',
      'Vorname,Stadt,Gehalt\nAnn,Leeds,30',
      [row(['Vorname', 'Stadt', 'Gehalt'], ['Ann', 'Leeds', '30'])],
    ],
    [
      'names that look like values',
      'Region,FY2023,2024 sales\nNorth,100,200',
      [row(['Region', 'FY2023', '2024 sales'], ['North', '100', '200'])],
    ],
    ['years for names', 'Region,2023,2024\nNorth,100,200', [row(['Region', '2023', '2024'], ['North', '100', '200'])]],
    ['two header rows', `Region,2023,,2024,\n,Sales,Profit,Sales,Profit\n${north}`, [row(years, north)]],
    [
      'labels at the right of their groups',
      `,,2023,,2024\nRegion,Sales,Profit,Sales,Profit\n${north}`,
      [row(years, north)],
    ],
    [
      'sections',
      'Item,Price,Size\nLunch,,\nSoup,$5,S\nDinner,,\nPie,$7,L',
      rows(['Section', 'Item', 'Price', 'Size'], ['Lunch', 'Soup', '$5', 'S'], ['Dinner', 'Pie', '$7', 'L']),
    ],
    [
      'gaps that are no sections',
      'Name,Age\nAnn,\nBob,41\nCy',
      rows(['Name', 'Age'], ['Ann', ''], ['Bob', '41'], ['Cy', '']),
    ],
    [
      'a row longer than its header',
      'Name,Age\nAnn,30\nBob,41,late',
      rows(['Name', 'Age', ''], ['Ann', '30', ''], ['Bob', '41', 'late']),
    ],
    [
      'an empty row within',
      'Name,Town\nAnn,Leeds\n\nBob,Bath\nCy,York',
      rows(['Name', 'Town'], ['Ann', 'Leeds'], ['Bob', 'Bath'], ['Cy', 'York']),
    ],
    [
      'one table under another',
      'Name,Age\nAnn,30\n\nPrices\nItem,Cost\nTea,2\n\nTax is extra.',
      [
        row(['Name', 'Age'], ['Ann', '30']),
        paragraph('Prices'),
        row(['Item', 'Cost'], ['Tea', '2']),
        paragraph('Tax is extra.'),
      ],
    ],
    [
      'two side by side',
      'Name,Age,,Item,Cost\nAnn,30,,Tea,2\nBob,41',
      [...rows(['Name', 'Age'], ['Ann', '30'], ['Bob', '41']), row(['Item', 'Cost'], ['Tea', '2'])],
    ],
  ])('%s', async (_, text, blocks) => expect(await parse('a.csv', text)).toEqual(blocks));

  it('sections that span', async () => {
    const html =
      '<table><tr><th>Item<th>Price<tr><th colspan=2>Lunch<tr><td>Soup<td>$5<tr><th colspan=2>Dinner<tr><td>Steak<td>$26</table>';
    expect(await parse('a.html', html)).toEqual(menu);
  });

  it('follows spans, side headers and tables used for layout', async () => {
    const spans =
      '<table><tr><th rowspan=2>Land<th colspan=2>Size<tr><th>Area<th>People<tr><td rowspan=2>Peru<td>1<td>2<tr><td>3<td>4</table>';
    const header = ['Land', 'Size Area', 'Size People'];
    expect(await parse('a.htm', spans)).toEqual([row(header, ['Peru', '1', '2']), row(header, ['Peru', '3', '4'])]);
    const side = '<table><tr><th>Born<td>1815<tr><th>Died<td>1852</table>';
    expect(await parse('a.htm', side)).toEqual([paragraph('Born: 1815'), paragraph('Died: 1852')]);
    const layout = '<table><tr><td><h1>Oaks</h1><td><p>They grow.<tr><td>Slowly.<td></table>';
    expect(await parse('a.htm', layout)).toEqual([heading('Oaks'), paragraph('They grow.'), paragraph('Slowly.')]);
  });
});
