/** The English that conflict detection knows. Tables of stems say so; the rest hold words as written. */
import { stem, wordGroups, wordSet } from '../words.ts';

const stems = (list: string) => new Set([...wordSet(list)].map(stem));
const stemGroups = (groups: string) => new Map([...wordGroups(groups)].map(([word, head]) => [stem(word), stem(head)]));

export const COPULAS = wordSet('am is are was were be been being');
export const AUXILIARIES = wordSet('do does did has have had can must should shall will');
export const PAST_AUXILIARIES = wordSet('was were did had');
export const NEGATIONS = wordSet('not never no');
export const ARTICLES = wordSet('a an the');
export const PREPOSITIONS = wordSet(
  'in on at to for from by with as of over under into after before during since until every per than',
);
/** Words that leave a claim as it is. */
export const FILLERS = wordSet(`
  now currently still always actually really anymore longer any ever please just definitely nowadays indeed very yet
  instead already entirely fully completely exactly`);
/** A sentence with one of these does not commit to one fact. */
export const HEDGES = wordSet(`
  may might could would maybe perhaps possibly probably sometimes often occasionally usually if unless whether some
  many several most another other either or when while because although said says thinks believes`);
export const ADDITIVES = wordSet('also too both');
/** Subjects that mean something else in each note. */
export const POINTERS = wordSet(
  'it its this that these those he she they his her their there here you your what who how which one such',
);

/** Stems of verbs that are recognised with no auxiliary before them. */
export const VERBS = stems(`
  use like love enjoy hate dislike prefer want need know speak eat drink play own drive live work run listen cost
  weigh take start begin end open close expire default report support require allow accept contain include depend
  belong store keep write read send return go come move switch migrate relocate study teach lead manage maintain
  deploy meet pay earn charge hold sit point retry avoid smoke wear ship sell make get die leave arrive last
  trust pass fail block enable disable stop commit push happen serve call set indent exist boil melt freeze`);

/** Stems that say the same. */
export const SYNONYMS = stemGroups(
  'like love enjoy, live reside, need require mandatory, start begin, allow permit, base headquarter locate',
);
/** Stems whose second word denies the first. */
export const OPPOSITES = new Map(
  `like hate, like dislike, use avoid, enable disable, allow forbid, allow forbidden, allow prohibit, allow disallow,
   public private, true false, required optional, safe unsafe, stable unstable,
   available unavailable, supported unsupported, open closed, online offline, valid invalid, active inactive,
   alive dead, accept reject, include exclude, compatible incompatible, encrypted unencrypted, legal illegal,
   possible impossible, secure insecure, mutable immutable, pass fail, correct incorrect, reliable unreliable,
   locked unlocked, synchronous asynchronous, visible hidden, healthy unhealthy, employed unemployed, maintained unmaintained`
    .split(',')
    .map((pair) => pair.trim().split(' ').map(stem))
    .map(([word, opposite]) => [opposite, SYNONYMS.get(word) ?? word]),
);

const phrases = (list: string) =>
  new Set(
    list.split(',').map((phrase) =>
      phrase
        .trim()
        .split(' ')
        .map((word) => (PREPOSITIONS.has(word) ? word : stem(word)))
        .join(' '),
    ),
  );

/** Stems of a verb and its preposition that take one value at a time. */
export const SINGLE_VALUED = phrases(`
  live in, live at, live on, work at, work as, born in, born on, based in, based at, married to, engaged to,
  report to, call, name, built with, deployed to, deployed on, run in, default to, set to, written in, hosted on, hosted in, hosted by, hosted at, stored in, stored at,
  stored on, owned by, led by, managed by, maintained by, assigned to, founded by, founded in, die in, die on,
  belong to, licensed under, pinned to, point to, due on, due in, due by, due, scheduled for, scheduled on,
  start on, start in, end on, end in, expire on, expire in, study at, written by, be from, come from, kept in`);
/** Stems of verbs whose past tense tells of something that happens once. */
export const ONCE = stems('born die founded written');
/** Stems of verbs for which one value never shuts out another, even a number. */
export const MANY_VALUED = stems(
  'like support know speak play own accept allow include contain read want fix test work visit teach sell serve return available compatible',
);
/** Stems of verbs that give a thing's measure, so that a second number shuts out the first. */
export const MEASURING = stems(`
  be have use run listen cost weigh take start end open close expire need last earn charge pay retry hold keep store
  leave arrive indent meet limit cap rotate retain time target live due boil melt freeze`);
/** Stems of verbs that one person at a time does to a thing. */
export const IN_CHARGE = stems('own lead');
/** Stems of nouns that name an attribute with one value. */
export const ATTRIBUTES = stems(`
  name surname nickname age birthday address email phone number colour color capital currency population owner
  author manager boss lead leader ceo cto cfo president mayor director head captain chair maintainer wife husband
  spouse partner mother father employer landlord password key token version port host hostname url domain path
  directory folder branch region timezone zone deadline date limit timeout size price budget salary status
  licence license title role format level language framework database editor shell provider engine type
  username code id location hometown venue`);
/** Words that make any noun such an attribute. */
export const SELECTORS = stems(
  'favourite favorite default preferred primary main current official maximum minimum largest oldest best',
);

/** Values of which a thing has one at a time, each mapped to its kind. */
export const KINDS = wordGroups(`
  monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays thursdays fridays saturdays sundays,
  january february march april june july august september october november december,
  red green blue yellow black white grey gray orange purple pink brown silver,
  hourly daily weekly monthly quarterly yearly, tabs spaces, dark light, metric imperial, debug info warn error trace,
  married single divorced, left right`);

/** Capitalised, yet a description and no name: "my manager is Swedish". */
export const NATIONALITY = /(?:ish|ese|ian|ican|ean|^french|^german|^dutch|^greek|^swiss|^czech|^thai)$/;

export const NUMBER_WORDS = new Map(
  'zero one two three four five six seven eight nine ten eleven twelve'.split(' ').map((word, i) => [word, String(i)]),
);

const regionNames = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
const COUNTRIES = new Set([
  ...LETTERS.flatMap((a) => LETTERS.flatMap((b) => regionNames.of(a + b)?.toLowerCase() ?? [])),
  ...wordSet('uk us usa america britain holland turkey'),
]);
const CONTINENTS = wordSet('africa asia europe oceania scandinavia');
const PROVINCES = new Set(
  `alabama, alaska, arizona, arkansas, california, colorado, connecticut, delaware, florida, hawaii, idaho, illinois,
   indiana, iowa, kansas, kentucky, louisiana, maine, maryland, massachusetts, michigan, minnesota, mississippi,
   missouri, montana, nebraska, nevada, new hampshire, new jersey, new mexico, north carolina, north dakota, ohio,
   oklahoma, oregon, pennsylvania, rhode island, south carolina, south dakota, tennessee, texas, utah, vermont,
   virginia, west virginia, wisconsin, wyoming, england, scotland, wales, ontario, alberta, bavaria`.split(/,\s+/),
);

/** Places of different ranks may lie one within the other. Any other name has rank -1. */
export const placeRank = (name: string): number => [CONTINENTS, COUNTRIES, PROVINCES].findIndex((set) => set.has(name));
