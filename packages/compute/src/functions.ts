import { call, type Expr, number, type Operator } from './tree.ts';

/** `draw` makes a new independent uniform number each time it is called. */
type Definition = readonly [arity: number, expand: (args: readonly Expr[], draw: () => Expr) => Expr];

const primitive = (op: Operator, arity: number): Definition => [arity, (args) => call(op, ...args)];

/** Exponents up to this are multiplied out, which is exact and allows a negative base. */
const MAX_MULTIPLIED_POWER = 16;

export function power(base: Expr, exponent: Expr): Expr {
  if (exponent.op === 'number' && Number.isInteger(exponent.value)) {
    const n = exponent.value;
    if (n === 0) return number(1);
    if (n < 0) return call('div', 1, power(base, number(-n)));
    if (n <= MAX_MULTIPLIED_POWER) return call('mul', power(base, number(n - 1)), base);
  }
  // As Math.pow: a negative base gives a sign for a whole exponent, and NaN for any other.
  const size = call('exp', call('mul', exponent, call('log', call('abs', base))));
  const isWhole = (x: Expr) => call('eq', x, call('floor', x));
  const sign = call(
    'select',
    isWhole(exponent),
    call('select', isWhole(call('mul', exponent, 0.5)), 1, -1),
    call('sqrt', base),
  );
  const signed = call('select', call('lt', base, 0), call('mul', sign, size), size);
  return call('select', call('eq', exponent, 0), 1, signed);
}

/** (eˣ − 1)/x. Near 0 the quotient cancels in float32, so its Taylor series takes over. */
export function exprel(x: Expr): Expr {
  const series = [6, 5, 4, 3, 2].reduce<Expr>(
    (tail, k) => call('add', 1, call('mul', call('mul', x, 1 / k), tail)),
    number(1),
  );
  return call('select', call('lt', call('abs', x), 0.25), series, call('div', call('sub', call('exp', x), 1), x));
}

/** A standard normal number from two uniform ones (Box and Muller). */
export function gaussian(u: Expr, v: Expr): Expr {
  const radius = call('sqrt', call('mul', -2, call('log', call('sub', 1, u))));
  return call('mul', radius, call('cos', call('mul', 2 * Math.PI, v)));
}

/** The functions that equations may call, each in terms of the tree's few operators. */
export const FUNCTIONS: ReadonlyMap<string, Definition> = new Map<string, Definition>([
  ...(['abs', 'sqrt', 'floor', 'exp', 'log', 'sin', 'cos'] as const).map((op) => [op, primitive(op, 1)] as const),
  ['min', primitive('min', 2)],
  ['max', primitive('max', 2)],
  ['clamp', [3, ([x, low, high]) => call('min', call('max', x, low), high)]],
  ['ceil', [1, ([x]) => call('neg', call('floor', call('neg', x)))]],
  ['round', [1, ([x]) => call('floor', call('add', x, 0.5))]],
  ['sign', [1, ([x]) => call('sub', call('lt', 0, x), call('lt', x, 0))]],
  ['pow', [2, ([base, exponent]) => power(base, exponent)]],
  ['tanh', [1, ([x]) => call('sub', 1, call('div', 2, call('add', call('exp', call('mul', 2, x)), 1)))]],
  ['exprel', [1, ([x]) => exprel(x)]],
  ['rand', [0, (_, draw) => draw()]],
  ['randn', [0, (_, draw) => gaussian(draw(), draw())]],
]);
