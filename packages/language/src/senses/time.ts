import { wordSet } from '@brain/text';
import type { Word } from './word.ts';

const CALENDAR = wordSet(`january february march april may june july august september october november december monday
  tuesday wednesday thursday friday saturday sunday today tomorrow yesterday tonight noon midnight morning evening night
  afternoon spring summer autumn winter century centuries bc bce ad ce ago am pm a.m. p.m. o'clock week weekend
  weekends weekdays mondays tuesdays wednesdays thursdays fridays saturdays sundays mornings afternoons evenings`);

export const isYear = ({ text }: Word) => /^(1\d|20)\d\ds?$/.test(text);
export const isTime = (word: Word): boolean =>
  isYear(word) ||
  /^\d+(:\d\d|[ap]m$)/.test(word.lower) ||
  (CALENDAR.has(word.lower) && word.tag !== 'MD' && word.tag !== 'BE');
