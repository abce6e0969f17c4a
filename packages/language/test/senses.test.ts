import { builtInVectors } from '@brain/text';
import { expect, test } from 'vitest';
import { Senses } from '../src/senses/senses.ts';

const senses = new Senses(builtInVectors());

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
