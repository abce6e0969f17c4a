import { listOf } from '@brain/text';
import type { Filter, Query } from './query.ts';
import { isWholeRow, rowsPassing, setsOf } from './rows.ts';
import type { Column } from './table.ts';

const LONGEST_LIST = 30;

export interface Result {
  answer: string;
  /** The rows that it rests on, the chief one first. */
  rows: number[];
  /** The query, in words. */
  understood: string;
}

function inWords(filter: Filter): string {
  const { name } = filter.column;
  const is = filter.negated ? 'is not' : 'is';
  if (filter.kind === 'flag') return `${name} ${is} yes`;
  if (filter.kind === 'blank') return `${name} ${is} empty`;
  if (filter.kind === 'cell')
    return `${name} ${filter.isWhole ? is : filter.negated ? 'lacks' : 'has'} ${filter.value}`;
  const isDate = typeof filter.bound !== 'number';
  const words = isDate
    ? { over: 'after ', under: 'before ', from: 'from ', until: 'up to ', at: 'in ' }
    : { over: 'over ', under: 'under ', from: 'at least ', until: 'at most ', at: '' };
  return `${name} ${is} ${words[filter.comparison]}${filter.text}`;
}

function figureOf(value: number, column?: Column): string {
  const unit = column?.unit ?? '';
  const isMoney = /^\p{Sc}$/u.test(unit);
  const digits = {
    minimumFractionDigits: isMoney && !Number.isInteger(Number(value.toFixed(2))) ? 2 : 0,
    maximumFractionDigits: Math.abs(value) < 1 ? 4 : 2,
  };
  const figure = Math.abs(value).toLocaleString('en', digits);
  return (value < 0 ? '-' : '') + (isMoney ? unit + figure : `${figure}${/^\p{L}/u.test(unit) ? ' ' : ''}${unit}`);
}

function totalOf({ total, measure }: Query, rows: number[]): number {
  const values = measure ? rows.map((row) => measure.numberAt(row)).filter(Number.isFinite) : [];
  if (total === 'count') return rows.length;
  if (total === 'difference') return values.length === 2 ? Math.abs(values[0] - values[1]) : Number.NaN;
  if (total === 'median') values.sort((a, b) => a - b);
  const kept = total === 'median' ? values.slice((values.length - 1) >> 1, (values.length >> 1) + 1) : values;
  return kept.length === 0
    ? Number.NaN
    : kept.reduce((sum, value) => sum + value, 0) / (total === 'sum' ? 1 : kept.length);
}

const listed = (items: string[]) =>
  items.length > LONGEST_LIST
    ? `${items.slice(0, LONGEST_LIST).join(', ')} and ${items.length - LONGEST_LIST} more`
    : listOf(items);

/** What a row is called. A first name takes the surname beside it. */
function labelOf({ table: { label, columns } }: Query, row: number): string {
  const parts = /^(first|last|given|family|sur|fore).?name$/i.test(label.name)
    ? columns.filter(({ name }) => /^(first|last|given|family|sur|fore).?name$/i.test(name))
    : [label];
  return parts.map(({ cells }) => cells[row]).join(' ');
}

/** Where several rows differ, each value comes with its row's name. */
function cellsIn(query: Query, rows: number[]): string {
  const { shown, table, filters } = query;
  if (!shown && isWholeRow(table, filters, rows))
    return table.columns.flatMap(({ name, cells }) => (cells[rows[0]] ? `${name}: ${cells[rows[0]]}` : [])).join('; ');
  if (!shown) return listed([...new Set(rows.map((row) => labelOf(query, row)))]);
  const filled = rows.filter((row) => shown.cells[row]);
  const values = [...new Set(filled.map((row) => shown.cells[row]))];
  const isOfEach = shown.type !== 'text' || filters.some(({ column }) => column === table.label);
  const labels = new Set(filled.slice(0, LONGEST_LIST).map((row) => labelOf(query, row)));
  const isNamed = values.length > 1 && isOfEach && labels.size > 1;
  return listed(isNamed ? filled.map((row) => `${labelOf(query, row)}: ${shown.cells[row]}`) : values);
}

/** The first `top` by value, and any that tie with the last of those. */
function extremes<Item>(items: Item[], worthOf: (item: Item) => number, { sign = 1, top }: Query): Item[] {
  const valued = items.filter((item) => Number.isFinite(worthOf(item)));
  const values = Float64Array.from(valued, (item) => -sign * worthOf(item)).sort();
  const last = values[Math.min(top, values.length) - 1];
  return valued.filter((item) => -sign * worthOf(item) <= last).sort((a, b) => sign * (worthOf(b) - worthOf(a)));
}

type Outcome = Pick<Result, 'rows'> & { answer?: string };

function gathered(query: Query, groups: Column, rows: number[]): Outcome {
  const byName = new Map<string, number[]>();
  for (const row of rows) byName.get(groups.cells[row])?.push(row) ?? byName.set(groups.cells[row], [row]);
  const all = [...byName].flatMap(([name, own]) => (name ? { name, own, value: totalOf(query, own) } : []));
  const kept = query.sign
    ? extremes(all, ({ value }) => value, query)
    : all.filter(({ value }) => Number.isFinite(value));
  return {
    answer: listed(kept.map(({ name, value }) => `${name} (${figureOf(value, query.measure)})`)),
    rows: kept.flatMap(({ own }) => own),
  };
}

function verdict(query: Query, rows: number[]): Outcome {
  const { table, filters, measure } = query;
  // Where two values of one column are named, it is they that are compared.
  const [first = filters[0]] = (measure && setsOf(filters).find(({ length }) => length > 1)) || [];
  const rest = filters.filter((filter) => filter !== first);
  if (!first) return { rows };
  if (!measure)
    return rows.length > 0
      ? { answer: 'yes', rows }
      : { answer: 'no', rows: rest.length > 0 ? rowsPassing(table, [first]) : [] };
  // With one row named, its rivals are all the others.
  const rivals = rest.some(({ column }) => column === first.column) ? rows : rowsPassing(table, rest);
  const [winners, named] = [
    extremes(rivals, (row) => measure.numberAt(row), query),
    new Set(rowsPassing(table, [first])),
  ];
  const sides = [true, false].map((isNamed) => rivals.filter((row) => named.has(row) === isNamed));
  if (rivals === rows && sides.every(({ length }) => length > 1)) {
    // Two sets of rows are compared only where their sums and their means say the same.
    const [bySum, byMean] = (['sum', 'mean'] as const).map((total) => {
      const [own, other] = sides.map((side) => totalOf({ ...query, total }, side));
      return (query.sign ?? 1) * (own - other) > 0 ? 'yes' : 'no';
    });
    return bySum === byMean ? { answer: bySum, rows } : { rows };
  }
  return { answer: winners.every((row) => named.has(row)) ? 'yes' : 'no', rows: [...new Set([...winners, ...rows])] };
}

function answerOf(query: Query, rows: number[]): Outcome {
  const { total, measure, groups, sign, shown } = query;
  if (query.isPolar) return verdict(query, rows);
  if (groups) return gathered(query, groups, rows);
  if (sign && measure) {
    const kept = extremes(rows, (row) => measure.numberAt(row), query);
    return {
      answer: listed(kept.map((row) => `${shown?.cells[row] || labelOf(query, row)} (${measure.cells[row]})`)),
      rows: kept,
    };
  }
  if (total === 'count')
    return {
      answer: figureOf(shown ? new Set(rows.map((row) => shown.cells[row]).filter(Boolean)).size : rows.length),
      rows,
    };
  const figure = total && totalOf(query, rows);
  if (figure !== undefined) return { answer: Number.isFinite(figure) ? figureOf(figure, measure) : undefined, rows };
  return { answer: rows.length === 0 && !shown ? 'none' : cellsIn(query, rows), rows };
}

function describe({ total, measure, groups, sign, shown, filters, table, isPolar }: Query): string {
  const { name } = groups ?? shown ?? table.label;
  const counted = `number of ${shown ? `different ${name}` : 'rows'}`;
  const figure = total === 'count' ? counted : [total, measure?.name].filter(Boolean).join(' of ');
  const which = sign && `${name} with the ${sign > 0 ? 'highest' : 'lowest'} ${figure}`;
  const what =
    which ?? (total ? `${figure}${groups ? ` for each ${name}` : ''}` : isPolar ? 'whether there is a row' : name);
  const where = setsOf(filters)
    .map((set) => set.map(inWords).join(' or '))
    .join(', and ');
  const isDoubtful = [measure, ...filters.map(({ column }) => column)].some(
    (column) => column && column.dayFirst === undefined,
  );
  return `${what}${where && `, where ${where}`}${isDoubtful ? ' (dates read with the month first)' : ''}`;
}

/** `passing` are the rows that pass its filters. Undefined if the cells that it needs are empty. */
export function run(query: Query, passing: number[]): Result | undefined {
  const { answer, rows } = answerOf(query, passing);
  return answer ? { answer, rows, understood: describe(query) } : undefined;
}
