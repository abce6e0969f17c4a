import { readdirSync } from 'node:fs';
import { degrees } from '@cantoo/pdf-lib';
import { expect, it, onTestFinished, vi } from 'vitest';
import { heading, paragraph, parse, placed, rows, unread } from './blocks.ts';
import { addScan, pdfOf, pictureOf } from './files.ts';

const SENTENCE = 'The gate of the harbour is locked at night.';
const table = [
  ['Boat', 'Crew', 'Built'],
  ['Puffin', '12', '1988'],
  ['Tern', '45', '1994'],
];
const page = [
  ['Harbour rules', 50, 720, 24],
  [SENTENCE, 50, 680],
  ...table.flatMap((cells, i) => cells.map((text, at) => [text, 50 + 90 * at, 640 - 18 * i])),
];
const blocks = [heading('Harbour rules'), paragraph(SENTENCE), ...rows(...table)];
const picture = await pictureOf(pdfOf([page]));

async function partlyScanned() {
  const pdf = await pdfOf([[['This page is typed.', 50, 700]]]);
  addScan(pdf, picture).drawText('2', { x: 400, y: 30, size: 10 });
  return pdf.save();
}

it('reads the scanned pages among typed ones, and writes no file', async () => {
  const before = readdirSync('.');
  expect(await placed('a.pdf', await partlyScanned())).toEqual([
    { ...paragraph('This page is typed.'), page: 1 },
    ...blocks.map((block) => ({ ...block, page: 2 })),
  ]);
  expect(readdirSync('.')).toEqual(before);
});

it('reads a picture that lies on its side', async () => {
  const pdf = await pdfOf([page]);
  pdf.getPage(0).setRotation(degrees(270));
  expect(await parse('a.pgm', await pictureOf(pdf))).toEqual(blocks);
});

it('reads every page of a TIFF', async () => {
  const [side, start] = [3000, picture.length - 3000 ** 2];
  // Each page is a strip of the picture: the heading, and then the sentence.
  const directory = (top, next) => {
    const tags = [
      [256, side],
      [257, 150],
      [258, 8],
      [262, 1],
      [273, 200 + side * top],
      [279, side * 150],
    ];
    const entries = tags.map(([tag, value]) => Buffer.from(Uint32Array.of(tag | (4 << 16), 1, value).buffer));
    return Buffer.concat([Buffer.of(tags.length, 0), ...entries, Buffer.of(next, 0, 0, 0)]);
  };
  const head = Buffer.concat([Buffer.from('II*\0\x08\0\0\0'), directory(200, 86), directory(370, 0)], 200);
  expect(
    (await placed('a.tif', Buffer.concat([head, picture.subarray(start)]))).map(({ text, page }) => [text, page]),
  ).toEqual([
    ['Harbour rules', 1],
    [SENTENCE, 2],
  ]);
});

it('refuses a picture with no text, and one too large to decode', async () => {
  const waves = Uint8Array.from(
    { length: 400 ** 2 },
    (_, i) => 128 + 100 * Math.sin(i / 3000) * Math.cos((i % 400) / 30),
  );
  await expect(parse('a.pgm', Buffer.concat([Buffer.from('P5\n400 400\n255\n'), waves]))).rejects.toThrow(
    /^it holds no text$/,
  );
  await expect(parse('a.pgm', 'P5\n90000 90000\n255\n')).rejects.toThrow(/more than 64 megapixels/);
});

it('names the pages that it cannot read, and the command that installs OCR', async () => {
  const { nodeRequire } = await import('../src/host.ts');
  const { resolve } = nodeRequire;
  const missing = vi
    .spyOn(nodeRequire, 'resolve')
    .mockImplementation((name) => resolve(name.replace('tesseract', 'absent')));
  onTestFinished(() => missing.mockRestore());
  const advice = 'npm install tesseract.js @tesseract.js-data/eng';
  await expect(parse('a.pgm', picture)).rejects.toThrow(advice);
  expect(await parse('a.pdf', await partlyScanned())).toEqual([
    paragraph('This page is typed.'),
    unread(`page 2.*${advice}`),
  ]);
});
