import { headOf, inPhrase, isThirdPerson, phraseFrom, subjectOf } from '../answering/clause.ts';
import { isFrame } from '../answering/cue.ts';
import type { Topic } from '../meaning/topic.ts';
import { isTime } from '../senses/time.ts';
import { isNoun, type Word, written } from '../senses/word.ts';

interface Referent {
  text: string;
  plural: boolean;
  /** Undefined for a name that could be anyone's or anything's. */
  person: boolean | undefined;
  /** Subjects and names outrank the rest of their turn. */
  prominent: boolean;
}

const TURNS_KEPT = 6;
const PLURAL = /^(they|them|their)$/;
const MALE = /\b(man|boy|brother|father|dad|son|husband|uncle|king|grandfather|boyfriend)$/;
const FEMALE = /\b(woman|girl|sister|mother|m[ou]m|daughter|wife|aunt|queen|grandmother|girlfriend)$/;
const PERSONAL = /^(he|she|him|her|his)$/;

function referentsIn(words: readonly Word[]): Referent[] {
  const subject = subjectOf(words);
  const found: Referent[] = [];
  for (let place = 0; place < words.length; place++) {
    if (!inPhrase(words, place) || words[place - 1]?.tag === 'WH') continue;
    const whole = phraseFrom(words, place);
    place += whole.length - 1;
    const owner = whole.findIndex((word) => word.tag === 'POS');
    for (const phrase of owner > 0 ? [whole.slice(0, owner), whole] : [whole]) {
      const head = headOf(phrase);
      if (!head || !isNoun(head) || isFrame(head) || isTime(head)) continue;
      const isName = head.tag === 'NNP';
      const placed = /^(in|at|from)$/.test(words[words.indexOf(phrase[0]) - 1]?.lower) || head.sense.isA('region');
      const person = isName
        ? placed
          ? false
          : undefined
        : head.sense.isA('person') && head.sense.isA('anim')
          ? undefined
          : head.sense.isA('person');
      const text = written(phrase).replace(/^(The|An?|My|Your) /, (word) => word.toLowerCase());
      found.push({
        text,
        plural: head.tag === 'NNS',
        person,
        prominent: subject.includes(head) || (isName && !subject.some(isNoun)),
      });
    }
  }
  return found;
}

/** What has been spoken of lately, and so what "it" or "she" means. */
export class Referents {
  private turns: Referent[][] = [];

  constructor(private readonly topic: () => Topic) {}

  hear(words: readonly Word[]): void {
    const found = referentsIn(words);
    if (found.length > 0) this.turns = [found, ...this.turns].slice(0, TURNS_KEPT);
  }

  /** A name given in answer to "who" is what "he" or "she" will mean. */
  meet(name: string): void {
    this.turns.unshift([{ text: name, plural: false, person: true, prominent: true }]);
  }

  /** The sentence with its first pronoun spelt out, unless the sentence itself says who is meant. */
  resolve(words: readonly Word[]): string {
    const at = words.findIndex(isThirdPerson);
    if (at < 0) return written(words);
    const bound = words
      .slice(0, at)
      .some(
        (word, i) =>
          isNoun(word) &&
          !/^(WH|JJ|IN)$/.test(words[i - 1]?.tag ?? '') &&
          !isFrame(word) &&
          words[at - 1].lower !== 'of',
      );
    const idle =
      words[at]?.lower === 'it' && words.slice(at + 1).some((word) => /^(that|true|raining)$/.test(word.lower));
    const meant = bound || idle ? undefined : this.find(words[at].lower);
    if (!meant) return written(words);
    const form = ` ${meant}${words[at].tag === 'PRP$' ? "'s" : ''}`;
    const verb = words[at + 1]?.lower === "'s" ? { ...words[at + 1], form: ' is' } : words[at + 1];
    return written([...words.slice(0, at), { ...words[at], form }, ...(verb ? [verb] : []), ...words.slice(at + 2)]);
  }

  private find(pronoun: string): string | undefined {
    const other = /^(she|her)$/.test(pronoun) ? MALE : /^h/.test(pronoun) ? FEMALE : undefined;
    const agrees = ({ text, plural, person }: Referent) =>
      !other?.test(text) &&
      plural === PLURAL.test(pronoun) &&
      (plural || person === undefined || person === PERSONAL.test(pronoun));
    const turn = this.turns.find((referents) => referents.some(agrees))?.filter(agrees);
    if (!turn) return undefined;
    const prominent = turn.filter((referent) => referent.prominent);
    const texts = (prominent.length > 0 ? prominent : turn).map(({ text }) => text);
    return (texts.length > 1 && prominent.length === 0 ? this.topic().closest(texts) : undefined) ?? texts[0];
  }
}
