import type { NumberSense, Operation } from './number-sense.ts';

/** A whole number's digits, the ones first. Zero has none. */
export type Digits = readonly number[];

const MAX_DIGITS = 80;
/** Facts recalled in one calculation: under half a second. */
const MAX_STEPS = 80_000;

/** Thrown for a calculation that has no result, or none short enough to work out. */
export class NoResult extends Error {}

function trimmed(digits: number[]): Digits {
  while (digits.at(-1) === 0) digits.pop();
  if (digits.length > MAX_DIGITS) throw new NoResult();
  return digits;
}

export const digitsOf = (figures: string): Digits => trimmed([...figures].map(Number).reverse());
export const figuresOf = (digits: Digits): string => digits.toReversed().join('') || '0';
export const shifted = (digits: Digits, places: number): Digits => trimmed([...Array(places).fill(0), ...digits]);
export const isOne = (digits: Digits): boolean => digits.length === 1 && digits[0] === 1;

/** Pencil-and-paper methods. They only move digits about: every digit of a result is recalled from synapses. */
export class Columns {
  private steps = 0;

  constructor(private readonly sense: NumberSense) {}

  /** Begins a new calculation. */
  clear(): void {
    this.steps = 0;
  }

  add(a: Digits, b: Digits): Digits {
    const sum: number[] = [];
    let carry = 0;
    for (let place = 0; place === 0 || place < a.length || place < b.length; place++) {
      const [tens, ones] = this.recall('sums', a[place] ?? 0, b[place] ?? 0);
      const [more, digit] = carry ? this.recall('sums', ones, carry) : [0, ones];
      sum.push(digit);
      carry = tens || more;
    }
    return trimmed([...sum, carry]);
  }

  /** Null if `b` is the larger. */
  subtract(a: Digits, b: Digits): Digits | null {
    const difference: number[] = [];
    let borrow = 0;
    for (let place = 0; place === 0 || place < a.length || place < b.length; place++) {
      const [spare, ones] = this.recall('differences', a[place] ?? 0, b[place] ?? 0);
      const [stillSpare, digit] = this.recall('differences', ones, borrow);
      difference.push(digit);
      borrow = spare && stillSpare ? 0 : 1;
    }
    return borrow ? null : trimmed(difference);
  }

  multiply(a: Digits, b: Digits): Digits {
    let product: Digits = [];
    for (const [place, factor] of (b.length > 0 ? b : [0]).entries()) {
      if (factor === 0 && b.length > 0) continue;
      const facts = (a.length > 0 ? a : [0]).map((digit) => this.recall('products', digit, factor));
      const row = this.add(
        facts.map(([, ones]) => ones),
        [0, ...facts.map(([tens]) => tens)],
      );
      product = this.add(product, shifted(row, place));
    }
    return product;
  }

  divide(a: Digits, b: Digits): { quotient: Digits; remainder: Digits } {
    if (b.length === 0) throw new NoResult();
    const quotient: number[] = [];
    let remainder: Digits = [];
    for (const digit of (a.length > 0 ? a : [0]).toReversed()) {
      remainder = trimmed([digit, ...remainder]);
      let times = 0;
      for (let less = this.subtract(remainder, b); less; less = this.subtract(remainder, b)) {
        remainder = less;
        times = this.recall('sums', times, 1)[1];
      }
      quotient.unshift(times);
    }
    return { quotient: trimmed(quotient), remainder };
  }

  /** The whole part of the square root: each digit is the largest whose square still fits. */
  root(a: Digits): Digits {
    const root: number[] = a.filter((_, place) => place % 2 === 0).fill(0);
    for (const place of [...root.keys()].reverse()) {
      const withDigit = (digit: number) => trimmed(root.with(place, digit));
      const fits = (digit: number) => this.subtract(a, this.multiply(withDigit(digit), withDigit(digit)));
      root[place] = (fits(5) ? [9, 8, 7, 6, 5] : [4, 3, 2, 1]).find(fits) ?? 0;
    }
    return trimmed(root);
  }

  private recall(operation: Operation, a: number, b: number): [tens: number, ones: number] {
    if (++this.steps > MAX_STEPS) throw new NoResult();
    return this.sense.recall(operation, a, b);
  }
}
