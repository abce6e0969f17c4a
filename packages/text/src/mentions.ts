import { inFigures } from './numerals.ts';
import { type Word, written } from './syntax/parse.ts';
import { wordSet } from './words.ts';

const WEEKDAY = /^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)days?$|^(mon|tues?|thu(rs?)?|fri|week(day|end)s?)$/;
const MONTHS = wordSet(`january february march april may june july august september october november december
  jan feb mar apr jun jul aug sep sept oct nov dec`);
const CLOCK = /^\d\d?([:.]\d\d)?[ap]\.?m\.?$|^\d\d?:\d\d(:\d\d)?$|^(noon|midday|midnight|o'clock)$/;
const PERIODS = wordSet(`today tomorrow yesterday tonight morning evening night afternoon spring summer autumn winter
  daily weekly monthly yearly nightly hourly quarterly annually fortnightly century bc bce`);

/** The sort of value that a word is or begins. */
export type ValueKind =
  'weekday' | 'month' | 'year' | 'day' | 'clock' | 'period' | 'number' | 'address' | 'code' | 'name';

type Tagged = Pick<Word, 'text' | 'lower' | 'lemma' | 'pos' | 'tag'>;

export function valueKindOf({ lower, lemma, text, pos, tag }: Tagged, next?: Tagged): ValueKind | undefined {
  if (WEEKDAY.test(lower)) return 'weekday';
  if (MONTHS.has(lower) && (pos === 'PROPN' || !/^ma/.test(lower))) return 'month';
  if (CLOCK.test(lower) || (/^\d/.test(lower) && /^([ap]\.?m\.?|o)$/.test(next?.lower ?? ''))) return 'clock';
  if (/^(1\d|20)\d\ds?$/.test(lower) && next?.tag !== 'NNS') return 'year';
  if (/^\d\d?(st|nd|rd|th)$|^\d{4}-\d\d-\d\d$|^\d\d?\/\d\d?\/\d{2,4}$|^\d\d?\.\d\d?\.\d{4}$/.test(lower)) return 'day';
  if (PERIODS.has(lemma)) return 'period';
  if (/\w@\w|:\/\/|^www\.|^[~.]*\/\w|[a-z]\/\w/.test(lower)) return 'address';
  if (pos === 'NUM' || /^[-v]?\d[\d.,]*[a-z]{0,3}$/.test(lower)) return 'number';
  if (/\d|\w[._]\w\w|^--\w/.test(lower) || (/\p{Ll}\p{Lu}/u.test(text) && pos !== 'PROPN')) return 'code';
  return pos === 'PROPN' || tag === 'NNP' ? 'name' : undefined;
}

export const isTimeKind = (kind: ValueKind | undefined): boolean =>
  kind === 'weekday' || kind === 'month' || kind === 'year' || kind === 'day' || kind === 'clock' || kind === 'period';

/** A run of a sentence's words, `start <= index < end`, that names one thing. */
export interface Mention {
  kind: 'name' | 'date' | 'quantity';
  text: string;
  start: number;
  end: number;
  /** Of a quantity, where it is one number. */
  value?: number;
  /** Of a quantity: a sign such as $ or %, or the lemma of what it counts. */
  unit?: string;
}

const SIGN = /^[\p{Sc}%°]$/u;
const JOINTS = { name: /^(of|de|da|van|von|the|&|-|\.)$/, date: /^(of|the|at|,|-|–)$/, quantity: /^(and|-)$/ };

/** The names, dates and quantities of a parsed sentence, in order. */
export function mentionsOf(words: readonly Word[]): Mention[] {
  const values = words.map((word, i) => valueKindOf(word, words[i + 1]));
  const kinds = values.map((value, i): Mention['kind'] | undefined => {
    const isDayOfMonth = value === 'number' && (values[i - 1] === 'month' || values[i + 1] === 'month');
    if (isTimeKind(value) || isDayOfMonth || (values[i - 1] === 'clock' && /^[ap]\.?m/.test(words[i].lower)))
      return 'date';
    if (value === 'number' || (SIGN.test(words[i].text) && [values[i - 1], values[i + 1]].includes('number')))
      return 'quantity';
    return value && 'name';
  });
  const mentions: Mention[] = [];
  for (let start = 0, end = 1; start < words.length; start = end++) {
    const kind = kinds[start];
    if (!kind) continue;
    while (kinds[end] === kind || (kinds[end + 1] === kind && JOINTS[kind].test(words[end].lower))) end++;
    const own = words.slice(start, end);
    const counted = kind === 'quantity' && words[end]?.pos === 'NOUN' && !own.some(({ text }) => SIGN.test(text));
    const measure = kind === 'quantity' && measureOf(own, counted ? words[end++].lemma : undefined);
    mentions.push({ kind, text: written(words.slice(start, end)), start, end, ...measure });
  }
  return mentions;
}

function measureOf(words: Word[], counted: string | undefined): Pick<Mention, 'value' | 'unit'> {
  const sign = words.find(({ text }) => SIGN.test(text));
  const figures = inFigures(written(words.filter((word) => word !== sign))).replaceAll(',', '');
  const [, number, suffix] = /^(-?\d*\.?\d+)([a-z]*)$/i.exec(figures) ?? [];
  const unit = sign?.text ?? (suffix || counted);
  return { ...(number && { value: Number(number) }), ...(unit && { unit }) };
}
