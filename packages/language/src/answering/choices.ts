import { argmax, softmax, sumOf } from '@brain/text/maths';
import * as weights from '../../generated/weights.cjs';
import { Competition } from './competition.ts';
import { Paper } from './options.ts';
import { Question } from './question.ts';
import { CHOICE_VIEW } from './signals/choice.ts';
import type { Trace, Traces } from './trace.ts';

export const CHOICES = new Competition(CHOICE_VIEW, weights.choice);
/** For a question that wants the one choice that does not hold. */
export const ODD_ONES = new Competition(CHOICE_VIEW, weights.odd);

/** The conventions of exam papers: a question that wants the odd one out, words that only pose it, and a choice that stands for others. */
const EXCEPTS = /\b(except|incorrect|false|least likely)\b|\b(which|what|who)\b[^.,]*(\bnot|n't)\b|\bNOT\b/i;
const PHRASING =
  /\b(of )?(the following|these)( statements?)?\b|\b(statements?|true|correct|accurate(ly)?|(best )?describes|an example of|most likely)\b/gi;
const ALL = /^all (of )?(the above|these|the following|the (answers|choices|options))\b/i;
const NONE = /^(none of (the above|these)|neither)\b/i;
const LETTERS = /^(both |only )?([a-e])(,? (?:and |& )?[a-e])+( only| are correct)?\W*$/i;
/** In log odds: a choice that stands for others wins unless one of them leads their mean by more than this. */
const LEAD = { all: 1.5, some: 0.7 };

/** The places of the choices that one stands for, or undefined if it is an ordinary choice. */
function membersOf(choice: string, choices: readonly string[]): number[] | undefined {
  if (ALL.test(choice)) return [...choices.keys()];
  if (NONE.test(choice)) return [];
  return LETTERS.test(choice)
    ? choice
        .toLowerCase()
        .match(/\b[a-e]\b/g)
        ?.map((letter) => letter.charCodeAt(0) - 97)
    : undefined;
}

/** The ordinary choices of a paper, and whether the one that the text supports least is wanted. */
export function readPaper(traces: Traces, text: string, choices: readonly string[]) {
  const members = choices.map((choice) => membersOf(choice.trim(), choices));
  const places = [...choices.keys()].filter((i) => members[i] === undefined && choices[i].trim() !== '');
  const excepts = EXCEPTS.test(text.split(/[.!]\s/).at(-1) ?? '');
  const asked = (excepts ? text.replace(/\b(except|incorrect|false|not)\b|n't/gi, '') : text).replace(PHRASING, '');
  const paper = new Paper(
    traces,
    new Question(asked),
    places.map((i) => choices[i]),
  );
  return { paper, places, members, excepts };
}

/** The likeliest choice, with its share and the sentence that supports it. */
export function choose(
  traces: Traces,
  text: string,
  choices: readonly string[],
): { paper: Paper; choice: number; share: number; sentence: Trace | undefined } {
  const { paper, places, members, excepts } = readPaper(traces, text, choices);
  const own = (excepts ? ODD_ONES : CHOICES).drives(paper.options);
  const drives = choices.map((_, i) => {
    if (places.includes(i)) return own[places.indexOf(i)];
    const named = own.filter((_, j) => members[i]?.includes(places[j]));
    return named.length < 2
      ? -100
      : sumOf(named, Number) / named.length + (named.length === own.length ? LEAD.all : LEAD.some);
  });
  const choice = argmax(drives);
  const { sentence } = paper.options[places.includes(choice) ? places.indexOf(choice) : argmax(own)] ?? {};
  return { paper, choice, share: softmax(drives)[choice], sentence };
}
