/** Reads JSON Lines into a scope, a line at a time: exports, plain notes, and server-memory's graph. */
import { z } from 'zod';
import { check, invalid, RunesError } from '../errors.ts';
import { note } from '../model.ts';
import { create, inscribe } from '../store/inscribe.ts';
import type { Scope } from '../store/scope.ts';
import { archivedRune, HEADER } from './archive.ts';
import { Restorer } from './restore.ts';

/** Room for a rune that was recalled a million times. */
const MAX_LINE_BYTES = 2 ** 27;
const NEWLINE = 10;

const header = z.object({ format: z.literal(HEADER.format), version: z.int().min(1), runes: z.int().optional() });

/** A line of @modelcontextprotocol/server-memory's file. */
const graphLine = z.discriminatedUnion(
  'type',
  [
    z.object({
      type: z.literal('entity'),
      name: z.string(),
      entityType: z.string().default(''),
      observations: z.array(z.string()).default([]),
    }),
    z.object({ type: z.literal('relation'), from: z.string(), to: z.string(), relationType: z.string() }),
  ],
  { error: 'expected a brain-runes export, a note with a "text", or an "entity" or "relation" of server-memory' },
);

export interface ImportReport {
  imported: number;
  /** Runes that the scope already held. */
  skipped: number;
  /** Runes that were left out because they have been deleted from this scope, if there were any. */
  deleted?: number;
}

function parseObject(line: string, place: string): object {
  try {
    if (line.startsWith('{')) return JSON.parse(line);
  } catch {}
  const hint = line.startsWith('[') ? `; jq -c '.[]' turns an array into such lines` : '';
  throw invalid(`${place}: expected one whole JSON object on each line${hint}`);
}

/** Decodes a line at a time, so that a file may be longer than any string. */
function* objectsIn(bytes: Uint8Array): Generator<[place: string, value: object]> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  for (let start = 0, end = 0, number = 1; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(NEWLINE, start);
    if (end < 0) end = bytes.length;
    if (end - start > MAX_LINE_BYTES) throw invalid(`line ${number} is over the limit of 128 MiB`);
    let text: string;
    try {
      text = decoder.decode(bytes.subarray(start, end));
    } catch {
      throw invalid(`line ${number} is not UTF-8 text; save the file as UTF-8`);
    }
    for (const line of text.trimEnd().split('\r')) {
      const place = `line ${number++}`;
      if (line.trim()) yield [place, parseObject(line.trim(), place)];
    }
  }
}

/** An entity gives a rune for its type and one for each observation; a relation gives one. */
function graphNotes(value: object, place: string) {
  const line = check(graphLine, value, place);
  const about = (symbol: string, text: string, tags: string[]) =>
    check(note, { text, symbol: symbol.trim() || null, tags, source: 'server-memory' }, place);
  if (line.type === 'relation') {
    return [about(line.from, `${line.from} ${line.relationType.replaceAll('_', ' ')} ${line.to}`, [])];
  }
  const tags = line.entityType.trim() ? [line.entityType] : [];
  const facts = [...tags, ...line.observations].filter((fact) => fact.trim());
  const label = line.name.trim() && `${line.name}: `;
  const texts = facts.length > 0 ? facts.map((fact) => label + fact) : [line.name];
  return texts.map((text) => about(line.name, text, tags));
}

/** Throws at the first fault, so run it in a transaction. */
export function importLines(scope: Scope, bytes: Uint8Array, revive: boolean): ImportReport {
  const report: ImportReport = { imported: 0, skipped: 0 };
  const tally = (isNew: boolean) => report[isNew ? 'imported' : 'skipped']++;
  const restorer = new Restorer(scope, revive);
  let [objects, exports, announced, archived] = [0, 0, 0, 0];
  for (const [place, value] of objectsIn(bytes)) {
    objects++;
    if ('format' in value) {
      const { version, runes = 0 } = check(header, value, place);
      if (version > HEADER.version) {
        const message = `the export has format ${version}, and this release reads ${HEADER.version}: upgrade @brain/memory-runes`;
        throw new RunesError('newer-version', message);
      }
      exports++;
      announced += runes;
    } else if ('history' in value) {
      if (exports === 0) throw invalid(`${place}: the export lacks its first line, which names the format`);
      const rune = check(archivedRune, value, place);
      if (!restorer.isErased(rune.id)) tally(restorer.add(rune));
      else report.deleted = (report.deleted ?? 0) + 1;
      archived++;
    } else if ('text' in value) {
      const input = check(note, value, place);
      const isNew = !scope.seqOfText(input.text, input.thread ?? null);
      if (isNew) inscribe(scope, input);
      tally(isNew);
    } else {
      for (const input of graphNotes(value, place)) {
        const isNew = !scope.seqOfText(input.text, null);
        if (isNew) create(scope, input);
        tally(isNew);
      }
    }
  }
  if (objects === 0) throw invalid('nothing to import: the file is empty');
  if (archived < announced) {
    throw invalid(`the export was cut short: it announces ${announced} runes and holds ${archived}`);
  }
  restorer.restoreConflicts();
  scope.index.publish();
  return report;
}

/** Notes that hold together, as those of one file do. Each is judged against earlier runes, and not against the others. */
export function importNotes(scope: Scope, notes: z.output<typeof note>[]): ImportReport {
  const before = scope.nextSeq();
  let imported = 0;
  for (const input of notes) {
    if (scope.seqOfText(input.text, input.thread ?? null)) continue;
    inscribe(scope, input, before);
    imported++;
  }
  return { imported, skipped: notes.length - imported };
}
