import { createHash } from 'node:crypto';
import type Database from 'better-sqlite3';

/** A file's real path, and something that changes whenever the file does. */
export interface Stamped {
  source: string;
  stamp: string;
}

/** Paths are kept as hashes, so that none outlives its forgetting. */
const keyOf = (source: string) => createHash('sha256').update(source).digest('base64').slice(0, 22);

/** How each file stood when it was last read, and how many words it then gave. Losing this costs only time. */
export class Stamps {
  constructor(private readonly db: Database.Database) {}

  /** By file, the words that it gave, if it has not changed since. */
  wordsOf(files: Stamped[]): (number | undefined)[] {
    if (!this.db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'stamps'").get()) return [];
    const select = this.db
      .prepare<[string, string], number>('SELECT words FROM stamps WHERE file = ? AND stamp = ?')
      .pluck();
    return files.map(({ source, stamp }) => select.get(keyOf(source), stamp));
  }

  /** Call it inside a transaction. */
  record(files: (Stamped & { words: number })[], gone: string[]): void {
    this.db.exec(
      'CREATE TABLE IF NOT EXISTS stamps (file TEXT PRIMARY KEY, stamp TEXT NOT NULL, words INTEGER NOT NULL) WITHOUT ROWID',
    );
    const [remove, replace] = ['DELETE FROM stamps WHERE file = ?', 'REPLACE INTO stamps VALUES (?, ?, ?)'].map((sql) =>
      this.db.prepare(sql),
    );
    for (const source of gone) remove.run(keyOf(source));
    for (const { source, stamp, words } of files) replace.run(keyOf(source), stamp, words);
  }
}
