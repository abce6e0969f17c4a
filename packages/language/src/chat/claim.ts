import { inPhrase, isNegator, isThirdPerson, mainVerb, subjectOf } from '../answering/clause.ts';
import { isKey } from '../answering/cue.ts';
import { wordSet } from '../senses/english.ts';
import { isTime } from '../senses/time.ts';
import { stemOf } from '../senses/tokens.ts';
import { isAuxiliary, isNoun, isPreposition, type Word } from '../senses/word.ts';

export type Mood = 'assertion' | 'question' | 'other';

const SUPPOSING =
  wordSet(`if suppose supposing imagine pretend assume assuming maybe perhaps possibly might would 'd could
  wonder wish hope guess whether unless`);
const REQUESTING = wordSet(
  'please let tell show give make write say list name explain describe define help stop forget',
);
const EXCLAIMING = wordSet('wow oh ah hmm haha lol well ok okay yes yeah cool thanks sorry');
const COMMENTING = wordSet('that this it');

export function moodOf(words: readonly Word[]): Mood {
  const [first] = words;
  const subject = subjectOf(words);
  const opensClause =
    /^(when|where|what)$/.test(first.lower) &&
    !isAuxiliary(words[1] ?? first) &&
    words.at(-1)?.text === '.' &&
    words.some((word) => word.text === ',');
  const inverts =
    isAuxiliary(first) &&
    words[1] !== undefined &&
    !isAuxiliary(words[1]) &&
    !(first.tag === 'MD' && /^(VB[DZ]|NNP)/.test(words[1].tag) && words.at(-1)?.text === '.') &&
    words[1].tag !== 'NOT';
  if (
    words.some((word, i) => word.text === '?' && i >= words.length - 2) ||
    (first.tag === 'WH' && !opensClause) ||
    inverts
  )
    return 'question';
  const verb = mainVerb(words);
  if (verb < 1 || subject.length === 0 || first.tag === 'VB' || (REQUESTING.has(first.lower) && verb > 1))
    return 'other';
  if (words.some((word) => (SUPPOSING.has(word.lower) && word.tag !== 'NNP') || word.lower === 'please'))
    return 'other';
  // "That is great" and "I don't know" remark on the conversation, and "I want you to…" asks for something.
  const [topic, ...others] = subject.filter(({ lower, tag }) => !EXCLAIMING.has(lower) && tag !== 'PUNCT');
  const remarks = !topic || (others.length === 0 && (COMMENTING.has(topic.lower) || isThirdPerson(topic)));
  const directs = words.some(
    (word, i) =>
      /^(want|need|like)$/.test(word.lower) &&
      /^(you to|to know)$/.test(`${words[i + 1]?.lower} ${words[i + 2]?.lower}`),
  );
  const rest = words.slice(verb + 1);
  const says = rest.some(isKey) || (subject.some(isNoun) && isKey(words[verb]));
  const appraises = subject[0].lower === 'you' && !rest.some(isNoun);
  return says && !remarks && !directs && !appraises ? 'assertion' : 'other';
}

const FILLERS = wordSet('now longer anymore instead actually again today currently');
/** What a thing does in one place, at one time or to one amount. */
const SINGLE_VALUED = new Set(
  'live born die work locate start begin end open close cost weigh call name found build marry expire arrive leave'
    .split(' ')
    .map(stemOf),
);
const SCALES = ['color', 'nationality', 'month', 'weekday'].map(stemOf);

/** A sentence reduced to what a correction compares. */
export class Claim {
  readonly subject: Word[];
  /** The stem of the verb, or BE or HAVE. */
  readonly relation: string;
  readonly rest: Word[];
  readonly negated: boolean;
  /** Whether it says of itself that it replaces something: "now", "instead". */
  readonly updates: boolean;
  private readonly definite: boolean;

  constructor(all: Word[]) {
    const contrast = all.findIndex((word, i) => word.lower === 'not' && /^(,|and)$/.test(all[i - 1]?.lower));
    const words = contrast < 0 ? all : all.slice(0, contrast);
    const verb = mainVerb(words);
    const telling = (word: Word) => word.tag !== 'PUNCT' && !FILLERS.has(word.lower) && !isNegator([word], 0);
    const subject = subjectOf(words);
    this.subject = subject.filter((word) => isKey(word) && telling(word));
    this.definite = subject.some((word) => word.lower === 'the' || word.tag === 'POS' || word.tag === 'PRP$');
    this.relation = verb < 0 ? '' : words[verb].stem || words[verb].tag;
    this.rest = words.slice(verb + 1).filter(telling);
    this.negated = words.some((_, place) => isNegator(words, place));
    this.updates = contrast >= 0 || words.some((word) => /^(now|instead|actually)$/.test(word.lower));
  }

  /** Whether this says the same as an earlier claim, overrules it, or can stand beside it. */
  against(old: Claim, insisted: boolean): 'same' | 'overrules' | 'beside' {
    if (this.relation !== old.relation) return 'beside';
    const [rest, oldRest] = [this, old].map((claim) => claim.rest.filter((word) => word.tag !== 'DT'));
    const [sameSubject, sameRest] = [equal(this.subject, old.subject), equal(rest, oldRest)];
    if (sameSubject && sameRest) return this.negated === old.negated ? 'same' : 'overrules';
    if (this.negated || old.negated || this.relation === '') return 'beside';
    const forced = insisted || this.updates;
    if (sameRest) return this.isUnique() || (insisted && rest.length > 0) ? 'overrules' : 'beside';
    if (!sameSubject) {
      const [subject, other] = [this.subject, old.rest.filter(isKey)];
      const mirrored =
        this.relation === 'BE' &&
        ((old.isUnique() && equal(subject, other)) || (this.isUnique() && equal(rest.filter(isKey), old.subject)));
      if (!mirrored) return 'beside';
      return equal(subject, other) && equal(rest.filter(isKey), old.subject) ? 'same' : 'overrules';
    }
    const [fresh, stale] = differences(rest, oldRest);
    if (fresh.length === 0 || stale.length === 0) return 'beside';
    if (isPreposition(fresh[0]) || isPreposition(stale[0]))
      return forced && fresh.some(isTime) === stale.some(isTime) && this.relation === 'BE' ? 'overrules' : 'beside';
    return forced || this.excludes(old, fresh, stale) ? 'overrules' : 'beside';
  }

  /** "Paris is the capital of France": nothing else can be. */
  private isUnique(): boolean {
    const [first, second] = this.rest;
    return (
      this.relation === 'BE' &&
      first?.lower === 'the' &&
      (this.rest.some((word) => word.lower === 'of') || second?.tag === 'JJS') &&
      !this.rest.some((word) => /^(son|daughter|child|brother|sister|friend|name|home|site|author)$/.test(word.lower))
    );
  }

  /** Whether two values cannot both fill the place where the claims differ. */
  private excludes(old: Claim, fresh: Word[], stale: Word[]): boolean {
    const both = (test: (word: Word) => boolean) => fresh.some(test) && stale.some(test);
    const only = (test: (word: Word) => boolean) => fresh.every(test) && stale.every(test);
    if (fresh.some(isTime) !== stale.some(isTime)) return false;
    const single = SINGLE_VALUED.has(this.relation);
    if (only((word) => word.tag === 'CD' || word.tag === 'SYM' || isTime(word)))
      return single || !both(isTime) || this.relation === 'BE' || this.relation === 'HAVE';
    if (fresh.length === 1 && stale.length === 1 && fresh[0].sense.opposes(stale[0].sense)) return true;
    if (single) return this.rest[0].lower === old.rest[0].lower || !isPreposition(this.rest[0]);
    if (this.relation !== 'BE') return false;
    if (SCALES.some((scale) => only((word) => word.sense.isA(scale)))) return true;
    if (isPreposition(this.rest[0])) return this.definite && this.rest[0].lower === old.rest[0].lower;
    const identifies = (claim: Claim) =>
      claim.rest.every((_, i) => inPhrase(claim.rest, i)) &&
      claim.rest[0].tag !== 'DT' &&
      claim.rest.some((word) => isNoun(word) || word.tag === 'CD');
    return (
      this.definite &&
      identifies(this) &&
      identifies(old) &&
      !this.subject.some((word) => /^(friend|hobby|colleague)$/.test(word.lower))
    );
  }
}

/** Names and numbers must be spelt alike; other words need only share a stem. */
const alike = (a: Word, b: Word) =>
  a.stem === '' || (a.tag === 'NNP' && b.tag === 'NNP') ? a.lower === b.lower : a.stem === b.stem;
const equal = (a: Word[], b: Word[]) => a.length === b.length && a.every((word, i) => alike(word, b[i]));

/** What is left of each when their common beginning and end are taken away. */
function differences(a: Word[], b: Word[]): [Word[], Word[]] {
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && alike(a[start], b[start])) start++;
  while (start + end < shorter && alike(a[a.length - 1 - end], b[b.length - 1 - end])) end++;
  return [a.slice(start, a.length - end), b.slice(start, b.length - end)];
}
