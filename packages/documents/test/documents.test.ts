import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parseDocument } from '../src/index.ts';
import { loadDocuments } from '../src/node.ts';
import { heading, item, paragraph, parse, row } from './blocks.ts';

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

describe('markup', () => {
  it('reads Markdown without its marks', async () => {
    const markdown =
      '---\ntitle: Notes\n---\n## Oaks\nAn **oak** has [acorns](x).[^1]\n\n- one\n  - two\n\n| Tree | Age |\n|-|-|\n| Oak | 90 |\n\n```\nif (a < b)\n  go();\n```\n';
    expect(await parse('A.MD', markdown)).toEqual([
      heading('Notes'),
      heading('Oaks', 2),
      paragraph('An oak has acorns.'),
      item('one'),
      item('two'),
      row(['Tree', 'Age'], ['Oak', '90']),
      { type: 'code', text: 'if (a < b)\n  go();' },
    ]);
  });

  it('reads what a page shows, in the encoding that it declares', async () => {
    const html =
      '<meta charset=windows-1252><title>T</title><script>no()</script><nav>Home</nav><p hidden>x<p>Caf\xe9 \x93au\x94 &amp; 10<sup>3</sup>' +
      '<sup><a href=#n>[1]</a></sup> cups.<dl><dt>Oak<dd><p>a tree</dl>';
    expect(await parse('a.html', Buffer.from(html, 'latin1'))).toEqual([
      paragraph('Café “au” & 10³ cups.'),
      item('Oak: a tree'),
    ]);
  });

  it('follows spans, side headers and tables used for layout', async () => {
    const spans =
      '<table><tr><th rowspan=2>Land<th colspan=2>Size<tr><th>Area<th>People<tr><td rowspan=2>Peru<td>1<td>2<tr><td>3<td>4</table>';
    const header = ['Land', 'Size Area', 'Size People'];
    expect(await parse('a.htm', spans)).toEqual([row(header, ['Peru', '1', '2']), row(header, ['Peru', '3', '4'])]);
    const side = '<table><tr><th>Born<td>1815<tr><th>Died<td>1852</table>';
    expect(await parse('a.htm', side)).toEqual([row(['Born'], ['1815']), row(['Died'], ['1852'])]);
    const layout = '<table><tr><td><h1>Oaks</h1><td><p>They grow.<tr><td>Slowly.<td></table>';
    expect(await parse('a.htm', layout)).toEqual([heading('Oaks'), paragraph('They grow.'), paragraph('Slowly.')]);
  });
});

describe('tables', () => {
  const rows = [row(['Name', 'Score'], ['Ada', '9,5']), row(['Name', 'Score'], ['Alan', '8,25'])];

  it.each([
    'Name,Score\nAda,"9,5"\nAlan,"8,25"',
    'Name, Score\nAda, "9,5"\nAlan, "8,25"\n',
    'Name;Score\r\n;\r\nAda;9,5\r\n\r\nName;Score\r\nAlan;8,25\r\n',
    'sep=|\nName|Score\nAda|9,5\nAlan|8,25',
    'Name\tScore\nAda\t9,5\nAlan\t8,25',
  ])('reads %j', async (text) => expect(await parse('a.csv', text)).toEqual(rows));

  it('finds the header under a title', async () => {
    expect(await parse('a.csv', 'Marks;\n\nName;Score\nAda;9,5\nAlan;8,25')).toEqual([paragraph('Marks'), ...rows]);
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
});

it.each([
  ['a.txt', '', /empty/],
  ['a.txt', ' \n- \n', /no text/],
  ['a.png', [0x89, 0x50, 0, 0], /binary/],
  ['a.txt', [0x43, 0x61, 0x66, 0xe9, 0x2e], /save it as UTF-8/],
  ['a.pdf', 'Hello.', /not a PDF/],
  ['a.docx', 'Hello.', /not a DOCX/],
  ['a.rtf', '{\\rtf1 Hello.}', /\.rtf files are not read/],
  ['a.csv', 'A,B\n1,2\n"3,4\n5,6', /row 3 has a quote/],
  ['a.html', '<b>'.repeat(3000), /nest/],
])('refuses %s with the cause (%#)', (name, content, cause) => expect(parse(name, content)).rejects.toThrow(cause));

it.skipIf(process.platform === 'win32')(
  'walks a folder past hidden, ignored and special files and link loops',
  async () => {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'documents-')));
    onTestFinished(() => rmSync(root, { recursive: true }));
    const files = {
      '.git/HEAD': 'x',
      '.gitignore': '*.log\nout/\n',
      'outside.txt': 'Outside.',
      'notes/.hidden': 'Hidden.',
      'notes/a.txt': 'A.',
      'notes/a.log': 'Ignored.',
      'notes/empty.txt': '',
      'notes/out/b.txt': 'Ignored.',
      'notes/deep/.gitignore': '!kept.log\n',
      'notes/deep/kept.log': 'Kept.',
    };
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text);
    }
    for (const [target, name] of [
      ['..', 'deep/up'],
      ['..', 'above'],
      ['self', 'self'],
      ['a.txt', 'same.txt'],
    ]) {
      symlinkSync(target, join(root, 'notes', name));
    }
    execFileSync('mkfifo', [join(root, 'notes/pipe')]);
    mkdirSync(join(root, 'bare'));
    const load = async (...paths) => {
      const found = [];
      for await (const one of loadDocuments(paths.map((path) => join(root, path)))) {
        found.push(one.document ? relative(root, one.document.source) : `${relative(root, one.path)}: ${one.cause}`);
      }
      return found;
    };
    expect(await load('notes')).toEqual(['notes/a.txt', 'notes/deep/kept.log', 'notes/empty.txt: it is empty']);
    expect(await load('notes/out', 'notes/a.log', 'gone', 'bare', 'notes/pipe')).toEqual([
      'notes/out/b.txt',
      'notes/a.log',
      'gone: no such file or directory',
      'bare: it holds no files to read',
      'notes/pipe: it is a device, pipe or socket, not a file',
    ]);
  },
);
