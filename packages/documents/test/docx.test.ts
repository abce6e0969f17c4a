import { strToU8, zipSync } from 'fflate';
import { expect, it } from 'vitest';
import { heading, item, paragraph, parse, row } from './blocks.ts';

const tag = (name, content = '', attributes = '') => `<w:${name} ${attributes}>${content}</w:${name}>`;
const set = (name, value) => `<w:${name} w:val="${value}"/>`;
const r = (text, settings = '') => tag('r', tag('rPr', settings) + tag('t', text));
const runs = (content) => (content.startsWith('<') ? content : r(content));
const p = (content, settings = '') => tag('p', tag('pPr', settings) + runs(content));
const tc = (text, settings = '') => tag('tc', tag('tcPr', settings) + p(text));
const tr = (...cells) => tag('tr', cells.map((cell) => (cell.startsWith('<') ? cell : tc(cell))).join(''));

function docxOf(body, others = {}) {
  const parts = Object.entries({ document: tag('body', body), ...others });
  return zipSync(Object.fromEntries(parts.map(([name, xml]) => [`word/${name}.xml`, strToU8(tag(name, xml))])));
}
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
  const box = tag('txbxContent', p('A box.'));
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

it.each([
  [docxOf(p('Oaks grow.')).subarray(0, -30), /cut short/],
  [[0xd0, 0xcf, 0x11, 0xe0, 0], /locked with a password/],
  [docxOf('<w:p>'.repeat(600)), /nest more than 500/],
  [docxOf(tag('altChunk')), /open it in Word/],
])('refuses with the cause (%#)', (bytes, cause) => expect(parse('a.docx', bytes)).rejects.toThrow(cause));
