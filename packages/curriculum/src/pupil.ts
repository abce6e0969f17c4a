import type { Answer, Block, Language, SourceKind } from '@brain/language';
import type { Course, Weight } from './course.ts';
import { keyOf } from './features/concepts.ts';
import { type Faculties, Features, plainForms } from './features/features.ts';
import type { Arrays } from './features/pathways.ts';
import { Feelings } from './feelings.ts';
import type { Found } from './found.ts';
import { isRight } from './marking.ts';
import { Arithmetic } from './numbers/arithmetic.ts';
import { NumberSense } from './numbers/number-sense.ts';
import { findRun, wordsOf } from './words.ts';

export const SKILLS = ['numbers', 'features'] as const;
export type Skill = (typeof SKILLS)[number];

const WORDS_A_SLICE = 40;
/** Below this, no feeling stands out enough to name. */
const FELT = 0.3;
const CONFIDENCE = { sole: 0.95, amongOthers: 0.7 };

/** Everything that school writes into: the language's synapses, and those of the skills beside them. */
export class Pupil {
  readonly numbers: NumberSense;
  readonly feelings: Feelings;
  private readonly features: Features;
  /** A user's course has its tables to itself, so that forgetting the course removes them whole. */
  private readonly electives = new Map<string, Features>();
  private readonly arithmetic: Arithmetic;
  private readonly faculties: Faculties;

  constructor(
    readonly language: Language,
    saved?: { arrays: Arrays; electives: string[] },
  ) {
    this.numbers = new NumberSense(saved?.arrays);
    this.arithmetic = new Arithmetic(this.numbers);
    this.features = new Features('features', saved?.arrays);
    this.feelings = new Feelings(this.features.pathways, (text) => language.embed(text));
    for (const source of saved?.electives ?? []) this.electives.set(source, new Features(source, saved?.arrays));
    const letters = (word: string) => [...(word.includes(' ') ? '' : language.spell(word))];
    this.faculties = {
      spelling: (word) => letters(word).join('-') || null,
      'first letter': (word) => letters(word).at(0)?.toUpperCase() ?? null,
      'last letter': (word) => letters(word).at(-1)?.toUpperCase() ?? null,
      'letter count': (word) => String(letters(word).length || '') || null,
      feeling: (scene) => {
        const [[name, level]] = Object.entries(this.feelings.feel(scene)).sort((a, b) => b[1] - a[1]);
        return level < FELT ? null : name;
      },
    };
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
    if (!found || this.userSaidOtherwise(question, found)) return null;
    const { answer, sentence, source, others } = found;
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
      cells: { words: [], engrams: [] },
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
    return this.arithmetic.answer(question) ?? this.features.answer(question, this.faculties);
  }

  /** Whether the language answers from something that the user gave it about the same things. */
  private userSaidOtherwise(question: string, { subjects, source }: Found): boolean {
    const { sentence, source: cited } = this.language.ask(question);
    const kind = cited === null || cited === source ? undefined : this.language.source(cited)?.kind;
    const outranks =
      kind === 'told' || (kind === 'document' && !this.electives.has(source) && source !== 'school:arithmetic');
    const stems = (text: string) => wordsOf(text).map((word) => word.replace(/e?s$|e$/, ''));
    return outranks && subjects.every((subject) => findRun(stems(sentence ?? ''), stems(keyOf(subject))) >= 0);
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
