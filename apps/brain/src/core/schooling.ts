import type { Course, MarkedAnswer } from '@brain/curriculum';
import type { Progress, SchoolStatus } from '../api.ts';
import { BrainError, messageOf } from '../errors.ts';
import type { Keeper } from './keeper.ts';
import type { OnProgress } from './scheduler.ts';

/** A kill costs school about this much work, or more if saving would otherwise take over a twentieth of the time. */
const SAVE_MS = 2000;
const WORK_PER_SAVE = 20;
const MAX_BACKLOG_IN_UNIT = 500;

/** Takes the brain through school a unit at a time, so that a user's reading can come between two units. */
export class Schooling {
  /** A walk is about to begin. */
  due = false;
  private walkers = 0;
  private saveAt = 0;

  constructor(private readonly keeper: Keeper) {}

  status(): SchoolStatus {
    const status = this.keeper.knowledge.school.status();
    return { running: this.walkers > 0 || (this.due && status.next !== null), ...status };
  }

  /** Resolves to whether it reached the end, or the end of grade `to`, before `shouldStop` said so. */
  async walk(to: string | undefined, shouldStop: () => boolean, onProgress?: OnProgress): Promise<boolean> {
    const { scheduler, knowledge } = this.keeper;
    if (this.walkers++ === 0) this.saveAt = performance.now() + SAVE_MS;
    try {
      let finished = false;
      while (!finished && !shouldStop()) {
        finished = await scheduler.exclusive(() => this.step(to, shouldStop, onProgress));
      }
      await scheduler.exclusive(async () => (knowledge.schoolUnsaved ? this.keeper.save() : undefined));
      return finished;
    } finally {
      this.walkers--;
    }
  }

  /** Teaches a user's course and sets its exam. Both are on disk when this resolves. */
  enrol(course: Course, source: string | undefined, onProgress?: OnProgress): Promise<MarkedAnswer[]> {
    const { keeper } = this;
    const { scheduler, knowledge } = keeper;
    return scheduler.exclusive(async () => {
      const { language } = keeper;
      try {
        const answers = await scheduler.drive(knowledge.school.enrolling(course, source), (progress) => {
          keeper.report({ kind: 'school', ...progress }, onProgress);
          return language === keeper.language;
        });
        knowledge.checkStill(language);
        await keeper.save();
        return answers ?? [];
      } catch (cause) {
        knowledge.load();
        throw cause instanceof BrainError ? cause : new BrainError('invalid', messageOf(cause), { cause });
      }
    });
  }

  /** Sits again the exam that was passed longest ago. Exclusive work only. */
  async review(): Promise<void> {
    this.saveAt = Number.POSITIVE_INFINITY;
    await this.attend(await this.keeper.knowledge.school.review());
  }

  /** Resolves to whether school is over. Exclusive work only. */
  private async step(to: string | undefined, shouldStop: () => boolean, onProgress?: OnProgress): Promise<boolean> {
    const { keeper } = this;
    const { school, language } = keeper.knowledge;
    const unit = await school.next({ to });
    // A unit ends by sleeping on everything new and cannot be interrupted, so a user's long reading is slept on apart.
    if (unit && school.gradeIndex !== null && language.stats().unconsolidated > MAX_BACKLOG_IN_UNIT) {
      await keeper.sleep(shouldStop, onProgress);
      return false;
    }
    return !(await this.attend(unit, onProgress));
  }

  private async attend(unit: Generator<Progress, void> | null, onProgress?: OnProgress): Promise<boolean> {
    if (!unit) return false;
    const { keeper } = this;
    const { language, knowledge, scheduler, living } = keeper;
    await scheduler.drive(unit, ({ label }) => {
      const { taught, total } = knowledge.school.status();
      keeper.report({ kind: 'school', label, done: taught, total }, onProgress);
      return language === keeper.language;
    });
    knowledge.checkStill(language);
    knowledge.revision++;
    living.life?.setGrade(knowledge.school.gradeIndex ?? 0);
    await living.life?.sleep();
    if (performance.now() > this.saveAt) {
      const began = performance.now();
      await keeper.save();
      this.saveAt = performance.now() + Math.max(SAVE_MS, WORK_PER_SAVE * (performance.now() - began));
    }
    await scheduler.breathe();
    return true;
  }
}
