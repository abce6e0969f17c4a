// Fits how questions are read as queries on corpora/tables and corpora/frames/tables.txt, and writes weights/condition.json and operation.json.
// Run it from the repository's root; with --trial, a fifth of the tables are held back and marked:
//   npx tsx --conditions=@brain/source packages/language/fit/tables.ts [--trial]
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parseDocument } from '@brain/documents';
import { hashText } from '@brain/text/maths';
import { seeded, shuffled } from '../../text/fit/chance.ts';
import { Competition } from '../src/answering/competition.ts';
import { Cue } from '../src/answering/cue.ts';
import { Question } from '../src/answering/question.ts';
import type { Block } from '../src/index.ts';
import { settingOf } from '../src/tables/answer.ts';
import { boundOf, type Condition, conditionsOf, Selection } from '../src/tables/candidates.ts';
import type { Filter, Operation } from '../src/tables/query.ts';
import { CONDITIONS, OPERATIONS, read, select } from '../src/tables/reading.ts';
import { rowsPassing } from '../src/tables/rows.ts';
import type { Setting } from '../src/tables/setting.ts';
import { CONDITION_VIEW } from '../src/tables/signals/condition.ts';
import { candidatesOf } from '../src/tables/signals/operation.ts';
import { type Column, type Table, Tables } from '../src/tables/table.ts';
import { reader } from './brains.ts';
import { decoyRows, framedQuestions } from './table-frames.ts';
import { type Lesson, teach } from './teach.ts';

/** Questions about other things that each table is also shown, so that it learns to leave them alone. */
const STRANGERS = 12;
const SIGNS: Record<string, string> = { '>': 'over', '<': 'under', '>=': 'from', '<=': 'until' };
const isTrial = process.argv.includes('--trial');
const random = seeded(1);

interface Example {
  setting: Setting;
  fold: number;
  isStranger: boolean;
  /** Undefined if the table cannot answer. */
  meant?: { operation: Operation; filters: Filter[]; top?: number };
}

function meaningOf(table: Table, written: string, tests = ''): Example['meant'] {
  const named = (name?: string) => {
    const column = table.columns.find((each) => each.name === name);
    if (name !== undefined && !column) throw new Error(`no column is called ${name}`);
    return column;
  };
  const [, polar, sign, total, of, by, show, top] =
    /^(whether ?)?(?:(most|least) )?(?:(count|sum|mean|median|difference)\b ?)?(?:rows|(?!by |show )(.+?))?(?: ?\bby (.+?))?(?: ?\bshow (.+?))?(?: top (\d+))?$/.exec(
      written,
    ) ?? [];
  const shown = named(show ?? (total === 'count' ? of : undefined));
  const operation = {
    shown: total !== 'count' && (shown === table.label || show === of) ? undefined : shown,
    total: total as Operation['total'],
    measure: total === 'count' ? undefined : named(of),
    groups: named(by),
    sign: sign ? (sign === 'most' ? 1 : -1) : undefined,
    isPolar: polar ? true : undefined,
  } as const;
  const filters = tests
    .split(' ; ')
    .filter(Boolean)
    .map((test): Filter => {
      const [, name, relation, text] = /^(.+?) (=|!=|>=?|<=?) (.+)$/.exec(test) ?? [];
      const [column, negated] = [named(name) as Column, relation === '!='];
      if (text === 'blank') return { kind: 'blank', column, negated };
      if (column.type === 'flag') return { kind: 'flag', column, negated: negated === /^(y|true)/i.test(text) };
      const bound = boundOf(column, text);
      if (bound === undefined) return { kind: 'cell', column, negated, value: text, isWhole: true };
      return { kind: 'bound', column, negated, bound, text, comparison: (SIGNS[relation] ?? 'at') as 'at' };
    });
  return { operation, filters, top: top ? Number(top) : undefined };
}

const textsIn = (folder: string) =>
  readdirSync(folder)
    .sort()
    .map((name) => readFileSync(`${folder}/${name}`, 'utf8'))
    .join('\n');
const prose = [...textsIn('corpora/practice').matchAll(/^([^|\n]{4,90}) \| /gm)].map(([, question]) => question);
const examples: Example[] = [];
let unread = 0;
for (const [, name, csv, lines] of textsIn('corpora/tables').matchAll(
  /^=== table (.+)\n([\s\S]*?)^=== questions\n([\s\S]*?)(?=^=== |(?![\s\S]))/gm,
)) {
  const blocks = await parseDocument(Buffer.from(csv), { name });
  const tableOf = (own: Block[]) => {
    const traces = reader([{ source: name, blocks: own }]);
    const tables = new Tables(traces.memory);
    return { traces, table: tables.replay(...tables.runs[0]) };
  };
  const written = tableOf(blocks).table;
  const asked = [...lines.split('\n'), ...framedQuestions(written, name, random)].map((line) =>
    line.split(' | ').map((part) => part.trim()),
  );
  const questions = asked.map(([question]) => question);
  const { traces, table } = tableOf([...blocks, ...(random() < 0.6 ? decoyRows(written, questions, random) : [])]);
  const beside = (text: string) => {
    const question = new Question(text);
    return settingOf(table, traces, question, new Cue(traces.memory, question.words));
  };
  const fold = hashText(name + csv) % 10;
  for (const [question, operation, tests] of asked) {
    try {
      if (!operation || operation === '?') continue;
      examples.push({
        setting: beside(question),
        fold,
        isStranger: false,
        meant: operation === '-' ? undefined : meaningOf(table, operation, tests),
      });
    } catch {
      unread++;
    }
  }
  const near = shuffled(prose, random)
    .slice(0, 25 * STRANGERS)
    .map(beside);
  const ties = (own: Setting) => own.cells.length + Math.max(...own.columns.flatMap((column) => own.near(column)));
  const strangers = [
    ...near.slice(0, STRANGERS / 3),
    ...near.sort((a, b) => ties(b) - ties(a)).slice(0, (2 * STRANGERS) / 3),
  ];
  examples.push(...strangers.map((setting) => ({ setting, fold, isStranger: true })));
}

function isMeant(
  { setting: { table }, filter, top, origin }: Condition,
  meant: NonNullable<Example['meant']>,
): boolean {
  if (!filter) return top === meant.top;
  return meant.filters.some((own) => {
    if (own.column !== filter.column || rowsPassing(table, [own]).join() !== rowsPassing(table, [filter]).join())
      return false;
    if (own.kind !== 'bound' || filter.kind !== 'bound') return own.kind === filter.kind;
    return (
      JSON.stringify(own.bound) === JSON.stringify(filter.bound) &&
      (own.comparison === filter.comparison || origin === 'state')
    );
  });
}

/** The conditions that were meant; undefined if the words do not offer them all. */
function conditionsMeant({ setting, meant }: Example): Selection | undefined {
  const chosen: Condition[] = [];
  for (const rivals of meant ? conditionsOf(setting) : []) {
    const right = rivals.find((each) => isMeant(each, meant as NonNullable<typeof meant>));
    if (right && !(right.origin === 'state' && chosen.some(({ filter }) => filter?.column === right.filter?.column)))
      chosen.push(right);
  }
  const selection = new Selection(setting, chosen);
  return meant &&
    selection.filters.length >= meant.filters.length &&
    selection.rows.join() === rowsPassing(setting.table, meant.filters).join()
    ? selection
    : undefined;
}

function isOperation(own: Operation, { operation }: NonNullable<Example['meant']>, rows: number[]): boolean {
  const ofOneRow = rows.length === 1 && operation.measure && !operation.isPolar;
  const wanted: Operation = ofOneRow ? { shown: operation.shown ?? (operation.total && operation.measure) } : operation;
  return (['shown', 'total', 'measure', 'groups', 'sign', 'isPolar'] as const).every(
    (part) => own[part] === wanted[part],
  );
}

const taught = examples
  .filter(({ fold }) => !isTrial || fold >= 2)
  .map((example) => ({ ...example, selection: conditionsMeant(example) }));
const sameSpan = (a: Condition, b: Condition) =>
  a.origin === b.origin &&
  a.start === b.start &&
  JSON.stringify([a.filter?.column.name, { ...a.filter, column: 0 }, a.top]) ===
    JSON.stringify([b.filter?.column.name, { ...b.filter, column: 0 }, b.top]);

function teachConditions(own: typeof taught) {
  const lessons = own.flatMap(({ setting, selection }) =>
    (selection ? conditionsOf(setting) : []).map((rivals) => ({
      candidates: CONDITIONS.describe(rivals).map((each, i) => ({
        ...each,
        right: (selection as Selection).conditions.some((right) => sameSpan(right, rivals[i])),
      })),
    })),
  );
  return teach(CONDITIONS.names, lessons, { groups: 400, depth: 5, rate: 0.1, caution: 3, wordRate: 0.15 });
}

// An operation is also shown the conditions of weights that never saw its table, so that it learns when those are wrong.
const halves = [0, 1].map(
  (half) => new Competition(CONDITION_VIEW, () => teachConditions(taught.filter(({ fold }) => fold % 2 !== half))),
);
const lessons = taught.flatMap(({ setting, selection, meant, fold }): Lesson[] => {
  const guessed = select(setting, halves[fold % 2]).selection;
  const isRight = selection && guessed.rows.join() === selection.rows.join();
  return [...(selection ? [selection] : []), ...(isRight ? [] : [guessed])].flatMap((own) => {
    const candidates = candidatesOf(own);
    const right = candidates.map((each) => Boolean(meant && own === selection && isOperation(each, meant, own.rows)));
    if (own === selection && !right.includes(true)) return [];
    const described = OPERATIONS.describe(candidates).map((each, i) => ({ ...each, right: right[i] }));
    return { candidates: described, weight: meant && own !== selection ? 0.25 : 1 };
  });
});
const fitted = {
  condition: teachConditions(taught),
  operation: teach(OPERATIONS.names, lessons, {
    groups: 500,
    depth: 6,
    rate: 0.12,
    caution: 3,
    breadth: 0.3,
    epochs: 4,
    wordRate: 0.2,
  }),
};
for (const [name, weights] of Object.entries(fitted))
  writeFileSync(`packages/language/weights/${name}.json`, JSON.stringify(weights));
console.log(
  `${examples.length} questions, ${unread} unread, ${taught.filter(({ meant, selection }) => meant && !selection).length} whose conditions are not offered`,
);

CONDITIONS.use(fitted.condition);
OPERATIONS.use(fitted.operation);
const marks = examples
  .filter(({ fold }) => isTrial && fold < 2)
  .map(({ setting, meant, isStranger }) => {
    const { query, rows, chance } = read(setting);
    const right =
      meant && isOperation(query, meant, rows) && rows.join() === rowsPassing(setting.table, meant.filters).join();
    return { right, chance, isStranger, isAnswerable: Boolean(meant) };
  });
for (const least of isTrial ? [0, 0.4, 0.5, 0.6, 0.7, 0.8] : []) {
  const [own, stated] = [marks.filter(({ isStranger }) => !isStranger), marks.filter(({ chance }) => chance >= least)];
  const count = (test: (mark: (typeof marks)[number]) => unknown) => stated.filter(test).length;
  console.log(
    `from ${least}: ${count(({ right }) => right)} right of ${own.filter(({ isAnswerable }) => isAnswerable).length} answerable,`,
    `${count(({ right, isStranger }) => !right && !isStranger)} wrong of ${own.length}, ${count(({ isStranger }) => isStranger)} of ${marks.length - own.length} strangers answered`,
  );
}
