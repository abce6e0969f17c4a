import { deflateSync } from 'node:zlib';
import { degrees, PDFDocument } from 'pdf-lib';
import { expect, it } from 'vitest';
import { heading, item, paragraph, parse, row } from './blocks.ts';

/** Each page is a list of [text, x, y, size, bold]. An x of '+' goes on from the run before, and '-' steps back over its end. */
async function pdfOf(pages, { turned = false } = {}) {
  const pdf = await PDFDocument.create();
  const fonts = [await pdf.embedFont('Helvetica'), await pdf.embedFont('Helvetica-Bold')];
  for (const runs of pages) {
    const page = pdf.addPage([800, 800]);
    let right = 0;
    for (const [text, at, y, size = 12, bold = 0] of runs) {
      const x = { '+': right, '-': right - 5 }[at] ?? at;
      const place = turned ? { x: 800 - y, y: x, rotate: degrees(90) } : { x, y };
      page.drawText(text, { ...place, size, font: fonts[bold] });
      right = x + fonts[bold].widthOfTextAtSize(text, size);
    }
  }
  return pdf;
}
const read = async (pdf) => parse('a.pdf', await (await pdf).save());

it.each([false, true])('finds headings, paragraphs and tables across pages (turned: %s)', async (turned) => {
  const pages = [
    [
      ['Leaves', 50, 700, 20],
      ['A leaf makes sugar by photo-', 50, 670],
      ['synthesis in a state-', 50, 656],
      ['run garden and keeps', 50, 642],
      ['Botany 1', 50, 40],
    ],
    [
      ['LEAVES', 50, 760],
      ['2', 500, 760],
      ['it for the winter.', 50, 700],
      ['Old trees', 50, 674, 12, 1],
      ['Tree', 50, 660],
      ['Age', 200, 660],
      ['Oak', 50, 646],
      ['90', 200, 646],
      ['Botany 2', 50, 40],
    ],
  ];
  const pdf = await pdfOf(pages, { turned });
  pdf.getPage(0).drawText('DRAFT', { x: 200, y: 200, size: 60, rotate: degrees(45) });
  expect(await read(pdf)).toEqual([
    heading('Leaves'),
    paragraph('A leaf makes sugar by photosynthesis in a state-run garden and keeps it for the winter.'),
    heading('Old trees', 2),
    row(['Tree', 'Age'], ['Oak', '90']),
  ]);
});

it('keeps footnotes out of sentences, powers in them, and accents on their letters', async () => {
  const first = [
    ['Jos´', 50, 700],
    ['e has a shed', '-', 700],
    ['1', '+', 705, 7],
    [' of 9 m', '+', 700],
    ['2', '+', 705, 7],
    [' by the pond.', '+', 700],
    ['2', '+', 705, 7],
    ['He built the whole of it with Ann', 50, 686],
    ['1', 50, 103, 6],
    ['It is red.', '+', 100, 9],
    ['2 It holds carp.', 50, 89, 9],
  ];
  expect(await read(pdfOf([first, [['Smith in the spring of 1990.', 50, 700]]]))).toEqual([
    paragraph('José has a shed of 9 m² by the pond. He built the whole of it with Ann Smith in the spring of 1990.'),
    item('It is red.'),
    item('It holds carp.'),
  ]);
});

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
  expect(await read(pdfOf([order(table)]))).toEqual([
    row(header, ['Puffin', 'Carries mail to the outer islands', '1988']),
    row(header, ['Tern', 'Tows barges', '1994']),
    paragraph('Every boat is inspected in March by the harbour master.'),
  ]);
});

it('takes neither a list nor a form for a table', async () => {
  const page = [
    ['•', 50, 700, 8],
    ['Free fuel for every member of the Harbour', 80, 700],
    ['Board', 80, 686],
    ['(a)', 50, 660],
    ['Dogs are welcome.', 80, 660],
    ['(b)', 50, 646],
    ['Cats are not.', 80, 646],
    ['Name:', 50, 620],
    ['Ann', 150, 620],
    ['Age:', 50, 606],
    ['30', 150, 606],
    ['Bring these:', 50, 570],
    ['Oars', 80, 544],
    ['Rope', 80, 530],
  ];
  expect(await read(pdfOf([page]))).toEqual([
    ...['Free fuel for every member of the Harbour Board', 'Dogs are welcome.', 'Cats are not.'].map(item),
    ...['Name: Ann', 'Age: 30', 'Bring these:'].map(paragraph),
    ...['Oars', 'Rope'].map(item),
  ]);
});

it('keeps a total that stands at the foot of every page', async () => {
  const totals = ['Total 45 euros', 'Total 85 euros', 'Total 12 euros'];
  const pages = totals.map((total) => [
    ['Sent by ship.', 50, 700],
    [total, 50, 100],
  ]);
  expect(await read(pdfOf(pages))).toEqual(['Sent by ship.', ...totals].map(paragraph));
});

it('names the cause for a scan, a file cut short, and a stream that unpacks to a huge size', async () => {
  const cover = [['Oaks grow.', 50, 700]];
  await expect(read(pdfOf([[]]))).rejects.toThrow(/no text; scanned/);
  await expect(read(pdfOf([cover, [], [], []]))).rejects.toThrow(/only 1 of its 4 pages/);
  const pdf = await pdfOf([cover]);
  await expect(parse('a.pdf', (await pdf.save()).subarray(0, -30))).rejects.toThrow(/cut short/);
  const packed = deflateSync(deflateSync(Buffer.alloc(65 * 2 ** 20), { level: 1 }));
  pdf.context.register(pdf.context.stream(packed, { Filter: ['FlateDecode', 'FlateDecode'] }));
  await expect(read(pdf)).rejects.toThrow(/unpacks to more than 64 MB/);
});
