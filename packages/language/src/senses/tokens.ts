import { fold, stemOf as stemOfWord, wordSet } from '@brain/text';

const PERSONS = new Map([
  ...['me', 'my', 'mine', 'myself'].map((word) => [word, 'i'] as const),
  ...['your', 'yours', 'yourself'].map((word) => [word, 'you'] as const),
]);

const UNBOUND = wordSet(`the an of and or to in on at by for from with as that this these those is are was were be been
  being am do does did has have had its he she his her him they their them we our which 's 're 've 'll 'd 'm n't not but`);

/** The stem cell that a token fires. Empty for punctuation and the commonest words. */
export const stemOf = (token: string): string =>
  UNBOUND.has(fold(token)) ? '' : (PERSONS.get(fold(token)) ?? stemOfWord(token));
