import type { Language } from '@brain/language';
import type { Job, ReadResult, SourceInfo, Told } from '../api.ts';
import { BrainError, messageOf } from '../errors.ts';
import type { Home } from '../home/home.ts';
import { Knowledge, type LanguageChange } from './knowledge.ts';
import { type Experience, Living, type WakeOptions } from './living.ts';
import { Notes, type RunesChange } from './notes.ts';
import { type PackedDocument, unpack } from './packed.ts';
import { type OnProgress, Scheduler } from './scheduler.ts';

/** Past this many journalled facts, making them again at each opening costs more than a checkpoint does. */
const MAX_BACKLOG = 100;
/** Sleep can be done again, so a short one is not worth a checkpoint. */
const SLEEP_WORTH_SAVING = 500;

export type ReadOutcome = ReadResult | { source: string; cause: string };

/** Makes each change durable, and keeps engrams, runes, episodes and checkpoints in step with one another. */
export class Keeper {
  readonly scheduler = new Scheduler();
  readonly knowledge: Knowledge;
  readonly notes: Notes;
  readonly living: Living;
  /** The latest failure of work that nobody was waiting for. */
  problem: string | null = null;
  onProblem: ((problem: string) => void) | undefined;
  private tidying = false;
  private sleptOn = 0;

  constructor(
    readonly home: Home,
    options: WakeOptions,
  ) {
    this.knowledge = new Knowledge(home, options.seed);
    this.notes = new Notes(home, this.knowledge);
    this.living = new Living(home, this.knowledge, options);
  }

  get language(): Language {
    return this.knowledge.language;
  }

  /** Finishes whatever a kill interrupted. */
  async recover(): Promise<void> {
    await this.attempt(() => this.home.sweep());
    if (this.home.countPending('runes') > 0) await this.attempt(() => this.notes.settle());
    this.tidySoon();
  }

  /** For work whose failure loses nothing, and so must not fail the caller. */
  async attempt<Result>(work: () => Result | Promise<Result>): Promise<Result | null> {
    try {
      return await work();
    } catch (error) {
      const problem = messageOf(error);
      if (problem !== this.problem) this.onProblem?.(problem);
      this.problem = problem;
      return null;
    }
  }

  experience(experience: Experience): void {
    this.home.transaction(() => this.living.record(experience));
    this.living.catchUp();
  }

  /** Makes durable the facts that `language` has just been told. */
  keepTold(facts: Told[]): void {
    const overruled = this.factsCorrectedBy(facts.filter(({ corrected }) => corrected.length > 0));
    const experiences: Experience[] = [
      ...overruled.map((source) => ({ type: 'corrected' as const, source })),
      ...facts.map(({ sentence, source }) => ({ type: 'heard' as const, text: sentence, source })),
    ];
    if (overruled.length > 0) experiences.push({ type: 'felt', event: 'correction' });
    const changes = facts.map(({ sentence, corrects }) => ({ type: 'tell' as const, sentence, corrects }));
    this.commit(changes, [...overruled, ...facts.map(({ source }) => source)], experiences);
  }

  /** Makes durable that `language` has just forgotten these sources, which brings back the facts that they corrected. */
  keepForgotten(sources: string[], revived: string[]): void {
    const facts = sources.filter((source) => source.startsWith('told:'));
    const changes = sources.map((source) => ({ type: 'forget' as const, source }));
    this.commit(
      changes,
      [...facts, ...revived],
      sources.map((source) => ({ type: 'forgot', source })),
    );
  }

  factsCorrectedBy(facts: { source: string }[]): string[] {
    if (facts.length === 0) return [];
    const ids = new Set(facts.map(({ source }) => source));
    return this.language
      .sources()
      .flatMap(({ source, correctedBy }) => (correctedBy && ids.has(correctedBy) ? source : []));
  }

  /** The told facts that stand and have one of these sentences. */
  factsWithText(sentences: string[]): string[] {
    if (sentences.length === 0) return [];
    const facts = this.language.sources().filter(({ kind, correctedBy }) => kind === 'told' && !correctedBy);
    return facts.map(({ source }) => source).filter((source) => sentences.includes(this.knowledge.textOf(source)));
  }

  read(documents: PackedDocument[], onProgress?: OnProgress): Promise<ReadOutcome[]> {
    return this.scheduler.exclusive(async () => {
      const { language } = this;
      const sizes = documents.map(({ chunks }) => chunks.reduce((sum, chunk) => sum + chunk.length, 0));
      const total = sizes.reduce((sum, size) => sum + size, 0);
      const outcomes: ReadOutcome[] = [];
      let before = 0;
      for (const [i, document] of documents.entries()) {
        const label = `reading ${document.title ?? document.source}`;
        try {
          const result = await this.scheduler.drive(language.reading(unpack(document)), (step) => {
            const done = before + Math.round((sizes[i] * step.done) / Math.max(1, step.total));
            this.report({ kind: 'reading', label, done, total }, onProgress);
            return language === this.language;
          });
          if (result) outcomes.push(result);
        } catch (error) {
          outcomes.push({ source: document.source, cause: messageOf(error) });
        }
        this.knowledge.checkStill(language);
        before += sizes[i];
        await this.scheduler.breathe();
      }
      if (outcomes.some((outcome) => 'status' in outcome && outcome.status !== 'unchanged')) {
        await this.save().catch((error) => {
          this.knowledge.load();
          throw error;
        });
      }
      return outcomes;
    });
  }

  /** Resolves once no file in the home holds their text. */
  forget(choose: () => SourceInfo[]): Promise<SourceInfo[]> {
    return this.scheduler.exclusive(async () => {
      const sources = choose();
      const ids = sources.map(({ source }) => source);
      const revived = this.factsCorrectedBy(sources);
      this.scheduler.job = { kind: 'forgetting', label: 'forgetting', done: 0, total: 1 };
      for (const id of ids) this.language.forget(id);
      this.keepForgotten(ids, revived);
      await this.tidy().catch((cause) => {
        throw new BrainError(
          'storage',
          `it is forgotten, but its text is not yet erased from the home: ${messageOf(cause)}`,
          { cause },
        );
      });
      return sources;
    });
  }

  /** Replays into the cortex what it has not yet heard, until that is done or `shouldWake` says so. Exclusive work only. */
  async sleep(shouldWake: () => boolean, onProgress?: OnProgress): Promise<void> {
    const { language } = this;
    const { unconsolidated } = language.stats();
    await this.scheduler.drive(language.sleeping(), ({ done, total }) => {
      this.report({ kind: 'sleeping', label: 'sleeping on what it has read', done, total }, onProgress);
      return language === this.language && !shouldWake();
    });
    const left = language.stats().unconsolidated;
    this.sleptOn += unconsolidated - left;
    if (left === 0 && this.sleptOn >= SLEEP_WORTH_SAVING) await this.attempt(() => this.save());
  }

  report(job: Job, onProgress?: OnProgress): void {
    this.scheduler.job = job;
    this.living.life?.teaching(1);
    onProgress?.(job);
  }

  /** Exclusive work only. */
  async save(): Promise<void> {
    this.knowledge.revision++;
    this.scheduler.job = { kind: 'saving', label: 'saving', done: 0, total: 1 };
    await this.knowledge.checkpoint();
    this.sleptOn = 0;
    this.problem = null;
  }

  private commit(changes: LanguageChange[], facts: string[], experiences: Experience[]): void {
    this.knowledge.commit(changes, () => {
      if (facts.length > 0) this.home.append('runes', { type: 'facts', sources: facts } satisfies RunesChange);
      for (const experience of experiences) this.living.record(experience);
    });
    if (this.home.countPending('runes') <= 1) this.problem = null;
    this.attempt(() => this.living.catchUp());
    if (this.knowledge.backlog > MAX_BACKLOG || changes.some(({ type }) => type === 'forget')) this.tidySoon();
  }

  /** Shortens the journal, and replaces every file that may hold forgotten text. Exclusive work only. */
  private async tidy(): Promise<void> {
    if (this.home.countPending('runes') > 0) await this.notes.settle();
    if (this.knowledge.backlog > MAX_BACKLOG || this.knowledge.holdsForgotten) await this.save();
    if (this.living.holdsForgotten) await this.living.checkpoint();
  }

  private tidySoon(): void {
    if (this.tidying) return;
    this.tidying = true;
    this.scheduler.exclusive(() => {
      this.tidying = false;
      return this.attempt(() => this.tidy());
    });
  }
}
