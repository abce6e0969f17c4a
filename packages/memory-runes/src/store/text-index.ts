/**
 * The FTS5 index of live runes. Every token starts with its scope's number, so neither a match nor a word's
 * frequency crosses a scope. Tokens are made here, and nothing that a user typed reaches FTS5 as syntax.
 */
import { hash } from 'node:crypto';
import { fold, gistOf, isStopWord, termsOf, tokenise } from '@brain/text';
import type { Connection } from './database.ts';
import { sketchOf } from './sketches.ts';

export const digest = (text: string): string => hash('sha256', text).slice(0, 16);

/** A posting's rowid holds the rune's number and its length in terms, so ranking reads no table. */
const LENGTHS = 256;
export const runeOfKey = (key: number) => Math.floor(key / LENGTHS);
export const lengthOfKey = (key: number) => key % LENGTHS;

/** A word of the rune, a stop word, a word of what it is about, or the digest of a facet to filter by. */
const FIELDS = { word: '_', stop: '__', about: '+', facet: '##' } as const;
export type Field = keyof typeof FIELDS;

export const stopWordsOf = (text: string): string[] => tokenise(text).filter(isStopWord).map(fold);

/** The speaker or topic that opens a text such as "Ann: I moved", or ''. */
export const labelOf = (text: string): string => /^([\p{L}\p{N}][^:\n.,!?]{0,40}):\s/u.exec(text)?.[1] ?? '';

export interface Indexable {
  text: string;
  type: string;
  symbol: string | null;
  tags: string[];
}

export function facets({ type, symbol, tags }: { type?: string; symbol?: string | null; tags: string[] }): string[] {
  return [
    ...(type ? [`type ${type}`] : []),
    ...(symbol ? [`symbol ${symbol}`] : []),
    ...tags.map((tag) => `tag ${tag}`),
  ];
}

export class TextIndex {
  /** The runes that are staged and not yet published. */
  #staged: number[] = [];

  constructor(
    private readonly db: Connection,
    private readonly scope: number,
  ) {}

  #token(field: Field, term: string): string {
    // FTS5 would cut a term such as "3.14" in two.
    const whole = field === 'facet' ? digest(term).slice(0, 12) : term.replace(/[!-*,-/:-@[-`{-~ ]/g, '·');
    return this.scope + FIELDS[field] + whole;
  }

  /** Works out a rune's tokens and its sketch. Removing a posting takes the very tokens that made it, so they are kept. */
  stage(rune: number, { text, type, symbol, tags }: Indexable): void {
    const all = [text, symbol ?? '', ...tags].join('\n');
    const [content, stop, about] = [termsOf(all), stopWordsOf(all), termsOf(`${labelOf(text)}\n${symbol ?? ''}`)];
    const tokens = new Set([
      ...content.map((term) => this.#token('word', term)),
      ...stop.map((term) => this.#token('stop', term)),
      ...about.map((term) => this.#token('about', term)),
      ...facets({ type, symbol, tags }).map((facet) => this.#token('facet', facet)),
    ]);
    const key = rune * LENGTHS + Math.min(content.length, LENGTHS - 1);
    this.db.run('INSERT INTO entries VALUES (?, ?, ?, ?)', rune, key, sketchOf(gistOf(text)), [...tokens].join(' '));
    this.#staged.push(rune);
  }

  /** Makes the staged runes searchable. One statement builds one segment, however many there are. */
  publish(): void {
    if (this.#staged.length === 0) return;
    const { changes } = this.db.run(
      'INSERT INTO postings (rowid, tokens) SELECT key, tokens FROM entries WHERE rune IN (SELECT value FROM json_each(?))',
      JSON.stringify(this.#staged),
    );
    this.#staged = [];
    this.#count(changes);
  }

  remove(rune: number): void {
    this.publish();
    this.db.run(
      `INSERT INTO postings (postings, rowid, tokens) SELECT 'delete', key, tokens FROM entries WHERE rune = ?`,
      rune,
    );
    this.#count(-this.db.run('DELETE FROM entries WHERE rune = ?', rune).changes);
  }

  has(rune: number): boolean {
    return this.db.get('SELECT 1 FROM entries WHERE rune = ?', rune) !== undefined;
  }

  #count(change: number): void {
    this.db.run('UPDATE scopes SET live = live + ? WHERE seq = ?', change, this.scope);
  }

  /**
   * The keys of every rune with this term, or with a word that starts with it, ascending. One JSON value crosses into
   * JavaScript faster than rows do.
   */
  keys(field: Field, term: string, { prefix = false } = {}): number[] {
    const sql = 'SELECT json_group_array(rowid) FROM postings WHERE postings MATCH ?';
    return JSON.parse(this.db.value<string>(sql, `"${this.#token(field, term)}"${prefix ? ' *' : ''}`));
  }

  /** The runes after this one, and their sketches end to end. */
  sketchesAfter(rune: number): { runes: number[]; bytes: Uint8Array } {
    const { runes, hex } = this.db.get(
      `SELECT json_group_array(rune) AS runes, coalesce(group_concat(hex(sketch), ''), '') AS hex
       FROM runes CROSS JOIN entries ON rune = seq WHERE scope = ? AND seq > ?`,
      this.scope,
      rune,
    ) as { runes: string; hex: string };
    return { runes: JSON.parse(runes), bytes: Buffer.from(hex, 'hex') };
  }

  /** The keys of the latest runes with this term. */
  latest(field: Field, term: string, most: number): number[] {
    const sql =
      'SELECT json_group_array(rowid) FROM (SELECT rowid FROM postings WHERE postings MATCH ? ORDER BY rowid DESC LIMIT ?)';
    return JSON.parse(this.db.value<string>(sql, `"${this.#token(field, term)}"`, most));
  }
}
