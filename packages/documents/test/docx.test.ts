import { expect, it } from 'vitest';
import { heading, item, paragraph, parse, row, step, unread } from './blocks.ts';
import { docxOf } from './files.ts';

const tag = (name, content = '', attributes = '') => `<w:${name} ${attributes}>${content}</w:${name}>`;
const set = (name, value) => `<w:${name} w:val="${value}"/>`;
const r = (text, settings = '') => tag('r', tag('rPr', settings) + tag('t', text));
const runs = (content) => (content.startsWith('<') ? content : r(content));
const p = (content, settings = '') => tag('p', tag('pPr', settings) + runs(content));
const tc = (text, settings = '') => tag('tc', tag('tcPr', settings) + p(text));
const tr = (...cells) => tag('tr', cells.map((cell) => (cell.startsWith('<') ? cell : tc(cell))).join(''));

const read = (body, others) => parse('a.docx', docxOf(body.join(''), others));

it.each(['a.docx', 'a.docm', 'a.DOTX'])('reads the headings, lists and tables of %s', async (name) => {
  const merged = tr(tc('Oak', set('vMerge', 'restart')), '90') + tr(tc('', tag('vMerge')), '12');
  const list = p('a &lt;b&gt; spade', tag('numPr', set('numId', 1)));
  const body = p('Oaks', set('pStyle', 'Heading1')) + list + tag('tbl', tr('Tree', 'Age') + merged);
  expect(await parse(name, docxOf(body))).toEqual([
    heading('Oaks'),
    item('a <b> spade'),
    row(['Tree', 'Age'], ['Oak', '90']),
    row(['Tree', 'Age'], ['Oak', '12']),
  ]);
});

it('finds headings by outline level, inherited style and bold type, but makes none of a fact', async () => {
  const styles =
    tag('style', set('name', 'Titre 2') + tag('pPr', set('outlineLvl', 1)), 'w:styleId="Titre2"') +
    tag('style', set('basedOn', 'Titre2'), 'w:styleId="Mine"');
  const bold = (text) => p(r(text, tag('b')));
  const body = [
    p('Fees', set('pStyle', 'Mine')),
    bold('Parking'),
    p('It is free.'),
    bold('The gate is shut'),
    p('Ring.'),
  ];
  expect(await read(body, { styles })).toEqual([
    heading('Fees', 2),
    heading('Parking', 6),
    ...['It is free.', 'The gate is shut', 'Ring.'].map(paragraph),
  ]);
});

it('reads what Word shows once the changes are accepted', async () => {
  const box = tag('drawing', tag('txbxContent', p('A box.')));
  const control = (content, settings = '') => tag('sdt', tag('sdtPr', settings) + tag('sdtContent', content));
  const power = '<m:sSup><m:e><m:r><m:t>c</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>';
  const body = [
    p('Fees 3', set('pStyle', 'TOC1')),
    p(r('The fee is ') + tag('del', r('10')) + r('15', tag('vanish')) + tag('ins', r('20')), tag('rPr', tag('del'))),
    p(`${r(' euros')}<w:r><w:footnoteReference w:id="2"/></w:r>${r('.')}`),
    control(p(r('See table ') + tag('fldSimple', r('4')) + control(r('Click here'), tag('showingPlcHdr')) + r('.'))),
    p(`${r('It is ')}<w:r><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></w:r>${power}${r('.')}`),
  ];
  expect(await read(body, { footnotes: tag('footnote', p('A note.'), 'w:id="2"') })).toEqual(
    ['The fee is 20 euros.', 'A note.', 'See table 4.', 'It is c².', 'A box.'].map(paragraph),
  );
});

it('reads symbols and the fields of a form as Word shows them', async () => {
  const symbol = (code) => `<w:r><w:sym w:font="Symbol" w:char="${code}"/></w:r>`;
  const field = (data) => tag('r', tag('fldChar', tag('ffData', data)));
  const choice = tag('ddList', set('result', 1) + set('listEntry', 'daily') + set('listEntry', 'weekly'));
  const body = [
    p(`${r('Take 5 ')}${r('m', '<w:rFonts w:ascii="Symbol"/>')}${r('g ')}${field(choice)}${r('.')}`),
    p(`${r('Keep ')}${symbol('F06C')}${symbol('F03C')}${r('3 ')}${field(tag('checkBox', tag('checked')))}${r('.')}`),
  ];
  expect(await read(body)).toEqual([paragraph('Take 5 μg weekly.'), paragraph('Keep λ<3 ☒.')]);
});

it('finds the main part by its relation', async () => {
  expect(await parse('a.docx', docxOf(p('Oaks grow.'), {}, 'content/Main.xml'))).toEqual([paragraph('Oaks grow.')]);
});

it('counts numbered paragraphs as Word does', async () => {
  const level = (depth, text) =>
    tag('lvl', set('start', 1) + set('numFmt', 'decimal') + set('lvlText', text), `w:ilvl="${depth}"`);
  const list = (id, more = '') => tag('num', set('abstractNumId', 7) + more, `w:numId="${id}"`);
  const numbering =
    tag('abstractNum', level(0, '%1.') + level(1, '%1.%2'), 'w:abstractNumId="7"') +
    list(1) +
    list(2, tag('lvlOverride', set('startOverride', 5), 'w:ilvl="0"'));
  const at = (text, id, depth = 0) => p(text, tag('numPr', set('ilvl', depth) + set('numId', id)));
  const body = [
    at('Close it.', 1),
    p('It is hot.'),
    at('Wait.', 1),
    at('Sit.', 1, 1),
    at('Press.', 2),
    at('Go.', 2),
    p('9) Typed.'),
  ];
  expect(await read(body, { numbering })).toEqual([
    step(1, 'Close it.'),
    paragraph('It is hot.'),
    step(2, 'Wait.'),
    item('2.1 Sit.'),
    step(5, 'Press.'),
    step(6, 'Go.'),
    step(9, 'Typed.'),
  ]);
});

it('reads labels beside values as a form', async () => {
  expect(await read([tag('tbl', tr('Weight', '1.2 kg') + tr('Capacity', '1.7 litres') + tr('Colour', 'red'))])).toEqual(
    ['Weight: 1.2 kg', 'Capacity: 1.7 litres', 'Colour: red'].map(paragraph),
  );
});

it('reads comments and page headers, and names a chart and a picture after their sentence', async () => {
  const drawing = (content) => tag('r', tag('drawing', content));
  const body = p(
    `${r('Sales ')}${drawing('<c:chart r:id="chart.xml"/>')}${drawing('<wp:docPr descr="A logo"/><pic:pic/>')}${r('rose.')}<w:r><w:commentReference w:id="1"/></w:r>`,
  );
  const parts = {
    chart: '<c:chart><c:title><a:t>Sales</a:t></c:title></c:chart>',
    comments: tag('comment', p('By how much?'), 'w:id="1" w:author="Bob"'),
    header: p('It is a draft.'),
    footer: p('Page 1 of 2'),
  };
  expect(await read([body], parts)).toEqual([
    paragraph('Sales rose.'),
    unread(/chart "Sales"/),
    unread(/picture "A logo"/),
    paragraph('Comment by Bob: By how much?'),
    paragraph('It is a draft.'),
  ]);
});

it.each([
  [docxOf(p('Oaks grow.')).subarray(0, -30), /cut short/],
  [[0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1, 0x1a, 0xe1, 0, 0], /locked with a password/],
  [docxOf('<w:p>'.repeat(600)), /nest more than 500/],
  [docxOf(tag('altChunk')), /open the file in Word/],
  [docxOf(' '.repeat(65 * 2 ** 20)), /unpacks to more than 64 MB/],
])('refuses with the cause (%#)', (bytes, cause) => expect(parse('a.docx', bytes)).rejects.toThrow(cause));
