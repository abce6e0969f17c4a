import { gistOf, isStopWord, isWord, meaningsOf, type Sense, type Word } from '@brain/text';
import { sumOf } from '@brain/text/maths';
import { type Cue, exactly, nearly, type Scale, type Term } from './cue.ts';
import type { Question } from './question.ts';
import type { Woken } from './retrieve.ts';
import type { Trace, Traces } from './trace.ts';

export const isContent = ({ text }: Sense): boolean => isWord(text) && !isStopWord(text);
/** From 0.3 for the commonest words to 1.2 for those that no table has. */
export const rarity = ({ rank }: Sense): number => (rank < 0 ? 1.2 : Math.log(20 + rank) / 10);

export const gistOfSenses = (senses: Sense[]): Float32Array => gistOf(senses.flatMap(({ text }) => meaningsOf(text)));

/** Which of a question's terms a candidate has, and where. Each mask is of the kind that `Cue` gives. */
export class Match {
  readonly trace: Trace;
  readonly scale: Scale;
  readonly score: number;
  readonly company: Woken['company'];
  readonly section: number;
  readonly own: number;
  /** Of its headings, its lead-in and its source's name. */
  readonly above: number;
  readonly title: number;
  readonly before: number;
  readonly after: number;
  readonly paragraph: number;
  readonly list: number;
  /** By token, the terms that it is or is near. */
  readonly hits: number[];
  /** The words of the sentence that are not in the question. */
  readonly news: Sense[];
  /** By term, how near the sentence comes to it: 1 if it has the term, and otherwise the best cosine. */
  readonly nearness: number[];

  constructor(
    traces: Traces,
    readonly question: Question,
    readonly cue: Cue,
    { engram, scale, score, company }: Woken,
  ) {
    const trace = traces.of(engram);
    const [first, end] = trace.paragraph;
    this.trace = trace;
    this.scale = scale;
    this.score = score;
    this.company = company;
    this.section = cue.across(...trace.section);
    // A numbered item is a step.
    this.own = cue.masks[engram] | (/^\d+\. /.test(trace.text) ? cue.maskOf('step') : 0);
    this.title = cue.titleOf(trace.source);
    this.above = cue.above(traces.memory, engram) | this.title;
    this.before = engram > first ? cue.masks[engram - 1] : 0;
    this.after = engram + 1 < end ? cue.masks[engram + 1] : 0;
    this.paragraph = cue.across(first, end);
    this.list = trace.list.reduce((mask, item) => mask | cue.masks[item], 0);
    this.hits = trace.senses.map(({ text }) => nearly(cue.maskOf(text)));
    this.news = trace.senses.filter((sense, i) => this.hits[i] === 0 && isContent(sense));
    this.nearness = cue.terms.map(({ bit, sense }) => {
      if (exactly(this.own) & bit) return 1;
      let best = nearly(this.own) & bit ? 0.75 : 0;
      for (const other of this.news) best = Math.max(best, sense.similarity(other), sharesRoot(sense, other) ? 0.8 : 0);
      return best;
    });
  }

  /** Of the sentence, the one before it, and all that it stands under. */
  get nearby(): number {
    return this.own | this.above | this.before;
  }

  get anywhere(): number {
    return this.nearby | this.paragraph | this.list;
  }

  share(mask: number): number {
    return this.scale.share(mask);
  }

  /** The chosen terms that a mask lacks. */
  lacking(mask: number, test: (term: Term) => boolean = () => true): Term[] {
    return this.cue.terms.filter((term) => !(nearly(mask) & term.bit) && test(term));
  }

  weightOf(terms: readonly Term[]): number {
    return sumOf(terms, (term) => this.scale.weights[this.cue.terms.indexOf(term)]);
  }

  termOf(word: Word | null | undefined): Term | undefined {
    return word ? this.cue.terms.find((term) => term.word.stem === word.stem) : undefined;
  }

  /** How near the sentence comes to a word of the question; -1 if that is no term. */
  nearnessOf(word: Word | null | undefined): number {
    return this.nearness[this.cue.terms.indexOf(this.termOf(word) as Term)] ?? -1;
  }

  /** Whether a word of the sentence is, or is near, a word of the question. */
  aligns(own: Word | null | undefined, asked: Word | null | undefined): boolean {
    if (!own || !asked) return false;
    return own.lemma === asked.lemma || (this.hits[own.index] & (this.termOf(asked)?.bit ?? 0)) !== 0;
  }
}

/** "patriarchy" and "patriarchal", which the stemmer leaves apart. */
export function sharesRoot({ stem: a }: Sense, { stem: b }: Sense): boolean {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length >= 4 && length >= Math.min(a.length, b.length) - (length > 4 ? 1 : 0) && !/\d/.test(a);
}
