/** What is known of a question's key word before any text is looked at. */
import { lazy, type Sense, stemOf, type Word } from '@brain/text';
import { driveOf, type Pattern, type Readout } from '@brain/text/learning';
import { sigmoid } from '@brain/text/maths';
import { asking } from '../../generated/templates.mjs';
import * as weights from '../../generated/weights.cjs';

/** How far a word that can answer for another stands for it. */
const ANSWERS_FOR = 0.7;
/** The gain of a word that an answer never repeats. */
const LEAST_GAIN = 0.15;

const answering = lazy(
  () =>
    new Map([...asking.matchAll(/^(\S+) > (.+)$/gm)].map(([, word, others]) => [word, others.split(' ').map(stemOf)])),
);

/** The stems that may stand for a question's word in its answer, each with how far it does. */
export function standIns(sense: Sense): Map<string, number> {
  const listed = sense.forms.flatMap((form) => answering().get(form) ?? []);
  const all = new Map([...listed.map((stem) => [stem, ANSWERS_FOR] as const), ...sense.alike]);
  all.delete(sense.stem);
  return all;
}

export const patternOf = (word: Word, words: readonly Word[]): Pattern => ({
  cells: [
    word.lemma,
    `${word.pos} ${word.relation}`,
    `${words[word.index - 1]?.lower} _`,
    `_ ${words[word.index + 1]?.lower}`,
    `${words[word.index - 1]?.lower} ${word.lemma}`,
    `${word.lemma} ${words[word.index + 1]?.lower}`,
  ],
});

/** Scales a word's weight by the learned chance that the answer repeats it: "mean" and "called" only pose a question. */
export const gainOf = (word: Word, words: readonly Word[]): number =>
  LEAST_GAIN + (1 - LEAST_GAIN) * sigmoid(driveOf(weights.terms() as Readout, patternOf(word, words)));
