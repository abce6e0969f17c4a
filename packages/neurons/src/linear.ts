/** Recognises linear equations, and solves them over one step. */
import { type Expr, tree } from '@brain/compute';

const { call, isConstant, namesIn, number } = tree;

/** `constant + Σ coefficients[i] × variables[i]` */
export interface Affine {
  coefficients: Expr[];
  constant: Expr;
}

/** Splits an expression, or returns nothing if it is not linear in the variables. */
export function affine(expr: Expr, variables: readonly string[]): Affine | undefined {
  const isFree = (part: Expr) => !variables.some((variable) => namesIn(part).has(variable));
  if (isFree(expr)) return { coefficients: variables.map(() => number(0)), constant: expr };
  if (expr.op === 'name') {
    return { coefficients: variables.map((variable) => number(Number(variable === expr.name))), constant: number(0) };
  }
  if (!('args' in expr)) return undefined;
  const [a, b] = expr.args;
  const scaled = (part: Expr, scale: (term: Expr) => Expr): Affine | undefined => {
    const inner = affine(part, variables);
    const each = (term: Expr) => (isConstant(term, 0) ? term : scale(term));
    return inner && { coefficients: inner.coefficients.map(each), constant: each(inner.constant) };
  };
  if (expr.op === 'neg') return scaled(a, (term) => call('neg', term));
  if (expr.op === 'mul' && isFree(a)) return scaled(b, (term) => call('mul', a, term));
  if ((expr.op === 'mul' || expr.op === 'div') && isFree(b)) return scaled(a, (term) => call(expr.op, term, b));
  if (expr.op !== 'add' && expr.op !== 'sub') return undefined;
  const left = affine(a, variables);
  const right = affine(b, variables);
  if (!left || !right) return undefined;
  return {
    coefficients: left.coefficients.map((term, i) => call(expr.op, term, right.coefficients[i])),
    constant: call(expr.op, left.constant, right.constant),
  };
}

type Matrix = number[][];

const product = (a: Matrix, b: Matrix): Matrix =>
  a.map((row) => row.map((_, j) => row.reduce((sum, value, k) => sum + value * b[k][j], 0)));
const combine = (a: Matrix, b: Matrix, f: (x: number, y: number) => number): Matrix =>
  a.map((row, i) => row.map((value, j) => f(value, b[i][j])));

/** With ‖A‖·h ≤ ¼, this many terms of the series reach double precision. */
const SERIES_TERMS = 11;

/**
 * For x' = A·x + b, the exact step is x + change·x + gain·b, where gain = ∫₀ᵈᵗ e^(As) ds and change = e^(A·dt) − I.
 * A series with doubling never divides by a difference of rates, so equal time constants are no special case.
 */
export function propagator(a: Matrix, dt: number): { change: Matrix; gain: Matrix } {
  const norm = Math.max(...a.map((row) => row.reduce((sum, value) => sum + Math.abs(value), 0)));
  const doublings = Number.isFinite(norm) ? Math.max(0, Math.ceil(Math.log2(4 * norm * dt))) : 0;
  const h = dt / 2 ** doublings;
  let term = a.map((row, i) => row.map((_, j) => (i === j ? h : 0)));
  let gain = term;
  for (let k = 2; k <= SERIES_TERMS; k++) {
    term = product(term, a).map((row) => row.map((value) => (value * h) / k));
    gain = combine(gain, term, (x, y) => x + y);
  }
  for (let i = 0; i < doublings; i++) gain = combine(gain, product(product(a, gain), gain), (x, y) => 2 * x + y);
  return { change: product(a, gain), gain };
}
