import type { Senses } from '../senses/senses.ts';
import type { Word } from '../senses/word.ts';
import { type Option, weighChoices } from './choices.ts';
import { isNegator } from './clause.ts';
import type { Probe, Scratch } from './cue.ts';
import { most, softmax, sum } from './evidence.ts';
import { WEIGHTS } from './weights.ts';

export interface Paper {
  question: Word[];
  choices: Word[][];
  /** The choices that say something themselves, unlike "all of the above". */
  plain: number[];
  /** For each of the others, the choices that it affirms. */
  members: Map<number, number[]>;
  /** Whether it asks for the choice that does not hold. */
  inverted: boolean;
}

const ALL =
  /^(all|both|any)( (of )?(the )?(above|these|them|answers?|choices|options|preceding))*( (are|is) (correct|true))?\W*$/i;
const NONE =
  /^(none|neither)( (of )?(the )?(above|these|them|answers?|choices|options))*( (are|is) (correct|true))?\W*$|^neither [a-e] nor [a-e]\W*$/i;
const SOME = /^(?:both |answers? )?([a-e](?:,? (?:and )?[a-e])+)(?: only| are correct)?\W*$/i;

function isInverted(words: Word[]): boolean {
  const asking = words.findLastIndex(
    (word, place) => word.tag === 'WH' && (place === 0 || words[place - 1].tag === 'PUNCT'),
  );
  if (words.some((word, place) => word.lower === 'except' && words.slice(place + 1).every((rest) => !rest.stem)))
    return true;
  if (asking < 0 || !/^(which|what|who)$/.test(words[asking].lower)) return false;
  for (let place = asking + 1; place < words.length; place++) {
    const { lower, tag } = words[place];
    if (isNegator(words, place) && tag === 'NOT') return true;
    if (
      /^(not|false|incorrect|untrue)$/.test(lower) &&
      (tag === 'NNP' || words[place - 1].tag === 'BE' || /^statement/.test(words[place + 1]?.lower))
    )
      return true;
    if (lower === 'least' && words[place + 1]?.lower === 'likely') return true;
    // A negation inside a relative clause describes the answer and does not invert the question.
    if (tag === 'WH' || lower === 'that') return false;
  }
  return false;
}

export function parsePaper(senses: Senses, text: string, choices: readonly string[]): Paper {
  const question = senses.parse(text);
  const members = new Map<number, number[]>();
  const refers = choices.map((choice) => [ALL, NONE, SOME].some((pattern) => pattern.test(choice.trim())));
  let plain = [...choices.keys()].filter((index) => !refers[index]);
  // Blood groups "A and B" are no reference to other choices if nothing else is on offer.
  if (plain.length < 2) plain = [...choices.keys()];
  choices.forEach((choice, index) => {
    if (plain.includes(index)) return;
    const letters = SOME.exec(choice.trim())?.[1]
      .toLowerCase()
      .match(/\b[a-e]\b/g);
    const named = letters?.map((letter) => letter.charCodeAt(0) - 97).filter((each) => plain.includes(each));
    members.set(index, named ?? (ALL.test(choice.trim()) ? plain : []));
  });
  return {
    question,
    choices: choices.map((choice) => senses.parse(choice)),
    plain,
    members,
    inverted: isInverted(question),
  };
}

/** A choice that affirms several others wins unless one of them leads the next by more than this. */
const CLEAR_LEAD = 2.6;
/** Under this coincidence with the question no choice is supported, which is what "none of the above" says. */
const UNSUPPORTED = 0.05;
/** How sharply the field that knows most about the question drowns out the others. */
const FIELD_SHARPNESS = 12;
const FIELD_BIAS = { personal: 0.12, school: 0, dictionary: -0.06 };

export interface Chosen {
  choice: number;
  probability: number;
  /** The best-supported plain choice that the verdict rests on. */
  option: Option | undefined;
}

export function choose(probes: Probe[], scratch: Scratch, paper: Paper): Chosen {
  const { plain, members, inverted } = paper;
  const offered = plain.map((index) => paper.choices[index]);
  const fields = probes.map((probe) => weighChoices(probe, scratch, paper.question, offered));
  const voices = softmax(
    fields.map(
      (options, i) => FIELD_SHARPNESS * (most(options, ({ support }) => support) + FIELD_BIAS[probes[i].field]),
    ),
  );
  const loudest = fields[voices.indexOf(Math.max(...voices))] ?? [];
  const heard = plain.map((_, i) =>
    fields.reduce((total, options, f) => total + voices[f] * options[i].evidence.weigh(WEIGHTS.choice), 0),
  );
  const drives = paper.choices.map((_, index) => (inverted ? -1 : 1) * heard[plain.indexOf(index)]);
  const [first, second = first] = plain.map((index) => drives[index]).sort((a, b) => b - a);
  const supported = most(loudest, ({ support }) => support) >= UNSUPPORTED;
  for (const [index, named] of members) {
    const left = plain.filter((other) => !named.includes(other)).map((other) => drives[other]);
    const mean = sum(named, (member) => drives[member]) / named.length;
    if (named.length === 0) drives[index] = supported || loudest.every(({ trace }) => !trace) ? first - 5 : first + 0.1;
    else if (inverted || !supported) drives[index] = first - 5;
    else if (left.length === 0) drives[index] = second + CLEAR_LEAD;
    else drives[index] = Math.max(...left) > mean + 0.5 ? mean : mean + CLEAR_LEAD / 2;
  }
  const choice = drives.indexOf(Math.max(...drives));
  const option =
    loudest[plain.includes(choice) && !inverted ? plain.indexOf(choice) : heard.indexOf(Math.max(...heard))];
  return { choice, probability: softmax(drives)[choice], option };
}
