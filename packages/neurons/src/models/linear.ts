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

/** With ‖A‖·h ≤ ¼, this many terms of the series reach double precision. */
const SERIES_TERMS = 11;

/**
 * For x' = A·x + b, the exact step is x + change·x + gain·b, where gain = ∫₀ᵈᵗ e^(As) ds and change = e^(A·dt) − I.
 * A series with doubling never divides by a difference of rates, so equal time constants are no special case.
 * Matrices are flat, row after row, and are reused, since there may be one to solve for each cell.
 */
export class Propagator {
  readonly a: Float64Array;
  readonly change: Float64Array;
  readonly gain: Float64Array;
  readonly #size: number;
  readonly #product: Float64Array;

  constructor(size: number) {
    this.#size = size;
    [this.a, this.change, this.gain, this.#product] = Array.from({ length: 4 }, () => new Float64Array(size * size));
  }

  /** Fills `change` and `gain` from `a`. */
  solve(dt: number): void {
    const { a, change, gain } = this;
    const product = this.#product;
    let norm = 0;
    for (let i = 0; i < a.length; i++) norm += Math.abs(a[i]);
    let h = dt;
    while (norm * h > 0.25 && norm < Infinity) h /= 2;
    let terms = 1;
    for (let size = 1; terms < SERIES_TERMS && !(size < Number.EPSILON); ) size *= (norm * h) / ++terms;
    // By Horner's rule, gain = h·(I + A/2·h·(I + A/3·h·(…))).
    for (let i = 0; i < gain.length; i++) gain[i] = 0;
    for (let k = terms; k >= 1; k--) {
      this.#multiply(a, gain, product);
      for (let i = 0; i < gain.length; i++) gain[i] = product[i] * (h / (k + 1));
      for (let i = 0; i < gain.length; i += this.#size + 1) gain[i] += h;
    }
    this.#multiply(a, gain, change);
    for (; h < dt; h *= 2) {
      this.#multiply(change, gain, product);
      for (let i = 0; i < gain.length; i++) gain[i] = 2 * gain[i] + product[i];
      this.#multiply(a, gain, change);
    }
  }

  #multiply(left: Float64Array, right: Float64Array, into: Float64Array): void {
    const size = this.#size;
    for (let row = 0; row < into.length; row += size) {
      for (let column = 0; column < size; column++) {
        let sum = 0;
        for (let k = 0; k < size; k++) sum += left[row + k] * right[k * size + column];
        into[row + column] = sum;
      }
    }
  }
}
