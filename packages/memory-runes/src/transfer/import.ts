import { z } from 'zod';
import { check, RunesError } from '../errors.ts';
import { inscription } from '../model.ts';
import { create } from '../store/inscribe.ts';
import type { Scope } from '../store/scope.ts';
import { type ArchivedRune, archive, archivedRune } from './archive.ts';

const HEADER = { format: 'brain-runes', version: 1 } as const;
const header = z.object({ format: z.literal(HEADER.format), version: z.int().min(1), runes: z.int().optional() });

/** A line of @modelcontextprotocol/server-memory's file. */
const graphLine = z.discriminatedUnion(
  'type',
  [
    z.object({
      type: z.literal('entity'),
      name: z.string(),
      entityType: z.string(),
      observations: z.array(z.string()),
    }),
    z.object({ type: z.literal('relation'), from: z.string(), to: z.string(), relationType: z.string() }),
  ],
  { error: 'expected a brain-runes export, or an "entity" or "relation" of server-memory' },
);

export interface ImportReport {
  imported: number;
  /** Runes that the scope already held. */
  skipped: number;
}

interface Line {
  place: string;
  value: unknown;
}

export function exportScope(scope: Scope): string {
  const lines = Array.from(archive(scope), (rune) => JSON.stringify(rune));
  return `${[JSON.stringify({ ...HEADER, runes: lines.length }), ...lines].join('\n')}\n`;
}

function parseLines(jsonl: string): Line[] {
  return jsonl.split(/\r\n?|\n/).flatMap((line, i) => {
    if (!line.trim()) return [];
    const place = `line ${i + 1}`;
    try {
      return { place, value: JSON.parse(line.trim()) };
    } catch {
      throw new RunesError('invalid-input', `${place}: expected one whole JSON object on each line`);
    }
  });
}

function restore(scope: Scope, runes: ArchivedRune[]): number {
  const { db } = scope;
  const seqOf = new Map<string, number>();
  const added: [number, ArchivedRune][] = [];
  for (const rune of runes) {
    const present =
      scope.seqOfId(rune.id) ?? (rune.status === 'live' ? scope.seqOfText(rune.text, rune.thread) : undefined);
    const seq = present ?? scope.insert(rune);
    seqOf.set(rune.id, seq);
    if (!present) added.push([seq, rune]);
  }
  for (const [seq, rune] of added) {
    for (const { at, cause, confidence, detail } of rune.history) scope.log({ seq, confidence }, cause, detail, at);
    rune.recalls.forEach(({ at, actedAt, task, success }, i) => {
      const outcome = success === null ? null : Number(success);
      db.run('INSERT INTO recalls VALUES (?, ?, ?, ?, ?, ?)', seq, i + 1, at, actedAt, task, outcome);
    });
    for (const { at, by, severity, source, reason, spent, closedAt } of rune.conflicts) {
      const rival = by === null ? null : seqOf.get(by);
      if (rival === undefined) {
        throw new RunesError('invalid-input', `rune ${rune.id} is contradicted by ${by}, which the file lacks`);
      }
      // The scope's own copy of the rival may have left recall since the export.
      const closed = closedAt ?? (rival !== null && scope.at(rival).status !== 'live' ? scope.now : null);
      db.run(
        'INSERT INTO observations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)',
        ...[seq, rival, at, severity, source, reason, Number(spent), closed],
      );
    }
  }
  return added.length;
}

/** An entity gives a rune for its type and one for each observation; a relation gives one. */
function notesOf({ place, value }: Line) {
  const line = check(graphLine, value, place);
  const note = (symbol: string, text: string, tags: string[]) =>
    check(inscription, { text, symbol: symbol.trim() || null, tags, source: 'server-memory' }, place);
  if (line.type === 'relation') {
    return [note(line.from, `${line.from} ${line.relationType.replaceAll('_', ' ')} ${line.to}`, [])];
  }
  const tags = line.entityType.trim() ? [line.entityType] : [];
  const facts = [...tags, ...line.observations].filter((fact) => fact.trim());
  return (facts.length > 0 ? facts.map((fact) => `${line.name}: ${fact}`) : [line.name]).map((text) =>
    note(line.name, text, tags),
  );
}

/** Checks the whole file, and returns the work that writes it, so that no lock is held meanwhile. */
export function prepareImport(jsonl: string): (scope: Scope) => ImportReport {
  const lines = parseLines(jsonl);
  if (lines.length === 0) throw new RunesError('invalid-input', 'nothing to import: the file is empty');
  const ours = header.safeParse(lines[0]?.value).data;
  let total: number;
  let write: (scope: Scope) => number;
  if (ours) {
    if (ours.version > HEADER.version) {
      const message = `the export has format ${ours.version}, and this release reads ${HEADER.version}: upgrade @brain/memory-runes`;
      throw new RunesError('newer-version', message);
    }
    const runes = lines.slice(1).map(({ place, value }) => check(archivedRune, value, place));
    total = runes.length;
    if (total < (ours.runes ?? 0)) {
      throw new RunesError(
        'invalid-input',
        `the export was cut short: it announces ${ours.runes} runes and holds ${total}`,
      );
    }
    write = (scope) => restore(scope, runes);
  } else {
    const notes = lines.flatMap(notesOf);
    total = notes.length;
    write = (scope) => {
      let imported = 0;
      for (const note of notes) {
        if (scope.seqOfText(note.text, null)) continue;
        create(scope, note);
        imported++;
      }
      return imported;
    };
  }
  return (scope) => {
    const first = scope.nextSeq();
    const imported = write(scope);
    scope.index.publish(first, scope.nextSeq());
    return { imported, skipped: total - imported };
  };
}
