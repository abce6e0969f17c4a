import type { Operation, Weight } from '@brain/language/skills';
import { mix } from '@brain/text/maths';
import type { Course } from './course.ts';
import { CELLS, type Cell, GRADES, idOf } from './grades.ts';

/** One step of the walk. Only a cell has an exam that counts. */
export type Unit = { id: string; grade: string } & (
  | { kind: 'cell'; cell: Cell; load(): Promise<Course> }
  | { kind: 'reader' | 'dictionary'; weight: Weight; load(): Promise<Course> }
  | { kind: 'arithmetic'; operation: Operation }
);

const TABLES: Record<string, Operation> = { 'pre-k': 'sums', kindergarten: 'differences', 'grade-3': 'products' };
const PACKAGED: Record<string, 'countries' | 'elements'> = { 'grade-2': 'countries', 'grade-6': 'elements' };
const WEIGHT_OF: Record<string, Weight> = { conversation: 'self' };

async function parse(path: string): Promise<Course> {
  const [{ files }, { parseCourse }] = await Promise.all([
    import('../generated/corpora.mjs'),
    import('./formats/course.ts'),
  ]);
  return parseCourse(files[path], path);
}

export const loadCell = (cell: Cell): Promise<Course> => parse(`lessons/${idOf(cell)}.md`);

/** Every unit in order. In each grade come its skills, its words, its readers, and then its cells. */
export async function loadSyllabus(): Promise<Unit[]> {
  const paths = Object.keys((await import('../generated/corpora.mjs')).files);
  return GRADES.flatMap((grade, index): Unit[] => {
    const filed = (folder: string, weight: Weight) =>
      paths
        .filter((path) => path.startsWith(`${folder}/${grade}/`))
        .map((path): Unit => {
          const name = path.replace(/^.*\/|\.md$/g, '');
          return {
            kind: 'reader',
            id: `${grade}/${name}`,
            grade,
            weight: WEIGHT_OF[name] ?? weight,
            load: () => parse(path),
          };
        });
    const packaged = (id: string, load: (from: typeof import('./packaged.ts')) => Promise<Course>): Unit => ({
      kind: 'dictionary',
      id: `${grade}/${id}`,
      grade,
      weight: 'background',
      load: async () => load(await import('./packaged.ts')),
    });
    const [operation, table] = [TABLES[grade], PACKAGED[grade]];
    return [
      ...filed('skills', 'skill'),
      ...(operation ? [{ kind: 'arithmetic' as const, id: `${grade}/${operation}`, grade, operation }] : []),
      ...(table ? [packaged(table, (from) => from[table]())] : []),
      packaged('dictionary', (from) => from.dictionary(index)),
      ...filed('readers', 'school'),
      ...CELLS.filter((cell) => cell.grade === grade).map(
        (cell): Unit => ({ kind: 'cell', id: idOf(cell), grade, cell, load: () => loadCell(cell) }),
      ),
    ];
  });
}

const WITHHELD = 15;

/** The sums that are never taught: a seeded 15 of the 100. */
export function withheldSums(seed: number): [number, number][] {
  return Array.from({ length: 100 }, (_, n) => n)
    .sort((a, b) => mix(seed, a) - mix(seed, b))
    .slice(0, WITHHELD)
    .map((n) => [Math.floor(n / 10), n % 10]);
}
