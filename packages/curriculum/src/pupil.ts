import type { Answer, Block, Language, SourceKind } from '@brain/language';
import type { Course, Weight } from './course.ts';
import { Features, plainForms } from './features/features.ts';
import type { Arrays } from './features/pathways.ts';
import { Feelings } from './feelings.ts';
import type { Found } from './found.ts';
import { isRight } from './marking.ts';
import { ARITHMETIC, Arithmetic } from './numbers/arithmetic.ts';
import { NumberSense } from './numbers/number-sense.ts';
import { findRun, isArticle, wordsOf } from './words.ts';

export const SKILLS = ['numbers', 'features'] as const;
export type Skill = (typeof SKILLS)[number];

const WORDS_A_SLICE = 40;
/** A shorter word that it does not know is as likely another word as a slip. */
const MIN_MISSPELT = 6;
const CONFIDENCE = { sole: 0.95, amongOthers: 0.7 };

/** Everything that school writes into: the language's synapses, and those of the skills beside them. */
export class Pupil {
  readonly numbers: NumberSense;
  readonly feelings: Feelings;
  private readonly features: Features;
  /** A user's course has its tables to itself, so that forgetting the course removes them whole. */
  private readonly electives = new Map<string, Features>();
  private readonly arithmetic: Arithmetic;

  constructor(
    readonly language: Language,
    saved?: { arrays: Arrays; electives: string[] },
  ) {
    this.numbers = new NumberSense(saved?.arrays);
    this.arithmetic = new Arithmetic(this.numbers);
    this.features = new Features('features', saved?.arrays);
    this.feelings = new Feelings(this.features.pathways, (text) => language.embed(text));
    for (const source of saved?.electives ?? []) this.electives.set(source, new Features(source, saved?.arrays));
  }

  toArrays(): Arrays {
    const all = [this.features, ...this.electives.values()];
    return Object.assign(this.numbers.toArrays(), ...all.map(({ pathways }) => pathways.toArrays()));
  }

  drop(source: string): void {
    this.electives.delete(source);
  }

  /** Takes in a course's lesson. The exam is not given to it. */
  *study(lesson: Omit<Course, 'exam'>, source: string, kind: SourceKind, weight: Weight): Generator<unknown> {
    const { language } = this;
    const own = kind === 'document';
    const blocks = blocksOf(lesson, own);
    if (blocks.length > 0) yield* language.reading({ source, title: lesson.title, kind, blocks });
    const features = own ? new Features(source) : this.features;
    const forms = own && lesson.forms.length === 0 ? lesson.tables.flatMap(plainForms) : lesson.forms;
    yield* features.learn({ tables: lesson.tables, forms }, source, weight);
    if (own) this.electives.set(source, features);
    for (const [i, word] of lesson.words.entries()) {
      language.teachWord(word);
      if (i % WORDS_A_SLICE === 0) yield;
    }
    if (!own) this.feelings.learn(lesson.scenes);
    for (const { text } of own ? [] : lesson.scenes) language.rehearse(text, 1);
    if (kind === 'school') yield* language.sleeping();
  }

  /** The answer of a skill, or null if the question is for the language's own memory. */
  respond(question: string, choices?: string[]): Answer | null {
    const found = this.find(question);
    if (!found || this.isOutranked(question, found)) return null;
    const { answer, sentence, source, subjects, others } = found;
    const matches = choices?.flatMap((choice, i) => (isRight(choice, [answer ?? ''], 1) ? i : []));
    if (matches && matches.length !== 1) return null;
    return {
      answer,
      sentence,
      source: answer === null ? null : source,
      heading: null,
      confidence: answer === null ? 0 : others.length > 0 ? CONFIDENCE.amongOthers : CONFIDENCE.sole,
      support: sentence === null ? [] : [sentence, ...others].map((text) => ({ sentence: text, source })),
      lacked: [],
      didYouMean: null,
      cells: { words: subjects.flatMap(wordsOf), engrams: [] },
      ...(matches && { choice: matches[0] }),
    };
  }

  lesion(skill: Skill): () => void {
    const memories = [this.features, ...this.electives.values()];
    const projections =
      skill === 'numbers'
        ? Object.values(this.numbers.projections)
        : memories.flatMap(({ pathways }) => [...pathways.projections.values()]);
    const silence = (silenced: boolean) => {
      for (const synapses of projections) synapses.silenced = silenced;
    };
    silence(true);
    return () => silence(false);
  }

  private find(question: string): Found | null {
    for (const [source, features] of [...this.electives].reverse()) {
      const found = this.language.source(source) && features.answer(question);
      if (found) return found;
    }
    return this.arithmetic.answer(question) ?? this.features.answer(question, (word) => this.spell(word));
  }

  /** A word's letters: from the cortex, or for a rare word from its row of the dictionary. A slip is put right. */
  private spell(asked: string): Record<string, string> | null {
    const { language, features } = this;
    const lettersOf = (word: string) =>
      features.lookUp('word', word, 'letters')?.split(' ') ?? [...language.spell(word)];
    let letters = lettersOf(asked);
    const meant = letters.length > 0 || asked.length < MIN_MISSPELT ? null : language.recognise(asked);
    if (meant?.[0] === asked[0] && Math.abs(meant.length - asked.length) <= 1) letters = lettersOf(meant);
    if (letters.length === 0) return null;
    return {
      word: letters.join(''),
      spelling: letters.join('-'),
      'first letter': letters[0].toUpperCase(),
      'last letter': letters[letters.length - 1].toUpperCase(),
      'letter count': String(letters.length),
    };
  }

  /** Whether the language has the same thing from a source that counts for more: the user, or a lesson over the dictionary. */
  private isOutranked(question: string, { subjects, source, sentence: ours, others }: Found): boolean {
    const { sentence, source: cited } = this.language.ask(question);
    const kind = cited === null || cited === source ? undefined : this.language.source(cited)?.kind;
    const stems = (text: string | null) => wordsOf(text ?? '').map((word) => word.replace(/e?s$|e$/, ''));
    const [theirs, named] = [stems(sentence), subjects.map(stems)];
    if (!kind || named.some((subject) => findRun(theirs, subject) < 0)) return false;
    if (source === ARITHMETIC || this.electives.has(source)) return kind === 'told';
    const defines = source.endsWith('/dictionary') && /^[^:]+(?: means|:) /.test(ours ?? '');
    if (kind === 'school') {
      const verb = wordsOf(sentence ?? '').filter((word) => !isArticle(word))[named[0].length];
      const opens = findRun(theirs, named[0]) === Number(isArticle(wordsOf(sentence ?? '')[0]));
      // A lesson's "tree" may be a graph, so it stands in only for a word with one sense, or as a translation.
      return defines && opens && (verb === 'means' || (others.length === 0 && /^(?:is|are)$/.test(verb)));
    }
    // That the user lives in France says nothing about its capital.
    const relation = stems(question).filter(
      (word) => word.length > 3 && !/^wh/.test(word) && !named.flat().includes(word),
    );
    return (
      kind !== 'dictionary' && (defines || relation.length === 0 || relation.some((word) => theirs.includes(word)))
    );
  }
}

function blocksOf({ title, facts, exchanges, scenes, tables }: Omit<Course, 'exam'>, own: boolean): Block[] {
  const talk = exchanges.map(({ prompt, reply }): Block => ({ type: 'exchange', prompt, text: reply }));
  // The facts of a built-in lesson each stand alone, and its scenes are make-believe: they are felt, never cited.
  if (!own)
    return [...facts.map((fact) => (fact.type === 'item' ? { ...fact, type: 'paragraph' as const } : fact)), ...talk];
  const rows = tables.flatMap(({ columns, rows }) =>
    rows.map((row): Block => ({ type: 'row', header: columns, cells: row.map((values) => values.flat().join(', ')) })),
  );
  const lived = [...new Set(scenes.map(({ text }) => text))].map((text): Block => ({ type: 'paragraph', text }));
  return [{ type: 'heading', level: 0, text: title }, ...facts, ...rows, ...lived, ...talk];
}
