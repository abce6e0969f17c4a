import * as learned from '../../generated/learned.cjs';
import { lemmaOf } from '../lemmas.ts';
import { type Sense, senseOf } from '../meaning/sense.ts';
import { lazy } from '../remember.ts';
import { formsOf } from '../words.ts';
import { labelParse, type Relation } from './labeller.ts';
import { Parse } from './parser.ts';
import { Perceptron } from './perceptron.ts';
import { Sheet } from './signals.ts';
import { type PartOfSpeech, TAGS, tagSheet } from './tagger.ts';

const [tagger, parser, labeller] = [learned.tagger, learned.parser, learned.labeller].map((weights) =>
  lazy(() => new Perceptron(weights())),
);

/** A token in its sentence. */
export class Word {
  /** As written. */
  readonly text: string;
  /** Lower case, with no accents. */
  readonly lower: string;
  readonly stem: string;
  readonly sense: Sense;
  /** The word that it depends on; null for the root. */
  head: Word | null = null;
  /** The words that depend on it, in order. */
  readonly children: Word[] = [];
  #lemma: string | undefined;

  /** @internal Use `parse`. */
  constructor(
    /** As written, with the white space before it. */
    readonly form: string,
    /** Its place in the sentence, from 0. */
    readonly index: number,
    /** Its part of speech in Universal Dependencies. */
    readonly pos: PartOfSpeech,
    /** Its Penn Treebank tag. */
    readonly tag: string,
    /** How it depends on its head. */
    readonly relation: Relation,
  ) {
    this.text = form.trimStart();
    this.sense = senseOf(this.text);
    this.lower = this.sense.lower;
    this.stem = this.sense.stem;
  }

  /** Its dictionary form, in lower case. */
  get lemma(): string {
    this.#lemma ??= lemmaOf(this.lower, this.tag);
    return this.#lemma;
  }

  /** Its first dependent with one of these relations. */
  child(...relations: Relation[]): Word | undefined {
    return this.children.find(({ relation }) => relations.includes(relation));
  }

  /** This word and all below it, in order, without the branches that `skip` picks. */
  phrase(skip?: (word: Word) => boolean): Word[] {
    const words: Word[] = [this];
    for (const { children } of words) for (const child of children) if (!skip?.(child)) words.push(child);
    return words.sort((a, b) => a.index - b.index);
  }
}

/** Tags and parses one sentence, given as text or as the tokens of `formsOf`. */
export function parse(sentence: string | readonly string[]): Word[] {
  const forms = typeof sentence === 'string' ? formsOf(sentence) : sentence;
  const sheet = new Sheet(forms.map((form) => form.trimStart()));
  tagSheet(sheet, tagger());
  const tree = new Parse(sheet).finish(parser());
  const words = labelParse(tree, labeller()).map((relation, i) => {
    const { pos, tag } = TAGS[sheet.get(i + 1, 'tag') - 1];
    return new Word(forms[i], i, pos, tag, relation);
  });
  for (const word of words) {
    word.head = words[tree.heads[word.index + 1] - 1] ?? null;
    word.head?.children.push(word);
  }
  return words;
}

/** Words as they were written. */
export const written = (words: readonly Pick<Word, 'form'>[]): string =>
  words
    .map(({ form }) => form)
    .join('')
    .trim();
