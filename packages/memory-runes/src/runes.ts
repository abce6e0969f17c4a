import { constants } from 'node:buffer';
import { z } from 'zod';
import { type DryRun, dryRun } from './confidence/dry-run.ts';
import { actOn, logRecall, observe, openConflicts, recordOutcome } from './confidence/evidence.ts';
import { ruleFor } from './confidence/rules.ts';
import { isDue, type UpdateReport, update } from './confidence/update.ts';
import { check, invalid } from './errors.ts';
import * as model from './model.ts';
import { rank } from './recall/rank.ts';
import { matchWords, passing } from './recall/relevance.ts';
import { blend, type Embedder, embed, lackingVectors, saveVector, storedDimensions } from './recall/vectors.ts';
import { Connection } from './store/database.ts';
import { inscribe } from './store/inscribe.ts';
import { migrate } from './store/migrate.ts';
import { isOlder, type Policy, Scope } from './store/scope.ts';
import { exportScope, historyOf } from './transfer/archive.ts';
import { type ImportReport, importLines } from './transfer/import.ts';

export interface RunesOptions {
  /** A file, whose folders are made, or ':memory:'. */
  path: string;
  /** Defaults to "default". */
  scope?: string | undefined;
  /** Milliseconds since the Unix epoch. */
  clock?: (() => number) | undefined;
  /** Chooses the exponential rule; 3 is usual. */
  beta?: number | undefined;
  /** Stops an action in a task that failed from counting towards a rise. */
  outcomes?: boolean | undefined;
  /** For `recallHybrid`. */
  embedder?: Embedder | undefined;
}

const runesOptions = z.strictObject({
  path: z.string().regex(/\S/, 'must not be blank'),
  scope: model.label.default('default'),
  clock: z.function().optional(),
  beta: model.beta.optional(),
  outcomes: z.boolean().default(false),
  embedder: z.object({ name: model.label, embed: z.function() }).optional(),
});
const dryRunOptions = z.strictObject({
  beta: model.beta.optional(),
  falls: z.boolean().default(true),
  outcomes: z.boolean().optional(),
});
const clockTime = z.number().min(-model.MAX_TIME).max(model.MAX_TIME);

interface Shared extends Policy {
  db: Connection;
  clock: () => number;
  embedder: Embedder | undefined;
}

export function openRunes(options: RunesOptions): Runes {
  const { path, scope, beta, outcomes } = check(runesOptions, options, 'openRunes');
  const { clock = Date.now, embedder } = options;
  const db = new Connection(path);
  try {
    migrate(db, path);
  } catch (error) {
    db.close();
    throw error;
  }
  return new Runes({ db, rule: ruleFor(beta), outcomes, clock, embedder }, scope);
}

/** One scope of a store. Each call that writes is one transaction. */
export class Runes {
  readonly #shared: Shared;

  /** Use `openRunes`. */
  constructor(
    shared: Shared,
    readonly scope: string,
  ) {
    this.#shared = shared;
  }

  #open(create: boolean): Scope {
    const now = check(clockTime, this.#shared.clock(), 'clock');
    return Scope.open(this.#shared.db, this.scope, Math.floor(now), create);
  }

  #read<Result>(work: (scope: Scope) => Result): Result {
    return this.#shared.db.read(() => work(this.#open(false)));
  }

  /** Runs an update first if one is due, which is why nobody has to schedule them. */
  #write<Result>(work: (scope: Scope) => Result, mode: 'write' | 'writeUnsynced' = 'write'): Result {
    return this.#shared.db[mode](() => {
      const scope = this.#open(true);
      if (isDue(scope)) update(scope, this.#shared);
      return work(scope);
    });
  }

  /** Another scope of the same store, on the same connection. */
  within(scope: string): Runes {
    return new Runes(this.#shared, check(model.label, scope, 'scope'));
  }

  /** The names of the store's scopes that hold any rune. */
  scopes(): string[] {
    const { db } = this.#shared;
    const sql = 'SELECT name FROM scopes WHERE EXISTS (SELECT 1 FROM runes WHERE scope = scopes.seq) ORDER BY name';
    return db.read(() => db.all<{ name: string }>(sql).map(({ name }) => name));
  }

  /** On disk when it returns. Text that a live rune of the same thread already holds is merged into that rune. */
  inscribe(inscription: model.Inscription): model.Inscribed {
    const input = check(model.inscription, inscription, 'inscribe');
    return this.within(input.scope ?? this.scope).#write((scope) => inscribe(scope, input));
  }

  /** Replaces a rune with a correction. */
  supersede(id: string, inscription: Omit<model.Inscription, 'supersedes'>): model.Inscribed {
    return this.inscribe({ ...inscription, supersedes: check(model.label, id, 'id') });
  }

  /** The best runes for a query in plain words. Each is logged as recalled, unless `log` is false. */
  recall(query: string, options: model.RecallOptions = {}): model.Recalled[] {
    const settings = check(model.recallOptions, options, 'recall');
    return this.within(settings.scope ?? this.scope).#recall(check(model.query, query, 'recall: query'), settings);
  }

  /** `recall`, with the embedder's similarity blended in. Runes are embedded on the first call that needs them. */
  async recallHybrid(query: string, options: model.RecallOptions = {}): Promise<model.Recalled[]> {
    const { embedder, db } = this.#shared;
    if (!embedder) throw invalid('recallHybrid: pass an embedder to openRunes');
    const settings = check(model.recallOptions, options, 'recallHybrid');
    const runes = this.within(settings.scope ?? this.scope);
    const dimensions = runes.#read((scope) => storedDimensions(scope, embedder.name));
    const [vector] = await embed(embedder, [check(model.query, query, 'recallHybrid: query')], dimensions);
    for (let after = 0; ; ) {
      const batch = runes.#read((scope) => lackingVectors(scope, embedder.name, after));
      if (batch.length === 0) break;
      const texts = batch.map(({ text }) => text);
      const vectors = await embed(embedder, texts, vector.length);
      db.writeUnsynced(() => {
        const scope = runes.#open(false);
        for (const [i, { id }] of batch.entries()) saveVector(scope, id, embedder.name, vectors[i]);
      });
      after = batch[batch.length - 1].seq;
    }
    return runes.#recall(query, settings, { embedder: embedder.name, vector });
  }

  #recall(
    query: string,
    settings: z.output<typeof model.recallOptions>,
    embedded?: Parameters<typeof blend>[2],
  ): model.Recalled[] {
    const search = (scope: Scope) => {
      const allowed = passing(scope, settings);
      const byWords = matchWords(scope, query, settings.limit, allowed);
      const matches = embedded ? blend(scope, byWords, embedded, allowed) : byWords;
      return rank(scope, matches, settings.limit, allowed).map(({ row, ...ranking }) => {
        if (settings.log) logRecall(scope, row.seq);
        return { ...scope.present(row), ...ranking };
      });
    };
    return settings.log ? this.#write(search, 'writeUnsynced') : this.#read(search);
  }

  /** Logs runes as recalled when they were found by other means. */
  logRecall(ids: string[]): void {
    const unique = new Set(check(model.ids, ids, 'logRecall: ids'));
    this.#write((scope) => {
      for (const id of unique) logRecall(scope, scope.require(id).seq);
    }, 'writeUnsynced');
  }

  /** Marks the latest recall of each rune as acted on. Name the task to record its outcome later. */
  actOn(ids: string[], options: { task?: string | undefined } = {}): void {
    const checked = check(model.ids, ids, 'actOn: ids');
    const { task } = check(z.strictObject({ task: model.label.optional() }), options, 'actOn');
    this.#write((scope) => {
      for (const id of checked) actOn(scope, scope.require(id), task ?? null);
    });
  }

  /** Returns the runes acted on in the task. Strategies among them move at once. */
  recordOutcome(task: string, success: boolean): model.Rune[] {
    const name = check(model.label, task, 'recordOutcome: task');
    check(z.boolean(), success, 'recordOutcome: success');
    return this.#write((scope) => recordOutcome(scope, name, success).map((row) => scope.present(row)));
  }

  /** Reports a conflict, and returns the rune it strikes: with `by`, the older of the two. */
  contradict(id: string, contradiction: model.Contradiction = {}): model.Rune {
    const { by, severity, source = null, note = null } = check(model.contradiction, contradiction, 'contradict');
    return this.#write((scope) => {
      const named = scope.requireLive(check(model.label, id, 'id'));
      const other = by === undefined ? undefined : scope.requireLive(by);
      if (other?.seq === named.seq) throw invalid('contradict: a rune cannot contradict itself');
      const [struck, rival] = other && isOlder(other, named) ? [other, named] : [named, other];
      observe(scope, struck, { rival, severity, source, reason: note });
      return scope.present(scope.at(struck.seq));
    });
  }

  /** Takes a rune out of recall and keeps it in history. */
  reject(id: string, reason?: string): void {
    const detail = check(model.label.optional(), reason, 'reject: reason') ?? null;
    this.#write((scope) => scope.retire(scope.requireLive(check(model.label, id, 'id')), 'rejected', null, detail));
  }

  /** Brings a superseded or rejected rune back into recall, with the confidence that it had. */
  reinstate(id: string): model.Rune {
    return this.#write((scope) => {
      const row = scope.require(check(model.label, id, 'id'));
      const twin = scope.byText(row.text, row.thread);
      if (twin && twin.seq !== row.seq) throw invalid(`reinstate: the live rune ${twin.id} already has this text`);
      if (!twin) scope.reinstate(row);
      return scope.present(scope.at(row.seq));
    });
  }

  /** Erases a rune and its logs from the tables, the index and the bytes of the file. */
  delete(id: string): void {
    this.#write((scope) => scope.erase(scope.require(check(model.label, id, 'id'))));
    this.#shared.db.purgeLog();
  }

  get(id: string): model.Rune | undefined {
    return this.#read((scope) => {
      const row = scope.byId(check(model.label, id, 'id'));
      return row && scope.present(row);
    });
  }

  /** The live rune that inscribing this text would merge into. */
  find(text: string, options: Pick<model.Inscription, 'thread'> = {}): model.Rune | undefined {
    const input = check(model.inscription, { ...options, text }, 'find');
    return this.#read((scope) => {
      const row = scope.byText(input.text, input.thread ?? null);
      return row && scope.present(row);
    });
  }

  /** Live runes, oldest first, unless the options say otherwise. */
  list(options: model.ListOptions = {}): model.Rune[] {
    const settings = check(model.listOptions, options, 'list');
    return this.#read((scope) => scope.list(settings).map((row) => scope.present(row)));
  }

  count(status: model.Status | 'all' = 'live'): number {
    return this.#read((scope) => scope.count(check(model.statusFilter, status, 'count')));
  }

  history(id: string): model.HistoryEntry[] {
    return this.#read((scope) => historyOf(scope, scope.require(check(model.label, id, 'id')).seq));
  }

  /** What stands against live runes, newest first. */
  conflicts(): model.Conflict[] {
    return this.#read(openConflicts);
  }

  /** Applies now what the first write of the next day would. */
  update(): UpdateReport {
    return this.#shared.db.write(() => update(this.#open(true), this.#shared));
  }

  /** Replays the log under this store's rule, or the exponential one of `beta`, and under the flat rule. Writes nothing. */
  dryRun(options: z.input<typeof dryRunOptions> = {}): DryRun {
    const { beta, falls, outcomes = this.#shared.outcomes } = check(dryRunOptions, options, 'dryRun');
    const rule = beta === undefined ? this.#shared.rule : ruleFor(beta);
    return this.#read((scope) => dryRun(scope, rule, { falls, outcomes }));
  }

  /** The scope with all its history, as JSON Lines. */
  export(): string {
    let jsonl = '';
    this.exportLines((line) => {
      if (jsonl.length + line.length > constants.MAX_STRING_LENGTH) {
        throw invalid('export: the scope is too large for one string; use exportLines');
      }
      jsonl += line;
    });
    return jsonl;
  }

  /** `export` for a scope of any size. Each line comes with its line end. `write` may not use the store. */
  exportLines(write: (line: string) => void): void {
    this.#read((scope) => exportScope(scope, write));
  }

  /** Adds an export, plain notes or a file of @modelcontextprotocol/server-memory to this scope: all of it or nothing. */
  import(jsonl: string | Uint8Array): ImportReport {
    const bytes = typeof jsonl === 'string' ? Buffer.from(jsonl) : jsonl;
    if (!ArrayBuffer.isView(bytes)) throw invalid('import: expected JSON Lines, as a string or as bytes');
    return this.#write((scope) => importLines(scope, bytes));
  }

  /** Closes the connection, for every scope on it. */
  close(): void {
    this.#shared.db.close();
  }
}
