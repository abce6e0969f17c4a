import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { parseDocument } from '../src/index.ts';
import { code, heading, item, paragraph, parse, placed, row, step } from './blocks.ts';
import { docxOf, pdfOf } from './files.ts';

it('refuses a file past the limit of its format, and a format that it lacks', async () => {
  await expect(parseDocument(new Uint8Array(32 * 2 ** 20 + 1), { name: 'a.md' })).rejects.toThrow(/larger than 32 MB/);
  await expect(parseDocument(Buffer.from('a'), { format: 'rtf' })).rejects.toThrow(/format: expected one of/);
});

it('takes a no-break space in Markdown for a space', async () => {
  expect(await parse('a.md', '#\u00a0Oaks\nThey grow.')).toEqual([heading('Oaks'), paragraph('They grow.')]);
});

describe('plain text', () => {
  const text =
    'Garden\n======\nThe oak was planted by the gardener of Mr.\nSmith in\n1987. It is tall.\n\n- a spade\n- a rake with\n  long teeth\n';
  const blocks = [
    heading('Garden'),
    paragraph('The oak was planted by the gardener of Mr. Smith in 1987. It is tall.'),
    item('a spade'),
    item('a rake with long teeth'),
  ];

  it.each([
    ['as it is', text],
    ['with Windows line ends', text.replaceAll('\n', '\r\n')],
    ['with a byte-order mark', `\ufeff${text}`],
    ['as UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['with colour codes', text.replace('oak', '\x1b[32moak\x1b[0m')],
  ])('is read %s', async (_, content) => expect(await parse('a.txt', content)).toEqual(blocks));

  it('gives numbers, lines, code and a table with tabs', async () => {
    const text =
      'Boiler\n======\n\n1. Close it.\n2.\tWait for\n   the fan.\n\n```\ngo()\n```\nName\tAge\nAnn\t30\n\nThat is all.';
    expect(await placed('a.txt', text)).toEqual([
      { ...heading('Boiler'), line: 1 },
      { ...step(1, 'Close it.'), line: 4 },
      { ...step(2, 'Wait for the fan.'), line: 5 },
      { ...code('go()'), line: 8 },
      { ...row(['Name', 'Age'], ['Ann', '30']), line: 12 },
      { ...paragraph('That is all.'), line: 14 },
    ]);
  });

  it('keeps a title and notes without full stops apart', async () => {
    expect(
      await parse('a', 'Ann keeps bees\nBob keeps goats\n\nOaks\nAn oak lives for centuries in good soil.'),
    ).toEqual([
      paragraph('Ann keeps bees'),
      paragraph('Bob keeps goats'),
      heading('Oaks', 2),
      paragraph('An oak lives for centuries in good soil.'),
    ]);
  });

  it('gives the same paragraph at any wrap width', async () => {
    const prose =
      'In 1843 Ada Lovelace wrote to Charles Babbage. The Analytical Engine, she told Lord Byron’s old friend Dr. King, could weave Bernoulli Numbers. Nobody in Victorian London built it.';
    for (let width = 30; width < 120; width++) {
      const wrapped = prose.replace(new RegExp(`(.{1,${width}})(?: |$)`, 'g'), '$1\n');
      expect(await parse('a.txt', wrapped)).toEqual([paragraph(prose)]);
      expect(await parse('a.md', wrapped)).toEqual([paragraph(prose)]);
    }
  });
});

const latin1 = (text) => Buffer.from(text, 'latin1');

it.each([
  ['a.txt', latin1('The caf\xe9 opens at 9 o\x92clock.\r\n'), [paragraph('The café opens at 9 o’clock.')]],
  ['a.csv', latin1('Name;City\r\nJos\xe9;M\xe1laga\r\n'), [row(['Name', 'City'], ['José', 'Málaga'])]],
  ['a.csv', latin1('Item,Price\nTea,\xa35\n'), [row(['Item', 'Price'], ['Tea', '£5'])]],
  [
    'a.csv',
    Buffer.from('96bc914f2c93738e730d0a936392862c938c8b9e0d0a', 'hex'),
    [row(['名前', '都市'], ['田中', '東京'])],
  ],
  ['a.txt', Buffer.from('cff0e8e2e5f22c20eae0ea20e4e5ebe03f', 'hex'), [paragraph('Привет, как дела?')]],
  [
    'a.txt',
    Buffer.from('\ufeffName\tCity\r\nJosé\t"San\nJosé"\r\n', 'utf16le'),
    [row(['Name', 'City'], ['José', 'San José'])],
  ],
  ['a.txt', Buffer.from('The oak is tall.', 'utf16le'), [paragraph('The oak is tall.')]],
  ['a.html', '<meta charset="iso-8859-1"><p>The café opens.', [paragraph('The café opens.')]],
])('reads %s in the encoding that it is in (%#)', async (name, content, blocks) => {
  expect(await parse(name, content)).toEqual(blocks);
});

it('goes by the content where the name is missing or wrong', async () => {
  const pdf = await (await pdfOf([[['Oaks grow.', 50, 700]]])).save();
  for (const [name, content] of [
    ['', pdf],
    ['a.docx', pdf],
    ['a.docx', docxOf('<w:p><w:t>Oaks grow.</w:t></w:p>')],
  ]) {
    expect(await parse(name, content)).toEqual([paragraph('Oaks grow.')]);
  }
  expect(await parse('a', 'BMW makes cars.')).toEqual([paragraph('BMW makes cars.')]);
});

it.each([
  ['a.txt', '', /empty/],
  ['a.txt', ' \n- \n', /no text/],
  ['a.bin', [0x89, 0x50, 0, 0], /binary/],
  ['a.pdf', 'Hello.', /not a PDF/],
  ['a.docx', 'Hello.', /not a DOCX/],
  ['a.xlsx', docxOf(''), /not an XLSX/],
  ['a.eml', 'Hello.', /not a mail/],
  ['a.ipynb', '{"cells":', /not a notebook/],
  ['a.txt', '{\\rtf1 Hello.}', /RTF file; save it as DOCX/],
  ['a.MP3', 'x', /sound recording; read a transcript/],
  ['a.mov', 'x', /video/],
  ['a.doc', 'x', /old Word file; save it as DOCX/],
  ['a.xls', 'x', /Excel file; save it as XLSX/],
  ['a.heic', 'x', /save it as PNG or JPEG/],
  ['export.brain', 'x', /exported brain; load it with `brain import`/],
  ['a', gzipSync('Hello.'), /archive; unpack it/],
  ['a.html', '<b>'.repeat(3000), /nest/],
  ['a.rst', `${'- '.repeat(3000)}a`, /nest/],
  ['a.csv', `${'a,'.repeat(2000)}\n${'b\n'.repeat(2000)}`, /almost empty/],
])('refuses %s with the cause (%#)', (name, content, cause) => expect(parse(name, content)).rejects.toThrow(cause));
