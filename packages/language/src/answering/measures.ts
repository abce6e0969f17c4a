import { wordSet } from '@brain/text';
import type { Word } from '../senses/word.ts';
import type { Question } from './question.ts';

const COUNT = String.raw`(?:\d|\b(?:an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|\w+illion|hundred|thousand))[ -]?`;
const counted = (units: string, signs = '') => new RegExp(`${COUNT}(?:${units})s?(?![\\p{L}/])${signs}`, 'iu');

/** For each measure, the words that ask for it and the way that a text shows it. */
const MEASURES = {
  money: {
    names: wordSet('price prices cost costs fee fees fare rent salary budget rate expensive cheap'),
    shape: counted(String.raw`dollar|euro|pound|cent|pence|yen|rupee|usd|eur|gbp|(?<=\d)p`, String.raw`|\p{Sc}`),
  },
  duration: {
    names: wordSet('long length old age often period duration'),
    shape: counted('ms|millisecond|second|sec|minute|min|hour|hr|day|night|week|month|year|decade|century|centurie'),
  },
  length: {
    names: wordSet('long length far distance tall high height deep depth wide width thick'),
    shape: counted('mm|cm|km|(?:milli|centi|kilo)?met(?:er|re)|inch|inche|foot|feet|ft|yard|mile'),
  },
  weight: {
    names: wordSet('heavy weigh weighs weight mass'),
    shape: counted(String.raw`mg|(?<=\d ?)g|kg|(?:milli|kilo)?gram|kilo|ounce|oz|pound|lb|ton|tonne`),
  },
  volume: {
    names: wordSet('volume capacity'),
    shape: counted('ml|(?:milli)?lit(?:er|re)|gallon|pint|cup|tsp|tbsp|(?:tea|table)spoon'),
  },
  temperature: { names: wordSet('hot cold warm temperature'), shape: counted('°[cf]?|degree|kelvin') },
};

export type Measure = keyof typeof MEASURES;
const ALL = Object.keys(MEASURES) as Measure[];

export const shapeOf = (measure: Measure): RegExp => MEASURES[measure].shape;
export const measuresIn = (text: string): Measure[] => ALL.filter((measure) => shapeOf(measure).test(text));
export const measuresNamed = ({ lower }: Word): Measure[] =>
  ALL.filter((measure) => MEASURES[measure].names.has(lower));

/** "How much is the ticket?" */
export const asksPrice = ({ words, verb }: Question): boolean =>
  !verb && words.some((word, place) => word.lower === 'much' && words[place + 1]?.tag === 'BE');

/** What the answer may be measured in; empty if the question does not say. */
export function measuresAsked(question: Question): Measure[] {
  const { kind, focus, verb, words } = question;
  if (kind === 'when') return ['duration'];
  if (kind !== 'amount') return [];
  // "How much is a mile?" asks for no price, and a journey's distance may be given as its time.
  if (asksPrice(question) && words.some(({ lower }) => lower === 'the')) return ['money'];
  if (focus?.lower === 'far' || focus?.lower === 'distance') return ['length', 'duration'];
  const named = focus ?? verb;
  return named && !/^(rate|high)$/.test(named.lower) ? measuresNamed(named) : [];
}

/** "Two years" is no weight, and "£15" no age. */
export function mismeasures(question: Question, value: string): boolean {
  const asked = measuresAsked(question);
  const shown = asked.length > 0 ? measuresIn(value) : [];
  return shown.length > 0 && !shown.some((measure) => asked.includes(measure));
}
