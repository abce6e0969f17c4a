import { setImmediate } from 'node:timers/promises';
import type { Job, Progress } from '../api.ts';

/** Long work gives way this often to questions and to the tick. */
const SLICE_MS = 6;

export type OnProgress = (progress: Progress) => void;

/** Runs long changes to the brain one at a time, each in slices. */
export class Scheduler {
  /** The work in hand. */
  job: Job | null = null;
  private queue: Promise<unknown> = Promise.resolve();
  private queued = 0;
  private sliceEnd = 0;

  /** Whether more work waits behind the one in hand. */
  get wanted(): boolean {
    return this.queued > 1;
  }

  get idle(): boolean {
    return this.queued === 0;
  }

  exclusive<Result>(work: () => Promise<Result>): Promise<Result> {
    this.queued++;
    const done = this.queue.then(work).finally(() => {
      this.queued--;
      this.job = null;
    });
    this.queue = done.catch(() => {});
    return done;
  }

  /** Lets other work in if this slice is used up, and resolves to whether it was. */
  async breathe(): Promise<boolean> {
    if (performance.now() < this.sliceEnd) return false;
    await setImmediate();
    this.sliceEnd = performance.now() + SLICE_MS;
    return true;
  }

  /** Runs a generator to its end, and resolves to undefined if `onSlice` returns false to stop it sooner. */
  async drive<Step, Result>(
    steps: Generator<Step, Result>,
    onSlice?: (step: Step) => unknown,
  ): Promise<Result | undefined> {
    for (let next = steps.next(); ; next = steps.next()) {
      if (next.done) return next.value;
      if (performance.now() < this.sliceEnd) continue;
      if (onSlice?.(next.value) === false) {
        steps.return(undefined as Result);
        return undefined;
      }
      await this.breathe();
    }
  }

  async drained(): Promise<void> {
    while (!this.idle) await this.queue;
  }
}
