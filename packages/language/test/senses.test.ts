import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { builtInVectors } from '../src/index.ts';
import { Senses } from '../src/senses/senses.ts';
import { MAX_SENTENCE_LENGTH, sentencesOf } from '../src/senses/sentences.ts';
import { formsOf, stemOf, tokenise } from '../src/senses/tokens.ts';

const senses = new Senses(builtInVectors());

describe('sentences', () => {
  test.each([
    [['Dr. Lee met Mr. J. R. Smith at 3 p.m. on Monday.', 'They talked.']],
    [['She moved to the U.S. in 1990.', 'The U.S. Senate met.', 'It costs $3.50, e.g. in Ohio.']],
    [['He lives in the U.S.', 'The rest stayed.']],
    [['“Is it so?” she asked.', '“It is.”', 'Then she left!']],
    [['See Fig. 2 and Smith et al. (2001) for more.', 'Version 1.2.3 is out.']],
    [['the key is under the mat.', 'the door is red.']],
  ])('%j', (sentences) => {
    expect([...sentencesOf(sentences.join(' '))]).toEqual(sentences);
  });

  test('hard wraps, Windows line ends and a byte-order mark leave no trace', () => {
    expect([...sentencesOf('\ufeffThe tide\r\n  comes in.\r\nIt goes out.\r\n')]).toEqual([
      'The tide comes in.',
      'It goes out.',
    ]);
  });

  test('text with no full stop is cut at spaces and loses no word', () => {
    const text = 'word '.repeat(3000).trim();
    const pieces = [...sentencesOf(text)];
    expect(pieces.join(' ')).toBe(text);
    expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThanOrEqual(MAX_SENTENCE_LENGTH);
  });
});

describe('tokens', () => {
  test('clitics part from their words, and numbers and abbreviations stay whole', () => {
    expect(tokenise("Zoë's dog didn’t cost $1,250.50 in the U.S.")).toEqual([
      'Zoë',
      "'s",
      'dog',
      'did',
      'n’t',
      'cost',
      '$',
      '1,250.50',
      'in',
      'the',
      'U.S.',
    ]);
  });

  test('the forms of any text join to give it back', () => {
    fc.assert(
      fc.property(fc.string({ unit: 'grapheme' }), (text) => formsOf(text).join('') === text.trimEnd()),
      { seed: 1 },
    );
  });

  test.each([
    ['wrote', 'writes'],
    ['mice', 'Mouse'],
    ['four', '4'],
    ['1,000', '1000'],
    ['third', '3rd'],
    ['colour', 'colors'],
    ['viruses', 'virus'],
    ['died', 'dying'],
    ['Zoë', 'zoe'],
    ['U.S.', 'US'],
    ['lives', 'live'],
  ])('%s and %s share a stem', (a, b) => {
    expect(stemOf(a)).toBe(stemOf(b));
    expect(stemOf(a)).not.toBe('');
  });
});

test.each([
  ['A barometer measures air pressure.', 'DT NN VBZ NN NN PUNCT'],
  ['What did the dog chase?', 'WH DO DT NN VB PUNCT'],
  ['Dogs chase cats', 'NNS VBP NNS'],
  ["Who's Anna's brother?", 'WH BE NNP POS NN PUNCT'],
  ['Leonardo da Vinci painted it.', 'NNP NNP NNP VBD PRP PUNCT'],
])('tags %s', (sentence, tags) => {
  expect(
    senses
      .parse(sentence)
      .map(({ tag }) => tag)
      .join(' '),
  ).toBe(tags);
});

test('knows synonyms, opposites and kinds', () => {
  expect(senses.of('bought').alike.has(stemOf('purchase'))).toBe(true);
  expect(senses.of('cat').alike.has('dog')).toBe(false);
  expect(senses.of('hot').opposes(senses.of('cold'))).toBe(true);
  expect(senses.of('barometers').isA(stemOf('instrument'))).toBe(true);
});
