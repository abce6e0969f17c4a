import { randomUUID } from 'node:crypto';
import type { Remark, RemarkLog } from '@brain/language';
import type { Entry, Home } from './home.ts';

/** What users have said, kept in the ledger until they ask for it to be forgotten. Changes wait for `write`. */
export class Remarks implements RemarkLog {
  private stored: Entry<Remark>[] = [];
  private added: Remark[] = [];
  private removed = new Set<string>();

  constructor(private readonly home: Home) {}

  all(): Remark[] {
    this.stored = this.stored.concat(this.home.pending<Remark>('talk', this.stored.at(-1)?.seq));
    return [...this.stored.map(({ change }) => change), ...this.added].filter(({ id }) => !this.removed.has(id));
  }

  add(remark: Omit<Remark, 'id'>): string {
    const id = `said:${randomUUID()}`;
    this.added.push({ ...remark, id });
    return id;
  }

  remove(ids: string[]): void {
    for (const id of ids) this.removed.add(id);
  }

  /** Call it inside a transaction. */
  write(): void {
    const { home, added, removed } = this;
    this.discard();
    if (removed.size > 0) this.stored = [];
    for (const remark of added) home.append('talk', remark);
    for (const { seq, change } of removed.size > 0 ? home.pending<Remark>('talk') : []) {
      if (removed.has(change.id)) home.remove(seq);
    }
  }

  discard(): void {
    [this.added, this.removed] = [[], new Set()];
  }
}
