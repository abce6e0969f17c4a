import type { Sense } from './sense.ts';
import type { Tag } from './tagger.ts';

/** A token in its sentence. */
export interface Word {
  /** As written, with the space before it. */
  form: string;
  text: string;
  lower: string;
  stem: string;
  tag: Tag;
  /** Whether it is part of a noun phrase. */
  nominal: boolean;
  sense: Sense;
}

export const written = (words: readonly Word[]): string =>
  words
    .map((word) => word.form)
    .join('')
    .trim();

export const isNoun = ({ tag }: Word): boolean => tag.startsWith('NN');
export const isName = ({ tag }: Word): boolean => tag === 'NNP';
export const isVerb = ({ tag }: Word): boolean => tag.startsWith('VB');
export const isAuxiliary = ({ tag }: Word): boolean => tag === 'BE' || tag === 'DO' || tag === 'MD' || tag === 'HAVE';
export const isPreposition = ({ tag }: Word): boolean => tag === 'IN' || tag === 'TO' || tag === 'RP';
/** Whether no space stands between it and the word before. */
export const isJoined = (word: Word | undefined): boolean => word !== undefined && word.form === word.text;

/** Whether the word at this place can be part of a noun phrase. */
export function isNominal(words: readonly Word[], place: number): boolean {
  const word = words[place];
  if (/^(NN|JJ|CD|DT|PRP|POS|SYM)/.test(word.tag)) return true;
  // A full stop in mid-sentence ends an initial or an abbreviation.
  if (word.text === '.' && place < words.length - 1 && words[place + 1].tag === 'NNP') return true;
  if (word.lower === 'v' && words[place + 1]?.text === '.') return true;
  const glued = isJoined(word) && (word.tag !== 'PUNCT' || isJoined(words[place + 1]));
  if (glued && /^[-–/.@_:'’\p{L}\p{N}]/u.test(word.text) && word.tag !== 'NOT' && !isAuxiliary(word)) return true;
  if (words[place + 1]?.text === '-' && isJoined(words[place + 1]) && isJoined(words[place + 2])) return true;
  const modifies =
    /^(DT|PRP\$|POS|JJ)$/.test(words[place - 1]?.tag ?? '') && /^(NN|JJ)/.test(words[place + 1]?.tag ?? '');
  return modifies && /^(VB[NG]|RB)/.test(word.tag);
}
