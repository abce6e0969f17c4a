/**
 * Times each format on a small and a large generated file, each in a new process, and a walk of 20,000 files.
 * After a build: `npx tsx packages/documents/bench/speed.ts [FORMAT...]`
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  addScan,
  docxOf,
  epubOf,
  mailOf,
  odfOf,
  pdfOf,
  pictureOf,
  pptxOf,
  shapeOf,
  sheetOf,
  xlsxOf,
} from '../test/files.ts';

const many = <Item>(count: number, make: (i: number) => Item) => Array.from({ length: count }, (_, i) => make(i));
const each = (count: number, make: (i: number) => string) => many(count, make).join('');
const sentence = (i: number) => `Boat ${i} left the harbour at dawn with ${i % 97} crates of apples.`;
const record = (i: number) => (i === 0 ? ['Boat', 'Port', 'Crates', 'Weight'] : [`Boat ${i}`, 'Leeds', i % 97, i / 8]);
const page = (first: number, lines = 45) => many(lines, (i) => [sentence(first + i), 50, 740 - 15 * i]);
const odfRow = (i: number) =>
  `<table:table-row>${record(i)
    .map((cell) => `<table:table-cell><text:p>${cell}</text:p></table:table-cell>`)
    .join('')}</table:table-row>`;

/** Each makes a file of so many sentences or rows. */
const MAKERS: Record<string, (count: number) => string | Uint8Array | Promise<Uint8Array>> = {
  txt: (count) => each(count, (i) => `${sentence(i)}\n\n`),
  md: (count) => each(count, (i) => `*${sentence(i)}*\n\n`),
  rst: (count) => each(count, (i) => `*${sentence(i)}*\n\n`),
  html: (count) => each(count, (i) => `<p>${sentence(i)}</p>\n`),
  ipynb: (count) => JSON.stringify({ cells: many(count, (i) => ({ cell_type: 'markdown', source: sentence(i) })) }),
  csv: (count) => many(count, record).join('\n'),
  xlsx: (count) => xlsxOf({ Boats: sheetOf(many(count, record)) }),
  ods: (count) => odfOf('spreadsheet', `<table:table table:name="Boats">${each(count, odfRow)}</table:table>`),
  docx: (count) => docxOf(each(count, (i) => `<w:p><w:r><w:t>${sentence(i)}</w:t></w:r></w:p>`)),
  odt: (count) =>
    odfOf(
      'text',
      each(count, (i) => `<text:p>${sentence(i)}</text:p>`),
    ),
  pptx: (count) => pptxOf(many(count / 20, (i) => shapeOf('body', ...many(20, (at) => sentence(20 * i + at))))),
  epub: (count) => epubOf(many(count / 100, (i) => each(100, (at) => `<p>${sentence(100 * i + at)}</p>`))),
  mbox: (count) =>
    each(
      count / 20,
      (i) => `From ann Mon Jan  1 10:00:00 2024\n${mailOf(`Log ${i}`, many(20, sentence).join('\n\n'))}\n`,
    ),
  pdf: async (count) => (await pdfOf(many(count / 50, (i) => page(50 * i, 50)))).save(),
};

const folder = mkdtempSync(join(tmpdir(), 'speed-'));
const LIBRARY = new URL('../dist/node.js', import.meta.url).href;

function timed(work: string, path: string): string {
  const script = `const start = performance.now(); const { findFiles, loadFile } = await import('${LIBRARY}');
    const files = await findFiles(process.argv[1]); ${work}
    console.log(((performance.now() - start) / 1000).toFixed(2), 's,', process.resourceUsage().maxRSS >> 10, 'MB');`;
  // A process starts with its parent's peak memory, so a small shell stands between.
  return execFileSync('sh', ['-c', '"$@" && :', 'sh', process.execPath, '--input-type=module', '-e', script, path], {
    encoding: 'utf8',
  }).trim();
}

function timeFile(name: string, content: string | Uint8Array): string {
  writeFileSync(join(folder, name), content);
  return timed('const { cause } = await loadFile(files[0]); if (cause) throw new Error(cause);', join(folder, name));
}

const wanted = (name: string) => process.argv.length === 2 || process.argv.includes(name);
try {
  for (const [format, make] of Object.entries(MAKERS).filter(([format]) => wanted(format))) {
    console.log(
      format,
      '\t100:',
      timeFile(`a.${format}`, await make(100)),
      '\t100,000:',
      timeFile(`a.${format}`, await make(100_000)),
    );
  }
  if (wanted('ocr')) {
    const [picture, scan] = [await pictureOf(pdfOf([page(0)])), await pdfOf([])];
    for (let i = 0; i < 5; i++) addScan(scan, picture);
    console.log(
      'OCR\tone picture:',
      timeFile('a.pgm', picture),
      '\t5 scanned pages:',
      timeFile('a.pdf', await scan.save()),
    );
  }
  if (wanted('walk')) {
    for (let i = 0; i < 20_000; i++) {
      if (i < 200) mkdirSync(join(folder, 'tree', `${i}`), { recursive: true });
      writeFileSync(join(folder, 'tree', `${i % 200}`, `${i}.md`), '');
    }
    writeFileSync(join(folder, 'tree', '.gitignore'), 'node_modules/\n*.log\n/out\n');
    console.log('findFiles\t20,000 files:', timed('', join(folder, 'tree')));
  }
} finally {
  rmSync(folder, { recursive: true });
}
