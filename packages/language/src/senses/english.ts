import * as tables from '../../generated/english.cjs';

/** The fields after `key` in a table of sorted lines, found by bisecting the string itself. */
function lookUp(table: string, key: string): string[] | undefined {
  let [low, high] = [0, table.length];
  while (low < high) {
    const start = table.lastIndexOf('\n', ((low + high) >>> 1) - 1) + 1;
    const end = table.indexOf('\n', start);
    const tab = table.indexOf('\t', start);
    const found = table.slice(start, tab < 0 || tab > end ? end : tab);
    if (found === key) return table.slice(start, end).split('\t').slice(1);
    if (found < key) low = end + 1;
    else high = start;
  }
  return undefined;
}

/** A set from words with spaces between them. */
export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** The Penn Treebank tags that a lower-case word can take, the commonest first. */
export const tagsOf = (word: string): string[] | undefined => lookUp(tables.tags(), word)?.[0].split('|');

/** "write" for "wrote", "mouse" for "mice". */
export const irregularBase = (word: string): string | undefined => lookUp(tables.irregular(), word)?.[0];

const INFLECTIONS: [RegExp, string][] = [
  [/ie[sd]$|ie(r|st)$/, 'y'],
  [/(s|(?<=e)(d|r|st))$/, ''],
  [/ing$/, 'e'],
  [/(es|ed|ing|er|est)$/, ''],
  [/(.)\1(ed|ing|er|est)$/, '$1'],
  [/ves$/, 'f'],
  [/ves$/, 'fe'],
];

/** What a lower-case word may be an inflection of. Most of these are not words. */
export function basesOf(word: string): string[] {
  const bases = INFLECTIONS.filter(([ending]) => ending.test(word)).map(([ending, base]) => word.replace(ending, base));
  const irregular = irregularBase(word);
  return irregular ? [irregular] : bases.filter((base) => base.length > 2 || base === 'go');
}

export interface Relations {
  /** Synonyms and derivations: "purchase" and "buyer" for "buy". */
  alike: string[];
  opposites: string[];
  /** The ids of what it names a kind or an instance of, such as instrument and device for "barometer". */
  kinds: string[];
}

/** Everyday ways to say one thing that cross parts of speech, which a dictionary does not link. Model-written. */
const PARAPHRASES = [
  'job occupation profession work employer employ',
  'live reside home address dwell',
  'cost price fee charge pay',
  'born birth birthday birthplace',
  'die death dead',
  'write author writer publish',
  'like love enjoy fond prefer favorite',
  'hate dislike detest',
  'marry wife husband spouse wed',
  'own owner belong possess',
  'found founder establish',
  'start begin open commence',
  'end finish close',
  'old age',
  'tall height high',
  'long length',
  'weigh weight heavy',
  'far distance',
  'fast speed',
  'phone telephone',
  'email mail',
  'chase pursue',
  'eat feed diet food',
  'deadline due',
  'lead leader head manage manager boss run',
  'earn salary wage pay',
  'build construct',
  'invent create develop devise',
  'population inhabitant resident',
  'cause produce trigger',
  'need require',
  'hold contain',
  'buy purchase',
  'large big',
  'kill murder assassinate',
  'arrive reach deliver',
  'small little tiny',
  'mother mom mum',
  'father dad',
  'child kid',
  'doctor physician',
  'keep store',
  'write draft',
  'delay postpone reschedule defer',
  'cancel scrap',
  'buy order',
  'send issue dispatch',
  'fix repair mend',
  'call ring phone contact',
  'attend attendee participant',
  'teach teacher instructor tutor',
  'supply supplier provide provider',
  'allow permit',
  'forbid prohibit ban',
  'refund reimburse repay',
  'warranty guarantee',
  'holiday vacation',
  'ill sick unwell',
  'rubbish trash garbage waste',
  'toilet bathroom restroom loo',
  'flat apartment',
  'bike bicycle',
  'fridge refrigerator',
  'photo photograph photography picture',
  'inside indoors',
  'outside outdoors',
  'maximum max limit cap',
  'minimum min',
  'reference ref',
  'information info',
  'configuration config setting',
].map((group) => group.split(' '));

/** Any particular way of making a thing answers a question about its making, but painting is not writing. */
const MAKING =
  'create creator make maker originate introduce develop start produce propose devise invent inventor'.split(' ');
const WAYS_OF_MAKING = 'write compose paint found build design coin publish pioneer formulate establish'.split(' ');

export function paraphrasesOf(word: string): string[] {
  const forms = [word, ...basesOf(word)];
  const among = (group: string[]) => forms.some((form) => group.includes(form));
  const made = among(MAKING)
    ? [...MAKING.filter((other) => other !== 'make'), ...WAYS_OF_MAKING]
    : among(WAYS_OF_MAKING)
      ? ['create', 'introduce']
      : [];
  return [...PARAPHRASES.filter(among).flat(), ...made];
}

/** "largest" for "large", if English has such a word. */
export const superlativeOf = (word: string): string | undefined =>
  [`${word}st`, `${word}est`, `${word}${word.at(-1)}est`, word.replace(/y$/, 'iest')].find((form) =>
    tagsOf(form)?.includes('JJS'),
  );

export const wordsForKind = (id: string): string[] => lookUp(tables.kinds(), id)?.[0]?.split(' ') ?? [];

export function relationsOf(word: string): Relations {
  const own = lookUp(tables.relations(), word);
  const inflected = !own || tagsOf(word)?.some((tag) => /^(NNS|VB[DGNZ]|JJ[RS])$/.test(tag));
  const base = inflected ? basesOf(word).find((other) => lookUp(tables.relations(), other)) : undefined;
  const rows = [own, base === undefined ? undefined : lookUp(tables.relations(), base)];
  const field = (index: number) => rows.flatMap((row) => (row?.[index] ? row[index].split(' ') : []));
  return {
    alike: base === undefined ? field(0) : [base, ...field(0)],
    opposites: field(1),
    kinds: field(2),
  };
}
