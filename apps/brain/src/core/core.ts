import type { Course, MarkedAnswer } from '@brain/curriculum';
import type * as api from '../api.ts';
import type { Question } from '../brain.ts';
import { BrainError, messageOf } from '../errors.ts';
import { encodeArchive } from '../home/archive.ts';
import type { Home } from '../home/home.ts';
import type { Life } from '../life/life.ts';
import { OwnerLeft } from '../link/calls.ts';
import { checkQuestion, checkText } from './checks.ts';
import { Dialogue } from './dialogue.ts';
import { Keeper, type KeeperOptions, type ReadOutcome } from './keeper.ts';
import type { Experience } from './living.ts';
import type { PackedDocument } from './packed.ts';
import { Routine } from './routine.ts';
import type { OnProgress } from './scheduler.ts';
import { Schooling } from './schooling.ts';
import { findSources, type SourceName } from './sources.ts';

/** The operations of a brain, run by the owner of its home. Arguments and results are plain data. */
export class Core {
  readonly #keeper: Keeper;
  readonly #schooling: Schooling;
  readonly #dialogue: Dialogue;
  readonly #routine: Routine;
  #closing = false;

  private constructor(keeper: Keeper) {
    this.#keeper = keeper;
    this.#schooling = new Schooling(keeper);
    this.#dialogue = new Dialogue(keeper, this.#schooling);
    this.#routine = new Routine(keeper, this.#schooling);
  }

  static async open(home: Home, options: KeeperOptions): Promise<Core> {
    const keeper = new Keeper(home, options);
    await keeper.recover();
    return new Core(keeper);
  }

  /** Starts the tick, and the work that a living brain does unasked. */
  live(school: boolean): Promise<void> {
    return this.#routine.start(school);
  }

  read(documents: PackedDocument[], onProgress?: OnProgress): Promise<ReadOutcome[]> {
    return this.#keeper.read(documents, onProgress);
  }

  async readOne(document: PackedDocument, onProgress?: OnProgress): Promise<api.ReadResult> {
    const [outcome] = await this.read([document], onProgress);
    if ('cause' in outcome) throw new BrainError('invalid', `cannot read ${document.title}: ${outcome.cause}`);
    return outcome;
  }

  ask(text: string, options?: string[]): Promise<api.BrainAnswer> {
    const { question, choices } = checkQuestion({ question: text, choices: options });
    return this.#dialogue.cite(this.#dialogue.answer(question, choices), { used: true });
  }

  async askAll(questions: Question[], onProgress?: OnProgress): Promise<api.BrainAnswer[]> {
    const answers: api.BrainAnswer[] = [];
    for (const { question, choices } of questions.map(checkQuestion)) {
      answers.push(await this.#dialogue.cite(this.#dialogue.answer(question, choices), { used: false }));
      if (await this.#keeper.scheduler.breathe()) {
        onProgress?.({ label: 'answering', done: answers.length, total: questions.length });
      }
    }
    return answers;
  }

  tell(sentence: string, corrects?: string): Promise<api.ToldFact> {
    const told = this.#keeper.language.tell(checkText('the sentence', sentence), { corrects });
    this.#keeper.keepTold([told]);
    return this.#dialogue.withRune(told);
  }

  async correct(text: string, sentence?: string | null): Promise<api.ToldFact> {
    const keeper = this.#keeper;
    const [wrong] = sentence ? keeper.factsWithText([sentence]) : [];
    const told = await this.tell(text, wrong);
    if (told.status !== 'corrected')
      await keeper.attempt(() => keeper.experience({ type: 'felt', event: 'correction' }));
    return told;
  }

  async praise(sentence?: string | null): Promise<api.RuneInfo | null> {
    const { notes } = this.#keeper;
    this.#keeper.experience({ type: 'felt', event: 'praise' });
    const rune = sentence?.trim() ? await notes.withText(sentence) : null;
    if (rune) await notes.use(rune);
    return rune;
  }

  chat(text: string, conversation = ''): Promise<api.ChatReply> {
    return this.#dialogue.chat(checkText('the text', text), conversation);
  }

  /** It first sleeps on what it has read, for `patienceMs` at most. */
  async say(
    prompt: string | undefined,
    { seed, patienceMs = Infinity }: { seed?: number | undefined; patienceMs?: number },
    onProgress?: OnProgress,
  ): Promise<api.Composed> {
    const keeper = this.#keeper;
    if (prompt !== undefined) checkText('the prompt', prompt);
    const wakeAt = performance.now() + patienceMs;
    const shouldWake = () => this.#closing || performance.now() > wakeAt;
    for (let rested = false; !rested && performance.now() < wakeAt; ) {
      // The caller takes the sleep up again with the next owner.
      if (this.#closing) throw new OwnerLeft();
      rested = await keeper.scheduler.exclusive(() => keeper.sleep(shouldWake, onProgress));
    }
    return keeper.language.say(prompt, { ...this.#dialogue.voice(), seed, sleep: false });
  }

  sources({
    kinds,
    offset = 0,
    limit = Infinity,
  }: api.PageQuery & { kinds?: string[] | undefined }): api.Page<api.SourceInfo> {
    const all = this.#keeper.language.sources().filter(({ kind }) => kinds?.includes(kind) ?? true);
    const items = all.reverse().slice(offset, offset + limit);
    return { items: items.map((item) => this.#keeper.knowledge.titled(item)), total: all.length };
  }

  /** Forgets all that `names` mean, or nothing if one of them means nothing. */
  forget(names: SourceName[]): Promise<api.SourceInfo[]> {
    return this.#keeper.forget(() => findSources(this.#keeper.knowledge, names));
  }

  runes(page: api.PageQuery): Promise<api.Page<api.RuneInfo>> {
    return this.#keeper.notes.list(page);
  }

  state(): api.State {
    const { living, language, scheduler, knowledge, notes, problem } = this.#keeper;
    const snapshot = living.life?.snapshot();
    return {
      life: snapshot ? (({ spikes: _, ...rest }) => rest)(snapshot) : null,
      language: language.stats(),
      school: this.#schooling.status(),
      jobs: scheduler.job ? [scheduler.job] : [],
      pool: living.pool?.status() ?? null,
      revisions: { sources: knowledge.revision, runes: notes.revision, report: knowledge.school.revision },
      problem,
    };
  }

  spikes(): { steps: number; spikes: number[][] } | null {
    const snapshot = this.#keeper.living.life?.snapshot();
    return snapshot ? { steps: snapshot.steps, spikes: snapshot.spikes } : null;
  }

  async anatomy(): Promise<api.Anatomy> {
    return (await this.#keeper.living.wake()).anatomy();
  }

  async school(to?: string, onProgress?: OnProgress): Promise<api.ReportCard> {
    // The caller takes the walk up again with the next owner.
    if (!(await this.#schooling.walk(to, () => this.#closing, onProgress))) throw new OwnerLeft();
    return this.report();
  }

  enrol(course: Course, source?: string, onProgress?: OnProgress): Promise<MarkedAnswer[]> {
    return this.#schooling.enrol(course, source, onProgress);
  }

  attendSchool(running: boolean): api.SchoolStatus {
    this.#routine.attend(running);
    const status = this.#schooling.status();
    return { ...status, running: running && status.next !== null };
  }

  report(): api.ReportCard {
    return this.#keeper.knowledge.school.report();
  }

  setPersona(patch: api.PersonaPatch): Promise<api.LifeSnapshot['persona']> {
    return this.#change((life) => life.setPersona(patch));
  }

  allowSubstances(allowed: boolean): Promise<void> {
    return this.#change((life) => life.allowSubstances(allowed));
  }

  offer(substance: string, dose?: number): Promise<{ taken: boolean; reason: string }> {
    return this.#change((life) => life.offer(substance, { dose, from: 'user' }));
  }

  sense(kind: 'see' | 'hear', bytes: Uint8Array, label?: string): Promise<api.Recognition> {
    return this.#change((life) => life[kind](bytes, { label }), label !== undefined);
  }

  draw(options: api.DrawOptions): Promise<api.Drawing> {
    return this.#change((life) => life.draw(options), Boolean(options.practice));
  }

  async savedLife(): Promise<Uint8Array | undefined> {
    const { living, home } = this.#keeper;
    return living.life ? living.life.save() : home.load('life');
  }

  export(): Promise<Uint8Array> {
    const { scheduler, living, knowledge, notes, home } = this.#keeper;
    return scheduler.exclusive(async () => {
      if (living.life || living.holdsForgotten) await living.checkpoint();
      const life = home.load('life');
      const runes = await notes.settle();
      const experiences = home.pending<Experience>('life').map(({ change }) => change);
      return encodeArchive({
        parts: { ...knowledge.parts(), ...(life && { life }) },
        runes: runes.export(),
        experiences,
      });
    });
  }

  /** Asks the work that has no end of its own to stop. */
  windDown(): void {
    this.#closing = true;
    this.#keeper.living.stopWaiting();
    this.#routine.stop();
  }

  async close(): Promise<void> {
    const { scheduler, living, notes } = this.#keeper;
    try {
      await this.#routine.finish();
      await this.#keeper.finish();
      await scheduler.drained();
    } finally {
      notes.close();
      await living.dispose();
    }
  }

  /** Acts on the life. A `lesson` is on disk before this resolves; other changes are saved soon after. */
  async #change<Result>(act: (life: Life) => Result | Promise<Result>, lesson = false): Promise<Result> {
    const { living, scheduler } = this.#keeper;
    const life = await living.wake();
    let result: Result;
    try {
      result = await act(life);
    } catch (cause) {
      throw new BrainError('invalid', messageOf(cause), { cause });
    }
    if (lesson) await scheduler.exclusive(() => living.checkpoint());
    else this.#routine.saveLifeSoon();
    return result;
  }
}
