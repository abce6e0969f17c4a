/** What can be proved about a rule from its statements. Each answer errs toward "no", which costs only speed. */
import { type Expr, type Statement, tree } from '@brain/compute';

/** What is known of a value: that it is this number, or that it is the value which this variable began with. */
type Known = number | string | undefined;

function evaluate(expr: Expr, known: ReadonlyMap<string, Known>): Known {
  if (expr.op === 'number') return expr.value;
  if (expr.op === 'name') return known.get(expr.name);
  if (!('args' in expr)) return undefined;
  const [a, b, c] = expr.args.map((arg) => evaluate(arg, known));
  switch (expr.op) {
    case 'add':
      return a === 0 ? b : b === 0 ? a : undefined;
    case 'sub':
      return b === 0 ? a : a !== undefined && a === b ? 0 : undefined;
    case 'mul':
      return a === 0 || b === 0 ? 0 : undefined;
    case 'div':
    case 'neg':
    case 'abs':
    case 'sqrt':
      return a === 0 ? 0 : undefined;
    case 'min':
    case 'max':
      return typeof a === 'number' && typeof b === 'number' ? Math[expr.op](a, b) : undefined;
    case 'select':
      return b === c ? b : undefined;
    default:
      return undefined;
  }
}

function run(statements: readonly Statement[], known: Map<string, Known>): Map<string, Known> {
  for (const statement of statements) {
    if (statement.kind === 'assign') {
      known.set(statement.name, evaluate(statement.value, known));
      continue;
    }
    const [one, other] = [statement.body, statement.otherwise].map((branch) => run(branch, new Map(known)));
    for (const name of tree.namesWritten([statement]))
      known.set(name, one.get(name) === other.get(name) ? one.get(name) : undefined);
  }
  return known;
}

/** Whether `variables` all keep their values when the `silent` activities are 0. */
export function restsWhenSilent(
  statements: readonly Statement[],
  variables: readonly string[],
  silent: readonly string[],
): boolean {
  const known = new Map<string, Known>(variables.map((name) => [name, name]));
  for (const name of silent) known.set(name, 0);
  run(statements, known);
  return variables.every((name) => known.get(name) === name);
}

function degreeInWeight(expr: Expr): number {
  if (!('args' in expr)) return expr.op === 'name' && expr.name === 'w' ? 1 : 0;
  const degrees = expr.args.map(degreeInWeight);
  if (expr.op === 'mul') return degrees[0] + degrees[1];
  if (expr.op === 'div' && degrees[1] === 0) return degrees[0];
  const highest = Math.max(...degrees);
  return highest === 0 || ['add', 'sub', 'neg'].includes(expr.op) ? highest : Number.POSITIVE_INFINITY;
}

/** Whether the statements amount to `w = a·w + b`, which can be repeated in closed form. */
export function isAffine(statements: readonly Statement[]): boolean {
  return statements.every(
    (statement) => statement.kind === 'assign' && statement.name === 'w' && degreeInWeight(statement.value) <= 1,
  );
}
