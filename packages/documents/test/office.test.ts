import { describe, expect, it } from 'vitest';
import { heading, item, paragraph, parse, placed, row, rows, step, unread } from './blocks.ts';
import { epubOf, odfOf, pptxOf, relations, shapeOf, sheetOf, xlsxOf, zipOf } from './files.ts';

describe('XLSX', () => {
  async function shown(value, format, settings = '') {
    const [id, code] = typeof format === 'number' ? [format, ''] : [164, format.replaceAll('"', '&quot;')];
    const styles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="${code}"/></numFmts><cellXfs><xf/><xf numFmtId="${id}"/></cellXfs></styleSheet>`;
    const sheet = sheetOf([['Value'], [`<c r="@" s="1"><f>1+1</f><v>${value}</v></c>`]]);
    return (await parse('a.xlsx', xlsxOf({ A: sheet }, { settings, parts: [['styles', 'styles.xml', styles]] })))[1]
      .cells[0];
  }

  it.each([
    [0.1 + 0.2, 0, '0.3'],
    [123456789012, 0, '123456789012'],
    [45366, 14, '2024-03-15'],
    [45366, 'd mmm yy', '2024-03-15'],
    [45366.5625, 22, '2024-03-15 13:30'],
    [0.5625, 'h:mm AM/PM', '13:30'],
    [1.5, '[h]:mm', '36:00'],
    [0.125, '0.0%', '12.5%'],
    [1200.5, '"$"#,##0.00', '$1,200.50'],
    [-5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', '-$5.00'],
    [0, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_)', '0'],
    [9.5, '#,##0.00\\ [$€-407]', '9.50 €'],
    [2134, '00000', '02134'],
    [7, '[[bad', '7'],
  ])('shows %d in the format %s as %s', async (value, format, text) => expect(await shown(value, format)).toBe(text));

  it('counts dates from 1904 if the workbook does', async () => {
    expect(await shown(43904, 14, '<workbookPr date1904="1"/>')).toBe('2024-03-15');
  });

  it('gives sheets, rows and merged cells, and names what it leaves', async () => {
    const shared = '<c r="@" t="s"><v>0</v></c>';
    const table = [
      [],
      ['Team', 'Room', 'Open'],
      [shared, 101, '<c r="@" t="b"><v>1</v></c>'],
      ['', 102, '<c r="@"><f>A1</f></c>'],
    ];
    const strings = '<sst><si><r><t>Sal</t></r><r><t>es</t></r><rPh><t>x</t></rPh></si></sst>';
    const file = xlsxOf(
      {
        Staff: sheetOf(table, '<mergeCells><mergeCell ref="A3:A1048576"/></mergeCells>'),
        Hidden: sheetOf([['Secret']]),
        Empty: sheetOf([]),
        Cut: '<worksheet><row',
      },
      {
        parts: [['sharedStrings', 'strings.xml', strings]],
        others: {
          'xl/_rels/Staff.xml.rels': relations(['drawing', 'd.xml']),
          'xl/d.xml': '<wsDr><graphicFrame><chart/></graphicFrame></wsDr>',
        },
      },
    );
    const header = ['Team', 'Room', 'Open'];
    expect(await placed('a.xlsx', file)).toEqual([
      { ...heading('Staff'), sheet: 'Staff' },
      { ...row(header, ['Sales', '101', 'TRUE']), sheet: 'Staff', row: 3 },
      { ...row(header, ['Sales', '102', '']), sheet: 'Staff', row: 4 },
      { ...unread(/formula.*no value/), sheet: 'Staff', row: 4 },
      { ...unread(/chart/), sheet: 'Staff' },
      { ...unread(/hidden/), sheet: 'Hidden' },
      { ...unread(/damaged/), sheet: 'Cut' },
    ]);
  });
});

it('reads the slides of a PPTX in their order, with titles, lists, tables, diagrams and notes', async () => {
  const numbered = (text) => `<a:pPr><a:buAutoNum startAt="2"/></a:pPr><a:r><a:t>${text}</a:t></a:r>`;
  const cell = (text, span = '') => `<a:tc ${span}><a:p><a:r><a:t>${text}</a:t></a:r></a:p></a:tc>`;
  const table = [
    cell('Tree') + cell('Age'),
    cell('Oak', 'rowSpan="2"') + cell('90'),
    cell('', 'vMerge="1"') + cell('12'),
  ];
  const frame = (content) => `<p:graphicFrame><p:nvGraphicFramePr/>${content}</p:graphicFrame>`;
  const file = pptxOf(
    [
      shapeOf('body', 'Oars', numbered('Row.'), numbered('Rest.')) + shapeOf('title', 'Boats') + shapeOf('sldNum', '1'),
      `<p:sld show="0">${shapeOf('', 'Secret.')}</p:sld>`,
      frame(`<a:tbl><a:tr>${table.join('</a:tr><a:tr>')}</a:tr></a:tbl>`) + frame('<dgm:relIds r:dm="d.xml"/>'),
    ],
    {
      'ppt/_rels/s1.xml.rels': relations(['notesSlide', 'n.xml'], ['diagramData', 'd.xml']),
      'ppt/n.xml': `<p:notes>${shapeOf('body', 'Speak slowly.')}</p:notes>`,
      'ppt/d.xml': '<dgm:dataModel><dgm:t><a:p><a:r><a:t>Plan</a:t></a:r></a:p></dgm:t></dgm:dataModel>',
    },
  );
  const on = (slide, ...blocks) => blocks.map((block) => ({ ...block, slide }));
  expect(await placed('a.pptx', file)).toEqual([
    ...on(1, heading('Boats'), item('Oars'), step(2, 'Row.'), step(3, 'Rest.')),
    ...on(2, unread(/Slide 2.*hidden/)),
    ...on(3, ...rows(['Tree', 'Age'], ['Oak', '90'], ['Oak', '12']), item('Plan'), paragraph('Speak slowly.')),
  ]);
});

describe('OpenDocument', () => {
  const p = (text) => `<text:p>${text}</text:p>`;
  const cell = (text, attributes = '') => `<table:table-cell ${attributes}>${p(text)}</table:table-cell>`;
  const tableRow = (cells, times = 1) =>
    `<table:table-row table:number-rows-repeated="${times}">${cells}</table:table-row>`;

  it('reads a text', async () => {
    const styles =
      '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1"/></text:list-style>' +
      '<style:style style:name="S"><style:text-properties style:font-name="Symbol"/></style:style>';
    const list = (text, more = '') =>
      `<text:list text:style-name="L" ${more}><text:list-item>${p(text)}</text:list-item></text:list>`;
    const note = `<text:note><text:note-citation>1</text:note-citation><text:note-body>${p('A note.')}</text:note-body></text:note>`;
    const body = [
      `<text:tracked-changes>${p('Gone.')}</text:tracked-changes><text:h text:outline-level="2">Doses</text:h>`,
      list('Mix.'),
      p(
        `Take<text:s/>5 <text:span text:style-name="S">m</text:span>g${note} daily.<draw:frame><draw:image/></draw:frame>`,
      ),
      list('Drink.', 'text:continue-numbering="true"'),
      `<table:table>${tableRow(cell('Tree') + cell('Age'))}${tableRow(cell('Oak', 'table:number-rows-spanned="2"') + cell('90'))}${tableRow(`<table:covered-table-cell/>${cell('12')}`)}</table:table>`,
    ];
    expect(await parse('a.odt', odfOf('text', body.join(''), styles))).toEqual([
      heading('Doses', 2),
      step(1, 'Mix.'),
      paragraph('Take 5 μg daily.'),
      paragraph('A note.'),
      unread(/picture/),
      step(2, 'Drink.'),
      ...rows(['Tree', 'Age'], ['Oak', '90'], ['Oak', '12']),
    ]);
  });

  it('reads a spreadsheet, whose empty rows cost nothing and whose repeated ones count', async () => {
    const empty = '<table:table-cell table:number-columns-repeated="16000"/>';
    const values = cell('15/03/24', 'office:date-value="2024-03-15"') + cell('($5.00)', 'office:value="-5"');
    const sheet = (times) =>
      `<table:table table:name="Cash">${tableRow(empty, 9)}${tableRow(cell('Day') + cell('Sum'))}${tableRow(values + empty, times)}${tableRow(empty, 1e6)}</table:table>`;
    expect(await placed('a.ods', odfOf('spreadsheet', sheet(2)))).toEqual([
      { ...heading('Cash'), sheet: 'Cash' },
      ...[11, 12].map((at) => ({ ...row(['Day', 'Sum'], ['2024-03-15', '-$5.00']), sheet: 'Cash', row: at })),
    ]);
    await expect(parse('a.ods', odfOf('spreadsheet', sheet(1e9)))).rejects.toThrow(/unpacks to more than 64 MB/);
  });

  it('reads slides', async () => {
    const frame = (kind, text) =>
      `<draw:frame presentation:class="${kind}"><draw:text-box>${p(text)}</draw:text-box></draw:frame>`;
    expect(
      await placed(
        'a.odp',
        odfOf('presentation', `<draw:page>${frame('outline', 'They float.')}${frame('title', 'Boats')}</draw:page>`),
      ),
    ).toEqual([
      { ...heading('Boats'), slide: 1 },
      { ...paragraph('They float.'), slide: 1 },
    ]);
  });
});

it('reads the chapters of an EPUB in order, names one that is missing, and refuses a locked book', async () => {
  const chapters = ['<h2>Oaks</h2><p>They grow.</p>', '', '<p>The end.<img src="a.png"/></p>'];
  expect(await parse('a.epub', epubOf(chapters))).toEqual([
    heading('Trees'),
    paragraph('Author: Ann Lee'),
    heading('Oaks', 2),
    paragraph('They grow.'),
    unread(/c 1.xhtml is missing/),
    paragraph('The end.'),
    unread(/picture/),
  ]);
  const lock = { 'META-INF/encryption.xml': '<encryption><CipherReference URI="a%20b/c%200.xhtml"/></encryption>' };
  await expect(parse('a.epub', epubOf(chapters, lock))).rejects.toThrow(/DRM/);
});

it('holds every zipped format to one limit', async () => {
  const file = zipOf({ 'a.xml': ' '.repeat(65 * 2 ** 20) });
  for (const format of ['xlsx', 'pptx', 'odt', 'ods', 'epub']) {
    await expect(parse(`a.${format}`, file)).rejects.toThrow(/unpacks to more than 64 MB/);
  }
});
