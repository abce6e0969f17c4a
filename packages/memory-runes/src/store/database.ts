import { chmodSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { GIST_VERSION, TOKENISER_VERSION } from '@brain/text';
import Database from 'better-sqlite3';
import { RunesError } from '../errors.ts';

const APPLICATION_ID = 0x52554e45; // "RUNE"
export const SCHEMA_VERSION = 2;
const LOCK_TIMEOUT_MS = 60_000;

/** How long a deletion waits for other connections to stop reading. */
const PURGE_TIMEOUT_MS = 3000;

/** The tables that format 1 lacked, or had in another shape. `entries` is the index's own, and can be made again. */
export const LATER_TABLES = `
  CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value NOT NULL);
  CREATE TABLE IF NOT EXISTS erased (scope INTEGER NOT NULL, id TEXT NOT NULL, PRIMARY KEY (scope, id)) WITHOUT ROWID;
  DROP TABLE IF EXISTS entries;
  CREATE TABLE entries (
    rune INTEGER PRIMARY KEY REFERENCES runes, key INTEGER NOT NULL, sketch BLOB NOT NULL, tokens TEXT NOT NULL
  );
  REPLACE INTO settings VALUES ('tokeniser', ${TOKENISER_VERSION}), ('meanings', '${GIST_VERSION}');
  PRAGMA user_version = ${SCHEMA_VERSION};
`;

/** `runes` holds what changes and stays narrow, so that an update rewrites no text. */
const SCHEMA = `
  CREATE TABLE scopes (seq INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, updatedAt INTEGER NOT NULL, live INTEGER NOT NULL);
  CREATE TABLE runes (
    seq INTEGER PRIMARY KEY, scope INTEGER NOT NULL, id TEXT NOT NULL, thread TEXT, digest TEXT NOT NULL,
    type TEXT NOT NULL, confidence REAL NOT NULL, status TEXT NOT NULL, supersededBy TEXT,
    createdAt INTEGER NOT NULL, statedAt INTEGER NOT NULL, roseAt INTEGER, highSince INTEGER,
    frozen INTEGER NOT NULL, spentRecalls INTEGER NOT NULL
  );
  CREATE UNIQUE INDEX runesById ON runes (scope, id);
  CREATE INDEX runesByScope ON runes (scope);
  CREATE INDEX runesByDigest ON runes (scope, digest) WHERE status = 'live';
  CREATE INDEX runesByThread ON runes (scope, thread) WHERE status = 'live' AND thread IS NOT NULL;
  CREATE INDEX runesBySuccessor ON runes (scope, supersededBy) WHERE supersededBy IS NOT NULL;
  CREATE TABLE texts (
    rune INTEGER PRIMARY KEY REFERENCES runes ON DELETE CASCADE,
    symbol TEXT, tags TEXT NOT NULL, source TEXT, text TEXT NOT NULL
  );
  CREATE INDEX textsBySource ON texts (source) WHERE source IS NOT NULL;
  CREATE VIRTUAL TABLE postings USING fts5 (
    tokens, content = '', detail = none, columnsize = 0, tokenize = "ascii tokenchars '_+#'"
  );
  INSERT INTO postings (postings, rank) VALUES ('secure-delete', 1);
  CREATE TABLE recalls (
    rune INTEGER NOT NULL REFERENCES runes ON DELETE CASCADE, n INTEGER NOT NULL,
    at INTEGER NOT NULL, actedAt INTEGER, task TEXT, success INTEGER, PRIMARY KEY (rune, n)
  ) WITHOUT ROWID;
  CREATE INDEX recallsByTask ON recalls (task) WHERE task IS NOT NULL;
  CREATE TABLE observations (
    seq INTEGER PRIMARY KEY, rune INTEGER NOT NULL REFERENCES runes ON DELETE CASCADE,
    rival INTEGER REFERENCES runes ON DELETE CASCADE, at INTEGER NOT NULL, severity TEXT NOT NULL,
    source TEXT, reason TEXT, spent INTEGER NOT NULL, closedAt INTEGER
  );
  CREATE INDEX observationsByRune ON observations (rune);
  CREATE INDEX observationsByRival ON observations (rival) WHERE rival IS NOT NULL;
  CREATE TABLE history (
    seq INTEGER PRIMARY KEY, rune INTEGER NOT NULL REFERENCES runes ON DELETE CASCADE,
    at INTEGER NOT NULL, cause TEXT NOT NULL, confidence REAL NOT NULL, detail TEXT
  );
  CREATE INDEX historyByRune ON history (rune);
  CREATE TABLE vectors (
    rune INTEGER NOT NULL REFERENCES runes ON DELETE CASCADE, embedder TEXT NOT NULL, vector BLOB NOT NULL,
    PRIMARY KEY (rune, embedder)
  );
  ${LATER_TABLES}
  PRAGMA application_id = ${APPLICATION_ID};
`;

const hasCode = (error: unknown, code: string) => error instanceof Database.SqliteError && error.code.startsWith(code);
const foreign = (path: string) =>
  new RunesError('foreign-file', `${path} is not a runes database; it was left as it is`);

/** Names the file in what SQLite or the file system has to say about it. */
function explained(path: string, error: unknown): unknown {
  if (!(error instanceof Database.SqliteError || (error instanceof Error && 'syscall' in error))) return error;
  const cause = hasCode(error, 'SQLITE_BUSY')
    ? `another process has been writing to it for ${LOCK_TIMEOUT_MS / 1000} s`
    : error.message;
  return new RunesError('storage', `cannot use ${path}: ${cause}`, { cause: error });
}

/** Throws unless the database is ours or empty. */
function isBlank(db: Database.Database): boolean {
  let found: { id: number; version: number; tables: number };
  try {
    found = db
      .prepare(`SELECT application_id AS id, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS tables
                FROM pragma_application_id, pragma_user_version`)
      .get() as typeof found;
  } catch (error) {
    throw hasCode(error, 'SQLITE_NOTADB') ? foreign(db.name) : error;
  }
  if (found.id === 0 && found.version === 0 && found.tables === 0) return true;
  if (found.id !== APPLICATION_ID) throw foreign(db.name);
  if (found.version > SCHEMA_VERSION) {
    const message = `${db.name} has format ${found.version}, and this release reads ${SCHEMA_VERSION}: upgrade @brain/memory-runes`;
    throw new RunesError('newer-version', message);
  }
  return false;
}

function prepareFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true });
  const stats = statSync(path, { throwIfNoEntry: false });
  // SQLite takes a file of one byte for an empty one, and would overwrite it.
  if (stats && (!stats.isFile() || stats.size === 1)) throw foreign(path);
  if (!stats || !existsSync(`${path}-wal`)) return;
  // Closing a writable connection would fold a stranger's log into their file.
  const probe = new Database(path, { readonly: true, timeout: LOCK_TIMEOUT_MS });
  try {
    isBlank(probe);
  } finally {
    probe.close();
  }
}

/** Processes that race to switch a new file to WAL get SQLITE_BUSY at once, whatever the timeout. */
function switchToWal(db: Database.Database): void {
  const pauseMs = 10;
  for (let waited = 0; ; waited += pauseMs) {
    try {
      db.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!hasCode(error, 'SQLITE_BUSY') || waited >= LOCK_TIMEOUT_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
    }
  }
}

type Value = string | number | null | Uint8Array | Record<string, number>;

/** One SQLite connection, with its statements prepared once. */
export class Connection {
  readonly #db: Database.Database;
  readonly #statements = new Map<string, Database.Statement<unknown[]>>();
  readonly #transaction: Database.Transaction<(work: () => unknown) => unknown>;

  constructor(path: string) {
    let db: Database.Database | undefined;
    try {
      if (path !== ':memory:') prepareFile(path);
      this.#db = db = new Database(path, { timeout: LOCK_TIMEOUT_MS });
      this.#transaction = db.transaction((work) => work());
      const blank = isBlank(db);
      if (blank && !db.memory) chmodSync(path, 0o600);
      switchToWal(db);
      db.exec(`PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
               PRAGMA cache_size = -65536; PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 16777216`);
      if (blank) this.write(() => isBlank(this.#db) && this.#db.exec(SCHEMA));
    } catch (error) {
      db?.close();
      throw explained(path, error);
    }
  }

  #transact<Result>(mode: 'deferred' | 'immediate', work: () => Result, synced = true): Result {
    const db = this.#db;
    if (!db.open) throw new RunesError('storage', `${db.name} was closed`);
    if (db.inTransaction) throw new RunesError('storage', `${db.name} is busy with the export that called this`);
    if (!synced) db.exec('PRAGMA synchronous = NORMAL');
    try {
      return this.#transaction[mode](work) as Result;
    } catch (error) {
      throw error instanceof Database.SqliteError ? explained(db.name, error) : error;
    } finally {
      if (!synced) db.exec('PRAGMA synchronous = FULL');
    }
  }

  #prepared(sql: string): Database.Statement<unknown[]> {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.#db.prepare(sql);
      this.#statements.set(sql, statement);
    }
    return statement;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  each<Row>(sql: string, ...values: Value[]): Iterable<Row> {
    return this.#prepared(sql).iterate(...values) as Iterable<Row>;
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  /** The first column of the first row. */
  value<Result>(sql: string, ...values: Value[]): Result {
    return this.#prepared(sql)
      .pluck()
      .get(...values) as Result;
  }

  run(sql: string, ...values: Value[]): Database.RunResult {
    return this.#prepared(sql).run(...values);
  }

  exec(sql: string): void {
    this.#db.exec(sql);
  }

  setting<Setting extends string | number>(name: string): Setting | undefined {
    return this.value('SELECT value FROM settings WHERE name = ?', name);
  }

  set(name: string, value: string | number): void {
    this.run('REPLACE INTO settings VALUES (?, ?)', name, value);
  }

  /** Reads from one snapshot. */
  read<Result>(work: () => Result): Result {
    return this.#transact('deferred', work);
  }

  /** One transaction, on disk when this returns. The lock is taken first, so what `work` reads stays true. */
  write<Result>(work: () => Result): Result {
    return this.#transact('immediate', work);
  }

  /** One transaction that survives a crash of the process, though perhaps not a power cut. */
  writeUnsynced<Result>(work: () => Result): Result {
    return this.#transact('immediate', work, false);
  }

  /**
   * Empties the write-ahead log, which holds earlier images of pages, if a rune was erased since it was last emptied.
   * Returns false if another connection's reading prevents that.
   */
  purgeLog({ wait }: { wait: boolean }): boolean {
    const erasures = this.setting<number>('erasures') ?? 0;
    if (erasures === (this.setting('purged') ?? 0)) return true;
    this.#db.pragma(`busy_timeout = ${wait ? PURGE_TIMEOUT_MS : 0}`);
    try {
      if (this.#db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0) return false;
    } finally {
      this.#db.pragma(`busy_timeout = ${LOCK_TIMEOUT_MS}`);
    }
    this.writeUnsynced(() => this.set('purged', erasures));
    return true;
  }

  close(): void {
    this.#db.close();
  }
}
