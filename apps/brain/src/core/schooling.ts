import type { Progress, SchoolStatus } from '../api.ts';
import type { Keeper } from './keeper.ts';
import type { OnProgress } from './scheduler.ts';

/** A kill costs school about this much work. */
const SAVE_MS = 15_000;

/** Takes the brain through school a unit at a time, so that a user's reading can come between two units. */
export class Schooling {
  private walkers = 0;
  private saveAt = 0;

  constructor(private readonly keeper: Keeper) {}

  status(): SchoolStatus {
    return { running: this.walkers > 0, ...this.keeper.knowledge.school.status() };
  }

  /** Resolves to whether it reached the end, or the end of grade `to`, before `shouldStop` said so. */
  async walk(to: string | undefined, shouldStop: () => boolean, onProgress?: OnProgress): Promise<boolean> {
    const { scheduler, knowledge } = this.keeper;
    if (this.walkers++ === 0) this.saveAt = performance.now() + SAVE_MS;
    try {
      let finished = false;
      while (!finished && !shouldStop()) {
        finished = await scheduler.exclusive(
          async () => !(await this.attend(await knowledge.school.next({ to }), onProgress)),
        );
      }
      await scheduler.exclusive(async () => (knowledge.schoolUnsaved ? this.keeper.save() : undefined));
      return finished;
    } finally {
      this.walkers--;
    }
  }

  /** Sits again the exam that was passed longest ago. Exclusive work only. */
  async review(): Promise<void> {
    this.saveAt = Number.POSITIVE_INFINITY;
    await this.attend(await this.keeper.knowledge.school.review());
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
      await keeper.save();
      this.saveAt = performance.now() + SAVE_MS;
    }
    await scheduler.breathe();
    return true;
  }
}
