import type { Pool } from '@brain/pool';
import { BrainError, messageOf } from '../errors.ts';
import type { Home } from '../home/home.ts';
import type { Life } from '../life/life.ts';
import type { LifeOptions } from '../life/types.ts';
import { connectPool, type PoolChoice } from '../pool/borrow.ts';
import type { Knowledge } from './knowledge.ts';

/** What has happened to the brain that its saved life does not yet include. */
export type Experience =
  | { type: 'heard'; text: string; question?: boolean; source?: string }
  | { type: 'felt'; event: 'praise' | 'correction' }
  | Retraction;

type Retraction = { type: 'corrected' | 'forgot'; source: string };

const isRetraction = (experience: Experience): experience is Retraction =>
  experience.type === 'corrected' || experience.type === 'forgot';

/** A brain that is only ever used from the command line keeps this many experiences for when it next wakes. */
const MAX_WAITING = 200;

/** For a first life that nobody has asked to tick, measuring the machine would be wasted. */
const SMALLEST = { neurons: 1000, backend: 'wasm', threads: 1 } as const;

export type WakeOptions = Pick<LifeOptions, 'seed' | 'neurons' | 'backend' | 'threads' | 'persona'> & PoolChoice;

export interface LivingOptions extends WakeOptions {
  /** Told when a pool's donors come and go. */
  log?: ((line: string) => void) | undefined;
}

/** The clusters, chemistry and memory tiers. They cost time to build, so they wake only when they are needed. */
export class Living {
  /** Null while asleep. */
  life: Life | null = null;
  pool: Pool | null = null;
  private readonly waiting = new AbortController();
  private waking: Promise<Life> | null = null;
  /** The last journal entry that the life in memory has taken in. */
  private seen = 0;

  constructor(
    private readonly home: Home,
    private readonly knowledge: Knowledge,
    private readonly options: LivingOptions,
  ) {}

  wake(): Promise<Life> {
    this.waking ??= (async () => {
      const { Life } = await import('../life/life.ts');
      const saved = this.home.load('life');
      const size = saved || this.options.neurons ? {} : SMALLEST;
      const place = await this.borrow();
      this.life = await Life.create({
        ...this.options,
        ...size,
        ...place,
        saved,
        language: () => this.knowledge.language,
      });
      this.life.setGrade(this.knowledge.school.gradeIndex ?? 0);
      this.catchUp();
      return this.life;
    })().catch((error) => {
      this.waking = null;
      throw error;
    });
    return this.waking;
  }

  /** The pool as a backend, if there is one, once its donors have come. */
  private async borrow(): Promise<{ backend?: Pool }> {
    const { pool: url, donors = 0 } = this.options;
    if (url === undefined) return {};
    try {
      this.pool ??= await connectPool(url, this.options, this.options.log);
      await this.pool.waitForDonors(donors, { signal: this.waiting.signal });
      return { backend: this.pool };
    } catch (cause) {
      throw new BrainError('unavailable', messageOf(cause), { cause });
    }
  }

  stopWaiting(): void {
    this.waiting.abort(new Error('stopped while waiting for donors'));
  }

  /** Journals experiences. Call it inside a transaction, and `catchUp` after. */
  record(experiences: Experience[]): void {
    const { home } = this;
    const retracted = new Set<string | undefined>(experiences.filter(isRetraction).map(({ source }) => source));
    if (retracted.size > 0 || home.sizeOfPending('life').entries >= 2 * MAX_WAITING) {
      const waiting = home.pending<Experience>('life').filter(({ change }) => !isRetraction(change));
      for (const [i, { seq, change }] of waiting.entries()) {
        if (i < waiting.length - MAX_WAITING || (change.type === 'heard' && retracted.has(change.source)))
          home.remove(seq);
      }
    }
    // With no life awake or saved, the journal was the only place that held what is retracted.
    const hasLived = this.waking !== null || home.has('life');
    for (const experience of experiences) if (hasLived || !isRetraction(experience)) home.append('life', experience);
  }

  catchUp(): void {
    const { life } = this;
    if (!life) return;
    for (const { seq, change } of this.home.pending<Experience>('life', this.seen)) {
      this.seen = seq;
      if (change.type === 'heard') life.perceive(change.text, { question: change.question, source: change.source });
      else if (change.type === 'felt') life.feel(change.event);
      else life.forget({ source: change.source });
    }
  }

  /** Whether the saved life may hold an episode of something forgotten. */
  get holdsForgotten(): boolean {
    return this.home.holdsPending('life', 'forgot');
  }

  /** One checkpoint at a time. */
  async checkpoint(): Promise<void> {
    const life = await this.wake();
    const through = this.seen;
    await this.home.checkpoint({ life: await life.save() }, () => this.home.removeThrough('life', through));
  }

  async dispose(): Promise<void> {
    const life = await this.waking?.catch(() => null);
    life?.stop();
    await life?.dispose();
    await this.pool?.close();
  }
}
