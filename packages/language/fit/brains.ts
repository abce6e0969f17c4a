/** Gives each shelf of practice a memory that has read its documents, in the company that users' documents keep. */
import { finish } from '@brain/sparse';
import { hashText } from '@brain/text/maths';
import { loadSyllabus } from '../../curriculum/src/syllabus.ts';
import { Traces } from '../src/answering/trace.ts';
import { Hippocampus } from '../src/hippocampus/hippocampus.ts';
import { Library } from '../src/hippocampus/library.ts';
import type { Document } from '../src/index.ts';
import type { Item, Shelf } from './practice.ts';

/** One dictionary entry in so many is asked for. */
const DEFINITIONS = 60;
/** Sets whose documents are so alike that one would answer the questions of another. */
const ALIKE = /^(notes|yes-or-no|frames)/;

export function reader(documents: Document[]): Traces {
  const memory = new Hippocampus();
  const library = new Library(memory, [], () => {});
  for (const document of documents) finish(library.read(document));
  return new Traces(memory, library);
}

async function schoolbooks(): Promise<Document[]> {
  const units = (await loadSyllabus()).flatMap((unit) => ('load' in unit ? unit : []));
  const documents = await Promise.all(
    units.map(async ({ id, kind, load }): Promise<Document> => {
      const { title, facts } = await load();
      const blocks = facts.map((fact) => (fact.type === 'item' ? { ...fact, type: 'paragraph' as const } : fact));
      return { source: `school:${id}`, title, kind: kind === 'dictionary' ? 'dictionary' : 'school', blocks };
    }),
  );
  return documents.filter(({ blocks }) => [...blocks].some(({ type }) => type !== 'heading'));
}

/** Questions on the meaning of words that only the dictionary has. */
function definitions({ memory, library }: Traces): Shelf {
  const entries = library
    .all()
    .flatMap((source) => (source.kind === 'dictionary' ? [...library.engramsOf(source)] : []));
  const items = entries.flatMap((engram, i): Item[] => {
    const [, word, gloss] = (i % DEFINITIONS === 0 && /^(\p{L}+) means (.*)\.$/u.exec(memory.text(engram))) || [];
    const stems = word ? memory.lexicon.stemsOf(memory.replay(engram)[0]) : [];
    if (stems.length === 0 || memory.projections.school.fanOut(stems[0]) > 0) return [];
    const name = word.toLowerCase();
    const forms = [`What is a ${name}?`, `what does ${name} mean`, `Define ${name}.`, `what is ${name}`];
    return [{ question: forms[hashText(name) % forms.length], quotes: [`${word} means`], answers: [gloss] }];
  });
  return { set: 'definitions', documents: [], school: true, items: items.slice(0, 250) };
}

/** A third of the written shelves are read alone, a third after school, and a third with the rest of their file. */
export async function brainsFor(shelves: Shelf[]): Promise<() => Generator<[Shelf, Traces]>> {
  const schooled = reader(await schoolbooks());
  const all = [...shelves, definitions(schooled)];
  const kept = new Map<unknown, Traces>();
  const keep = (key: unknown, documents: () => Document[]) =>
    kept.get(key) ?? (kept.set(key, reader(documents())).get(key) as Traces);
  return function* () {
    for (const [i, shelf] of all.entries()) {
      const { set, documents, school, items } = shelf;
      const isWritten = documents.length > 0 && documents[0].source !== 'text.md';
      if (
        isWritten &&
        documents[0].kind !== 'told' &&
        !ALIKE.test(set) &&
        (i % 3 === 0 || items[0].choices || set.startsWith('manuals'))
      ) {
        yield [shelf, keep(set, () => shelves.flatMap((other) => (other.set === set ? other.documents : [])))];
      } else if (school || (isWritten && i % 3 === 1 && documents[0].kind !== 'school')) {
        for (const document of documents) finish(schooled.library.read(document));
        yield [shelf, schooled];
        for (const { source } of documents) schooled.library.forget(source);
        schooled.memory.settle();
      } else {
        yield [shelf, keep(shelf, () => documents)];
      }
    }
  };
}
