import { Role } from '../hippocampus/hippocampus.ts';
import { isNoun, isVerb, type Word } from '../senses/word.ts';
import { negationScope, type Roles, rolesOf } from './clause.ts';
import { isFrame, isKey, isPerson, type Probe, type Term } from './cue.ts';
import { best, sum } from './evidence.ts';
import { measuresNamed, shapeOf } from './measures.ts';
import { asksRole, type Question } from './question.ts';
import { asksForWorkings } from './statement.ts';
import type { Trace } from './trace.ts';

/** Verbs whose vectors are this near are taken for the same act. */
const SAME_ACT = 0.68;

/** Things that a text shows without naming them. */
const SHOWN_BY: [name: RegExp, shape: RegExp][] = [
  [/^(number|amount|limit|size)$/, /\d/],
  [/^(email|address)$/, /\w@\w/],
  [/^(website|link|url|address)$/, /:\/\/|www\./],
  [/^(tele)?phone$/, /\d[\d ()-]{6,}\d/],
];

/** A question as one field's cells see it. */
export class Cue {
  readonly terms: Term[];
  readonly pairs: Term[];
  /** The terms that a memory should hold: all but those that frame the question or name the sort of answer. */
  readonly needed: Term[];
  readonly weight: number;
  /** Whether it has so few key words that many sentences will hold them all. */
  readonly brief: boolean;

  constructor(
    readonly probe: Probe,
    readonly question: Question,
  ) {
    this.terms = probe.terms(question.words);
    const isSortal = (term: Term) => question.sortal.includes(term.word);
    for (const term of this.terms) if (isSortal(term)) term.weight *= 0.6;
    this.pairs = probe.conjunctions(question.words, this.terms);
    // "The function of", "stand for" and "the difference between" are answered in other words.
    const isPatter = (word: Word) =>
      (word === question.focus && asksForWorkings(word)) ||
      /^(differ|stand)$/.test(word.stem) ||
      (word.lower === 'short' && question.preposition === 'for') ||
      (word.stem === 'need' && question.words.some((other) => isPerson(other) || other.lower === 'we')) ||
      (word.stem === 'work' && word === question.verb && question.kind === 'how');
    // "The past tense of go" and "the sort option" are about words that elsewhere only frame a question.
    const isMentioned = (word: Word) => {
      const at = question.words.indexOf(word);
      const [before, after] = [question.words[at - 1], question.words[at + 1]];
      const ends = !after || after.text === '?';
      return word.tag === 'NN' && (ends ? before?.lower === 'of' : asksRole(question) && isNoun(after));
    };
    const needed = this.terms.filter(
      (term) =>
        !isSortal(term) &&
        (!isFrame(term.word) || isMentioned(term.word)) &&
        !isPatter(term.word) &&
        !/^(IN|RP)$/.test(term.word.tag),
    );
    this.needed = needed.length > 0 ? needed : this.terms;
    const isName = (term?: Term) => term?.word.tag === 'NNP';
    this.brief = this.needed.filter((term, i) => !isName(term) || !isName(this.needed[i - 1])).length <= 3;
    this.weight = sum(this.terms, (term) => term.weight) || 1;
  }

  /** Whether an engram could answer. Code shows how, or what to type, and says nothing else. */
  admits(engram: number): boolean {
    if (this.probe.memory.tags.role[engram] !== Role.code) return this.probe.states(engram);
    const { kind, topic, gap, words } = this.question;
    const asksToType = words.some((word) => isPerson(word) || /^(command|code|exampl|syntax)$/.test(word.stem));
    const shows = kind === 'how' || (kind === 'what' && (asksToType || gap === 'subject' || gap === 'complement'));
    return this.probe.states(engram) && !topic && shows;
  }
}

/** The comparator: a replayed sentence laid beside the question, word by word. */
export class Match {
  readonly words: Word[];
  /** By place, the term that the word stands for. */
  readonly terms: (Term | undefined)[];
  readonly negated: boolean[];
  /** The place of the question's verb, or of the verb nearest in meaning; -1 for none. */
  readonly verb: number = -1;
  readonly roles: Roles | undefined;
  readonly #implied = new Map<Term, boolean>();

  constructor(
    readonly cue: Cue,
    readonly trace: Trace,
  ) {
    const words = trace.words;
    this.words = words;
    this.terms = words.map(() => undefined);
    for (const term of cue.terms) {
      for (const place of trace.places(term))
        if (!this.terms[place] || trace.presence(term).exact) this.terms[place] = term;
    }
    this.negated = negationScope(words);
    const { verb } = cue.question;
    if (!verb) return;
    const likeness = (place: number) =>
      this.terms[place]?.word.stem === verb.stem
        ? 1
        : isVerb(words[place])
          ? verb.sense.similarity(words[place].sense)
          : 0;
    const [place] = best(words.keys(), 1, (each) => likeness(each) + 0.1 * +isVerb(words[each]));
    if (place === undefined || likeness(place) < 0.45) return;
    this.verb = place;
    if (isVerb(words[place])) this.roles = rolesOf(words, place);
  }

  /** The share of the sentence's key words that the question has. */
  get explained(): number {
    const keys = this.words.flatMap((word, place) => (isKey(word) ? place : []));
    return keys.filter((place) => this.terms[place]).length / (keys.length || 1);
  }

  /** Whether the sentence or its setting has the term, a synonym, or an instance of what it names. */
  accountsFor(term: Term, scale: 'titled' | 'near' | 'passage' | 'section'): boolean {
    const { tag, stem, lower } = term.word;
    // "Hamlet" is not a hamlet, nor "Manning" a man.
    const uses = this.words.filter((word) => word.stem === stem);
    const differs = (word: Word) =>
      word.lower !== lower && (word.text === word.lower || Math.abs(word.lower.length - lower.length) > 2);
    if (tag === 'NNP' && (this.cue.brief || !this.trace.inProse) && uses.length > 0 && uses.every(differs))
      return false;
    if (this.trace.presence(term)[scale] > 0) return true;
    if (tag === 'CD' || tag === 'NNP') return false;
    let implied = this.#implied.get(term);
    if (implied === undefined) {
      implied = this.shows(term.word) || this.hasKin(term);
      this.#implied.set(term, implied);
    }
    return implied;
  }

  private hasKin(term: Term): boolean {
    const { sense, stem } = term.word;
    return this.words.some((word, place) => {
      if (word.stem === '' || this.terms[place] || sense.opposes(word.sense)) return false;
      if (
        /^(job|occupation|profession)$/.test(term.word.lower) &&
        word.tag === 'NN' &&
        word.sense.isA('person') &&
        this.trace.inProse
      )
        return true;
      if (sense.sharesRoot(word.sense) || word.sense.alike.has(stem)) return true;
      return isNoun(term.word) ? word.sense.isA(stem) : isVerb(word) && sense.similarity(word.sense) >= SAME_ACT;
    });
  }

  /** Whether the sentence has something in the shape of what the word names, as "£5" is a price. */
  shows(word: Word): boolean {
    const shapes = SHOWN_BY.flatMap(([name, shape]) => (name.test(word.lower) ? shape : []));
    return [
      ...shapes,
      ...measuresNamed(word)
        .filter(() => isNoun(word) || isVerb(word))
        .map(shapeOf),
    ].some((shape) => shape.test(this.trace.text));
  }

  /** Whether the sentence denies what the question's words say: a negation covers the first of them that it meets. */
  get denies(): boolean {
    return this.words.some((word, place) => {
      if (!this.negated[place] || !this.terms[place]) return false;
      if (this.terms.some((term, other) => term === this.terms[place] && !this.negated[other])) return false;
      let first = place;
      while (this.negated[first - 1]) first--;
      const between = this.words.slice(first, place).filter((other) => isNoun(other) || isVerb(other));
      return between.length === 0 || (isVerb(word) && this.words[first - 1].tag === 'DT');
    });
  }

  /** 1 if those named play the same parts here as in the question, -1 if the opposite parts, and otherwise 0. */
  get casting(): number {
    const [asked, found] = [this.cue.question.roles, this.roles];
    if (!asked || !found) return 0;
    const shares = (a: Word[], b: Word[]) => {
      const key = a.findLast((word) => word.stem !== '' && /^(NN|PRP|CD)/.test(word.tag));
      return key !== undefined && b.some((word) => word.stem === key.stem);
    };
    if (shares(asked.agent, found.agent) || shares(asked.patient, found.patient)) return 1;
    return shares(asked.agent, found.patient) || shares(asked.patient, found.agent) ? -1 : 0;
  }
}
