import type { Answer, Language } from '@brain/language';
import type { Progress, ReportCard, SchoolStatus } from '../api.ts';

/** A school with no courses. */
export class School {
  readonly revision: number = 0;
  readonly gradeIndex: number | null = null;
  readonly maxWords: number | undefined = undefined;

  constructor(readonly options: { language: Language; saved?: Uint8Array; seed?: number }) {}

  save(): Uint8Array {
    return new Uint8Array();
  }

  status(): Omit<SchoolStatus, 'running'> {
    return { taught: 0, passed: 0, total: 0, next: null };
  }

  report(): ReportCard {
    return { grades: [], subjects: [], cells: [] };
  }

  async next(_options: { to?: string } = {}): Promise<Generator<Progress, void> | null> {
    return null;
  }

  async review(): Promise<Generator<Progress, void> | null> {
    return null;
  }

  respond(_question: string, _choices?: string[]): Answer | null {
    return null;
  }
}
