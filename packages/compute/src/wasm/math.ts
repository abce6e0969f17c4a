/** The functions that WebAssembly lacks, on four lanes, to within a few float32 ulps. */
import { HASH_MULTIPLIERS } from '../random.ts';
import type { Heap } from './heap.ts';
import { func, type Operand, op, set } from './wat.ts';

const f = (instruction: string, ...operands: Operand[]) => op(`f32x4.${instruction}`, ...operands);
const select = (test: string, a: string, b: string) => op('v128.bitselect', a, b, test);
const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
const terms = (count: number, term: (k: number) => number) => Array.from({ length: count }, (_, k) => term(k));

/** Leading parts with few enough bits that their products with a whole number are exact (Cody and Waite). */
const LN2_PARTS = [0.693359375, Math.LN2 - 0.693359375];
const PI_PARTS = [201 / 64, 2029 / 2 ** 21, Math.PI - 201 / 64 - 2029 / 2 ** 21];

/** The statements of `hash` in random.ts, from `$x = index + key`, for one int32 or for four. */
export function hashInto(
  x: string,
  key: string,
  index: Operand,
  multipliers: readonly Operand[],
  lanes: 1 | 4,
): string {
  const [type, xor] = lanes === 1 ? ['i32', 'i32.xor'] : ['i32x4', 'v128.xor'];
  const fold = (bits: number) => op(xor, x, op(`${type}.shr_u`, x, bits));
  return [
    set(x, op(`${type}.add`, index, key)),
    set(x, op(xor, op(`${type}.mul`, fold(16), multipliers[0]), key)),
    set(x, op(`${type}.mul`, fold(15), multipliers[1])),
    set(x, fold(16)),
  ].join('\n');
}

export function mathFunctions(heap: Heap): string[] {
  const c = (value: number) => heap.float(value);
  const polynomial = (x: string, coefficients: number[]) =>
    coefficients.map(c).reduceRight((tail, coefficient) => f('add', f('mul', tail, x), coefficient));
  const reduce = (parts: number[]) => parts.reduce((rest, part) => f('sub', rest, f('mul', '$n', c(part))), '$x');
  const powerOfTwo = (n: string) => op('i32x4.shl', op('i32x4.add', n, heap.integers(127)), 23);
  /** Adding 1.5 × 2²³ rounds to a whole number, which is then the low bits. */
  const whole = (x: string) => op('i32x4.sub', f('add', x, c(12582912)), c(12582912));
  const unary = (name: string, ...body: string[]) =>
    func(name, { params: ['$x v128'], result: 'v128', v128: ['$n', '$r', '$k'] }, ...body);

  /** sin(x − nπ), negated where `$k` is odd. */
  const sine = [
    set('$r', reduce(PI_PARTS)),
    set('$x', f('mul', '$r', '$r')),
    op(
      'v128.xor',
      f(
        'mul',
        '$r',
        polynomial(
          '$x',
          terms(7, (k) => (-1) ** k / factorial(2 * k + 1)),
        ),
      ),
      op('i32x4.shl', whole('$k'), 31),
    ),
  ];

  return [
    func(
      '$hash',
      { params: ['$key', '$index'], result: 'i32', i32: ['$x'] },
      hashInto('$x', '$key', '$index', HASH_MULTIPLIERS, 1),
      '(local.get $x)',
    ),
    unary(
      '$exp',
      set('$x', f('pmin', f('pmax', '$x', c(-105)), c(89))),
      set('$n', f('nearest', f('mul', '$x', c(Math.LOG2E)))),
      set('$r', reduce(LN2_PARTS)),
      // 2ⁿ in two halves, so that overflow and underflow come out right.
      set('$n', whole('$n')),
      set('$k', op('i32x4.shr_s', '$n', 1)),
      f(
        'mul',
        f(
          'mul',
          polynomial(
            '$r',
            terms(8, (k) => 1 / factorial(k)),
          ),
          powerOfTwo('$k'),
        ),
        powerOfTwo(op('i32x4.sub', '$n', '$k')),
      ),
    ),
    unary(
      '$log',
      // x = 2ⁿ·m with m in [√½, √2), and log m = 2·atanh((m − 1)/(m + 1)).
      set('$k', op('i32x4.shr_s', op('i32x4.sub', '$x', c(Math.SQRT1_2)), 23)),
      set('$r', op('i32x4.sub', '$x', op('i32x4.shl', '$k', 23))),
      set('$r', f('div', f('sub', '$r', c(1)), f('add', '$r', c(1)))),
      set('$n', f('mul', '$r', '$r')),
      set(
        '$r',
        f(
          'mul',
          '$r',
          polynomial(
            '$n',
            terms(5, (k) => 2 / (2 * k + 1)),
          ),
        ),
      ),
      set('$r', f('add', '$r', f('mul', f('convert_i32x4_s', '$k'), c(Math.LN2)))),
      set('$r', select(f('eq', '$x', c(0)), c(-Infinity), '$r')),
      // The square root is NaN or infinite exactly where the logarithm is.
      select(op('v128.and', f('ge', '$x', c(0)), f('lt', '$x', c(Infinity))), '$r', f('sqrt', '$x')),
    ),
    unary('$sin', set('$k', f('nearest', f('mul', '$x', c(1 / Math.PI)))), set('$n', '$k'), ...sine),
    unary(
      '$cos',
      set('$k', f('nearest', f('add', f('mul', '$x', c(1 / Math.PI)), c(0.5)))),
      set('$n', f('sub', '$k', c(0.5))),
      ...sine,
    ),
  ];
}
