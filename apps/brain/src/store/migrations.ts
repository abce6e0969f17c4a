import { join } from 'node:path';
import type { Citation, Language } from '@brain/language';
import { judge, wordsOf } from '@brain/text';
import Database from 'better-sqlite3';
import { type Home, RUNES_FILE } from './home.ts';

/** A told fact in a journal of format 1, which holds what was said and not what came of it. */
export interface UnjudgedFact {
  type: 'tell';
  sentence: string;
  corrects?: string;
}

/** The text of a told fact's rune, and the facts whose runes it superseded. Undefined if that cannot be read. */
function runeOf(home: Home, source: string): { text: string; superseded: string[] } | undefined {
  let db: Database.Database | undefined;
  try {
    db = new Database(join(home.folder, RUNES_FILE), { fileMustExist: true });
    const from = 'FROM runes JOIN texts ON rune = seq WHERE';
    const rune = db.prepare<[string], { id: string; text: string }>(`SELECT id, text ${from} source = ?`).get(source);
    const superseded = db.prepare<[string], string>(`SELECT source ${from} supersededBy = ?`).pluck();
    return rune && { text: rune.text, superseded: superseded.all(rune.id) };
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}

/**
 * Judging such a fact again could give it another id, or another fact to overrule, than the user was told. Its rune
 * records both. Only a fact that never got its rune is judged again.
 */
export function replayUnjudged(home: Home, language: Language, { sentence: said, corrects }: UnjudgedFact): void {
  const source = language.nextFact;
  const rune = runeOf(home, source);
  if (!rune) {
    language.tell(said, { corrects });
    return;
  }
  // The next id went to a later fact, so this one was known already.
  if (!wordsOf(said).join(' ').endsWith(wordsOf(rune.text).join(' '))) return;
  const overrules = [...new Set([...rune.superseded, corrects ?? []].flat())].flatMap((old): Citation[] => {
    const sentences = language.source(old) ? [...language.replay(old)] : [];
    const outdated = (sentence: string) => judge(sentence, rune.text).outdated;
    const meant = old === corrects ? sentences : sentences.sort((a, b) => outdated(b) - outdated(a)).slice(0, 1);
    return meant.map((sentence) => ({ sentence, source: old }));
  });
  language.retell({ source, sentence: rune.text, overrules });
}
