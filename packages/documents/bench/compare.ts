/**
 * Compares the words of each file in a folder with those that an independent program reads from it.
 * Needs pdftotext, LibreOffice, pandoc and Python: `npx tsx --conditions=@brain/source bench/compare.ts FOLDER [--words]`
 */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { parseArgs } from 'node:util';
import type { Block } from '../src/index.ts';
import { loadDocuments } from '../src/node.ts';

const run = (command: string, args: string[], input?: string) =>
  execFileSync(command, args, { encoding: 'utf8', input, maxBuffer: 2 ** 30, stdio: 'pipe' });

function libreOffice(path: string, filter: string, read = (file: string) => readFileSync(file, 'utf8')): string {
  const folder = mkdtempSync(join(tmpdir(), 'compare-'));
  try {
    run('soffice', ['--headless', '--convert-to', filter, '--outdir', folder, path]);
    return readdirSync(folder)
      .map((name) => read(join(folder, name)))
      .join('\n');
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const PLAIN = ['--to=plain', '--wrap=none', '--columns=1000'];
const PYTHON_MAIL = `import email, email.policy, sys
mail = email.message_from_binary_file(open(sys.argv[1], 'rb'), policy=email.policy.default)
for key in 'Subject', 'From', 'To', 'Cc', 'Date':
    if mail[key]: print(key.replace('Subject', ''), mail[key].replace('<', '&lt;'))
for part in [mail.get_body(('html', 'plain')), *mail.iter_attachments()]:
    if part.get_content_maintype() == 'text': print(part.get_filename(''), part.get_content())`;

/** A picture or a scan is compared with the text that it was made from, kept beside it as `NAME.truth`. */
function theirText(path: string, format: string): string | undefined {
  if (existsSync(`${path}.truth`)) return readFileSync(`${path}.truth`, 'utf8');
  const pdf = (file: string) => run('pdftotext', [file, '-']);
  if (format === 'pdf') return pdf(path);
  if (/^(docx|odt)$/.test(format)) return libreOffice(path, 'txt:Text (encoded):UTF8');
  if (/^(pptx|odp)$/.test(format)) return libreOffice(path, 'pdf', pdf);
  if (/^(xlsx|ods)$/.test(format))
    return libreOffice(path, 'csv:Text - txt - csv (StarCalc):9,34,76,1,,0,false,true,true,false,false,-1');
  if (format === 'eml') return run('pandoc', ['--from=html', ...PLAIN], run('python3', ['-c', PYTHON_MAIL, path]));
  if (/^(html|rst|epub|ipynb|md)$/.test(format))
    return run('pandoc', [`--from=${format.replace('md', 'gfm')}`, ...PLAIN, path]);
  return undefined;
}

/** A table's header counts once, as it does in the file. */
function ourText(blocks: Block[]): string {
  const texts = blocks.map((block, i) => {
    if (block.type === 'unread') return '';
    if (block.type !== 'row') return `${(block.type === 'item' && block.number) || ''} ${block.text}`;
    const before = blocks[i - 1];
    return [...(before?.type === 'row' && before.header === block.header ? [] : block.header), ...block.cells].join(
      ' ',
    );
  });
  return texts.join('\n');
}

const wordsOf = (text: string) =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/(?<=\d),(?=\d)/g, '')
    .match(/[\p{L}\p{N}]+/gu) ?? [];

/** The words of `all` that are left once each of `others` has struck one out. */
function without(all: string[], others: string[]): string[] {
  const counts = new Map<string, number>();
  for (const word of others) counts.set(word, (counts.get(word) ?? 0) + 1);
  return all.filter((word) => (counts.set(word, (counts.get(word) ?? 0) - 1).get(word) ?? 0) < 0);
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { words: { type: 'boolean' } } });
const totals = new Map<string, number[]>();
for await (const loaded of loadDocuments(positionals, { passOver: (path) => path.endsWith('.truth') })) {
  const { path } = loaded;
  const format = existsSync(`${path}.truth`) ? 'OCR' : extname(path).slice(1);
  if ('cause' in loaded) console.error(`${path}: ${loaded.cause}`);
  const theirs = wordsOf(theirText(path, format) ?? '');
  if (theirs.length === 0) continue;
  const ours = 'cause' in loaded ? [] : wordsOf(ourText(loaded.document.blocks));
  const [lost, invented] = [without(theirs, ours), without(ours, theirs)];
  if (values.words && lost.length + invented.length > 0) {
    console.log(
      `${path}\n  lost ${lost.length}: ${lost.slice(0, 60).join(' ')}\n  invented ${invented.length}: ${invented.slice(0, 60).join(' ')}`,
    );
  }
  const counts = [1, theirs.length, lost.length, ours.length, invented.length];
  totals.set(
    format,
    counts.map((count, i) => count + (totals.get(format)?.[i] ?? 0)),
  );
}
const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
console.table(
  [...totals].map(([format, [files, words, lost, ours, invented]]) => ({
    format,
    files,
    words,
    kept: percent(1 - lost / words),
    invented: percent(invented / ours),
  })),
);
