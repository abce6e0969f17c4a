import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { markdownOf, notesOf } from '../src/markdown.ts';
import { store } from './helpers.ts';

const FILE = `---
applies: always
---
# Instructions

<!-- for editors -->
This is a **monorepo**,
built with Turbo.

## Testing

- Unit tests run with \`vitest\`
- [x] Browser tests run with [Playwright](https://playwright.dev)
- Never:
  - skip a test
  - mock the clock
- ~~Use Jest~~

Reset the database with:

\`\`\`sh
make reset
\`\`\`

| Suite | Takes |
| ----- | ----- |
| unit  | 2 min |

## Risks

1. The cache is shared
`;

test.each([
  ['as written', FILE],
  ['from Windows', `\uFEFF${FILE.replaceAll('\n', '\r\n')}`],
])('an instructions file, %s, gives notes that stand alone', (_, file) => {
  const tags = ['Testing'];
  expect(notesOf(file)).toEqual([
    { text: 'This is a monorepo, built with Turbo.', tags: ['Instructions'] },
    { text: 'Unit tests run with `vitest`', tags },
    { text: 'Browser tests run with Playwright (https://playwright.dev)', tags },
    { text: 'Never: skip a test', tags },
    { text: 'Never: mock the clock', tags },
    { text: 'Reset the database with:\nmake reset', tags },
    { text: 'Suite: unit; Takes: 2 min', tags },
    { text: 'The cache is shared', tags: ['Risks'], type: 'risk' },
  ]);
});

test('the notes of one file contradict earlier runes and never each other, and a second import adds nothing', () => {
  const { runes, add } = store();
  const old = add('The port is 80');
  const notes = notesOf('- The port is 81\n- The port is 82');
  expect([runes.importNotes(notes), runes.importNotes(notes)]).toEqual([
    { imported: 2, skipped: 0 },
    { imported: 0, skipped: 2 },
  ]);
  expect(runes.list().filter(({ contradicted }) => contradicted)).toMatchObject([{ id: old }]);
  expect(notesOf(markdownOf(runes.list(), 'shop')).map(({ text }) => text)).toEqual(notes.map(({ text }) => text));
  expect(() => runes.importNotes(notesOf('# Only a title'))).toThrow('there are no notes');
});

test('any text stays text in an export, and comes back from it', () => {
  const unit = fc.constantFrom(...'a b 1 . ) # - + = * _ ~ ` \\ [ ] ( ! < > & | : amp; img'.split(' '), ' a', '\na');
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1, maxLength: 12 }), fc.boolean(), (text, onNewLine) => {
      const { runes, add } = store();
      add(onNewLine ? `a\n${text.trim()}` : text, { type: 'fix', tags: [text] });
      const [rune] = runes.list();
      const markdown = markdownOf([rune], text);
      expect(notesOf(markdown)).toMatchObject([{ text: rune.text, type: 'fix' }]);
      const tags = new MarkdownIt({ html: true }).render(markdown).match(/(?<=<)\w+/g);
      expect(tags.filter((tag) => !/^(code|br)$/.test(tag))).toEqual(['h1', 'h2', 'ul', 'li', 'em']);
    }),
    { seed: 1, numRuns: 400 },
  );
});
