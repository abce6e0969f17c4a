import { isTimeKind, senseOf, valueKindOf, type Word, written } from '@brain/text';

/** Something that was spoken of, which a pronoun may stand for. */
interface Referent {
  text: string;
  plural: boolean;
  /** A name that no dictionary has could be anyone's or anything's. */
  sort: 'person' | 'place' | 'thing' | 'name';
  /** Over 0 for a woman, and under 0 for a man. */
  gender: number;
}

const KEPT = 24;
/** A word's vector must lean this far to one gender to rule out the other. */
const GENDERED = 0.12;
const PRONOUN = /^(he|him|his|she|her|it|its|they|them|their|there)$/;
const OF_THE_NAME = /^(det|amod|compound|flat|nummod|nmod:poss|nmod:desc|appos|case)/;

/** A noun with the words that name it, less its preposition and whatever is said of it. */
export function nounPhrase(head: Word): Word[] {
  const belongs = (child: Word) =>
    child.relation === 'case'
      ? false
      : OF_THE_NAME.test(child.relation) || child.text === '-' || child.child('case')?.lower === 'of';
  return head.phrase((word) => word.head === head && !belongs(word));
}

export const isThing = ({ pos, relation }: Word): boolean =>
  /^(NOUN|PROPN)$/.test(pos) && !/^(compound|flat|appos|nmod:desc)$/.test(relation);

function referentOf(head: Word): Referent {
  const { sense, pos, tag } = head;
  const category = sense.category();
  const isPlace =
    category === 'location' || (pos === 'PROPN' && /^(in|at|from)$/.test(head.child('case')?.lower ?? ''));
  const isAlive = category === 'animal' || head.child('appos')?.pos === 'PROPN' || pos === 'PROPN' || sense.rank < 0;
  const lean = (a: string, b: string) => sense.similarity(senseOf(a)) - sense.similarity(senseOf(b));
  return {
    text: written(nounPhrase(head))
      .replace(/^(The|An?|My|Our) /, (word) => word.toLowerCase())
      .replace(/^an? /, 'the '),
    plural: tag === 'NNS' || head.child('conj') !== undefined,
    sort: isPlace ? 'place' : category === 'person' && pos !== 'PROPN' ? 'person' : isAlive ? 'name' : 'thing',
    gender: (lean('she', 'he') + lean('woman', 'man') + lean('mother', 'father')) / 3,
  };
}

function agrees({ plural, sort, gender }: Referent, pronoun: string): boolean {
  if (pronoun === 'there') return sort === 'place';
  if (pronoun.startsWith('the')) return plural;
  if (pronoun.startsWith('it')) return !plural && sort !== 'person';
  return (
    !plural &&
    (sort === 'person' || sort === 'name') &&
    (/^(she|her)$/.test(pronoun) ? gender > -GENDERED : gender < GENDERED)
  );
}

/** The pronoun of a sentence that nothing in the sentence itself explains. */
export function loosePronoun(words: readonly Word[]): Word | undefined {
  return words.find(
    (word) =>
      PRONOUN.test(word.lower) &&
      word.relation !== 'expl' &&
      !words.some(
        (other) =>
          other.index < word.index &&
          isThing(other) &&
          other.relation.startsWith('nsubj') &&
          other.head !== word.head &&
          agrees(referentOf(other), word.lower),
      ) &&
      !(word.tag === 'PRP$' && words.some((other) => other.index < word.index && other.pos === 'PROPN')),
  );
}

/** What has been spoken of lately, the latest and most prominent first. */
export class Referents {
  private all: Referent[] = [];

  hear(words: readonly Word[]): void {
    const prominence = ({ relation, pos }: Word) => (relation.startsWith('nsubj') ? 2 : 0) + (pos === 'PROPN' ? 1 : 0);
    const things = words.filter(
      (word) => isThing(word) && !isTimeKind(valueKindOf(word)) && !word.child('det')?.tag.startsWith('W'),
    );
    const fresh = things.sort((a, b) => prominence(b) - prominence(a)).map(referentOf);
    this.all = [...fresh, ...this.all.filter(({ text }) => !fresh.some((other) => other.text === text))].slice(0, KEPT);
  }

  /** The things lately spoken of. */
  get texts(): string[] {
    return this.all.map(({ text }) => text);
  }

  clear(): void {
    this.all = [];
  }

  /** The sentence with its loose pronoun spelt out as each thing that it may mean, the likeliest first. */
  readings(words: readonly Word[]): string[] {
    const pronoun = loosePronoun(words);
    if (!pronoun) return [];
    const { lower, index, tag } = pronoun;
    const fitting = this.all.filter((referent) => agrees(referent, lower));
    // "They" may be a firm, or one person.
    const meant = fitting.length === 0 && /^the[ymi]/.test(lower) ? this.all : fitting;
    return meant.map(({ text }) => {
      const form = ` ${lower === 'there' ? 'in ' : ''}${text}${tag === 'PRP$' ? "'s" : ''}`;
      const next = words[index + 1];
      const verb = /^'?s$/.test(next?.lower)
        ? [{ form: next.lemma === 'be' && next.head?.tag !== 'VBN' ? ' is' : ' has' }]
        : words.slice(index + 1, index + 2);
      return written([...words.slice(0, index), { form }, ...verb, ...words.slice(index + 2)]);
    });
  }
}
