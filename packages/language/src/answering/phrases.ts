import { isWord, type Word, written } from '@brain/text';
import { Role } from '../hippocampus/hippocampus.ts';
import { exactly } from './cue.ts';
import type { Match } from './match.ts';

const LONGEST = 24;
const IN_THE_CORE = /^(det|amod|compound|flat|nummod|nmod:poss|nmod:desc|nmod:unmarked|fixed|advmod)/;
const LOOSELY_ATTACHED = /^(conj|appos|acl|advcl|parataxis)/;
const OF_THE_CLAUSE = /^([nc]subj|cop|aux|mark|expl|advcl|parataxis|discourse)/;

/** A part of a candidate that could be given as the answer: `start <= index < end`, all of it, or its list. */
export class Phrase {
  readonly words: Word[];
  /** The word in it that is nearest the root. */
  readonly head: Word;

  constructor(
    readonly layout: Layout,
    readonly start: number,
    readonly end: number,
    readonly extent: 'phrase' | 'sentence' | 'list' = 'phrase',
  ) {
    const { depths, match } = layout;
    this.words = match.trace.words.slice(start, end);
    this.head = this.words.reduce((best, word) => (depths[word.index] < depths[best.index] ? word : best));
  }

  get text(): string {
    const { trace } = this.layout.match;
    if (this.extent === 'phrase') return written(this.words);
    return this.extent === 'list' || (trace.text.endsWith(':') && trace.list.length > 0 && trace.role === Role.sentence)
      ? trace.listText
      : trace.text;
  }

  holds(word: Word | null | undefined): boolean {
    return Boolean(word) && (word as Word).index >= this.start && (word as Word).index < this.end;
  }
}

/** A candidate's parse, with how far each word lies from the words that it shares with the question. */
export class Layout {
  readonly depths: number[];
  /** By word: the share of the question that it is tied to, which falls with each arc or word between them. */
  readonly tiedByArcs: number[];
  readonly phrases: Phrase[];

  constructor(readonly match: Match) {
    const { words } = match.trace;
    const depthOf = (word: Word): number => (word.head ? 1 + depthOf(word.head) : 0);
    this.depths = words.map(depthOf);
    this.tiedByArcs = words.map(() => 0);
    for (const { bit } of match.cue.terms) {
      const arcs = new Map(words.filter(({ index }) => match.hits[index] & bit).map((word) => [word, 0]));
      for (const [word, count] of arcs) {
        this.tiedByArcs[word.index] += match.share(bit) * 0.7 ** Math.max(0, count - 1);
        for (const next of [word.head ?? word, ...word.children]) if (!arcs.has(next)) arcs.set(next, count + 1);
      }
    }
    this.phrases =
      words.length === 0
        ? []
        : [
            new Phrase(this, 0, words.length, 'sentence'),
            ...(match.trace.list.length > 0 ? [new Phrase(this, 0, words.length, 'list')] : []),
            ...(match.trace.role === Role.code ? [] : spansOf(match)).map(
              ([start, end]) => new Phrase(this, start, end),
            ),
          ];
  }
}

/** The stretches worth offering: the parse's phrases, names and values, and what lies between the question's words. */
function spansOf({ trace: { words, mentions, role, forms }, hits, question, cue }: Match): [number, number][] {
  const spans = new Map<number, [number, number]>();
  const isLoose = ({ pos, text }: Word) => /^(PUNCT|CCONJ|AUX|PART|SCONJ|ADP)$/.test(pos) && text !== '%';
  // A word that only stands for one of the question's, as "red" does for "colour", may be the answer.
  const isNews = ({ text, pos, relation }: Word) =>
    isWord(text) && !exactly(cue.maskOf(text)) && pos !== 'DET' && !(pos === 'PRON' && relation === 'nmod:poss');
  const add = (from: number, to: number, keepOpening = false) => {
    let [start, end] = [from, to];
    while (start < end && (keepOpening ? words[start].pos === 'PUNCT' : isLoose(words[start]))) start++;
    while (start < end && (isLoose(words[end - 1]) || words[end - 1].pos === 'DET')) end--;
    if (words[end]?.text === ')' && words.slice(start, end).some(({ text }) => text === '(')) end++;
    const isNew = question.asks === 'either' || words.slice(start, end).some(isNews);
    if (start < end && end - start <= LONGEST && isNew) spans.set(start * words.length + end, [start, end]);
  };
  const addBranch = (head: Word, skip: (word: Word) => boolean, keepOpening = false) => {
    const branch = head.phrase((word) => word.head === head && word.pos !== 'PUNCT' && skip(word));
    const inner = branch.filter(({ pos }) => pos !== 'PUNCT');
    add(inner[0].index, inner[inner.length - 1].index + 1, keepOpening);
  };
  if (role === Role.row) {
    const starts = forms.flatMap((form, i) => (/^[\t\n]/.test(form) ? i : []));
    for (const [i, start] of starts.entries())
      if (forms[start][0] === '\t') add(start, (starts[i + 1] ?? words.length + 1) - 1, true);
    return [...spans.values()];
  }
  for (const word of words) {
    const { pos, relation, index } = word;
    if (!/^(NOUN|PROPN|NUM|ADJ|ADV|VERB|SYM|X)$/.test(pos) && !(pos === 'PRON' && word.head)) continue;
    if (relation !== 'flat' && (relation !== 'compound' || pos === 'PROPN') && pos !== 'VERB') add(index, index + 1);
    addBranch(word, (child) => OF_THE_CLAUSE.test(child.relation));
    addBranch(word, (child) => OF_THE_CLAUSE.test(child.relation) || LOOSELY_ATTACHED.test(child.relation));
    if (/^(advcl|obl|ccomp|xcomp)/.test(relation) || word.child('cop'))
      addBranch(
        word,
        (child) => word.child('cop') !== undefined && relation !== 'advcl' && OF_THE_CLAUSE.test(child.relation),
        true,
      );
    if (pos === 'VERB') continue;
    addBranch(word, (child) => !IN_THE_CORE.test(child.relation));
    addBranch(word, (child) => !IN_THE_CORE.test(child.relation) && child.relation !== 'conj');
  }
  for (const { start, end } of mentions) add(start, end);
  for (const isEdge of [
    (i: number) => hits[i] > 0 || /^[,;:()"“”—]$/.test(words[i].text),
    (i: number) => hits[i] > 0 || /^[;:]$/.test(words[i].text),
  ]) {
    for (let start = 0, end = 0; start < words.length; start = ++end) {
      while (end < words.length && !isEdge(end)) end++;
      add(start, end);
    }
  }
  return [...spans.values()];
}
