import { type Columns, type Digits, digitsOf, figuresOf, isOne, NoResult, shifted } from './columns.ts';

export interface Fraction {
  negative: boolean;
  top: Digits;
  bottom: Digits;
  /** Set once a square root has been cut short. */
  rounded?: boolean;
}

const ROOT_PLACES = 10;
/** A decimal that ends within this many places is given whole. */
const EXACT_PLACES = 12;
const ROUNDED_DIGITS = 6;
const MAX_POWER_DIGITS = 3;

export function fractionOf(figures: string): Fraction {
  const [whole, decimals = ''] = figures.split('.');
  return { negative: false, top: digitsOf(whole + decimals), bottom: shifted([1], decimals.length) };
}

export const negated = (a: Fraction): Fraction => ({ ...a, negative: !a.negative && a.top.length > 0 });

function withPoint(digits: Digits, places: number): string {
  const figures = figuresOf(digits).padStart(places + 1, '0');
  return `${figures.slice(0, -places)}.${figures.slice(-places)}`.replace(/\.?0*$/, '');
}

/** Signs, fractions and decimals, by the rules that reduce them to work on whole numbers. */
export class Fractions {
  constructor(readonly columns: Columns) {}

  add(a: Fraction, b: Fraction): Fraction {
    const { columns } = this;
    const [x, y, bottom] = [this.scale(a.top, b.bottom), this.scale(b.top, a.bottom), this.scale(a.bottom, b.bottom)];
    const rounded = a.rounded || b.rounded;
    if (a.negative === b.negative) return this.reduce({ ...a, top: columns.add(x, y), bottom, rounded });
    const top = columns.subtract(x, y);
    return this.reduce({ ...(top ? a : b), top: top ?? (columns.subtract(y, x) as Digits), bottom, rounded });
  }

  subtract(a: Fraction, b: Fraction): Fraction {
    return this.add(a, { ...b, negative: !b.negative });
  }

  multiply(a: Fraction, b: Fraction): Fraction {
    return this.reduce({
      negative: a.negative !== b.negative,
      top: this.columns.multiply(a.top, b.top),
      bottom: this.scale(a.bottom, b.bottom),
      rounded: a.rounded || b.rounded,
    });
  }

  divide(a: Fraction, b: Fraction): Fraction {
    if (b.top.length === 0) throw new NoResult();
    return this.multiply(a, { ...b, top: b.bottom, bottom: b.top });
  }

  remainder(a: Fraction, b: Fraction): Fraction {
    return { ...a, top: this.columns.divide(this.whole(a), this.whole(b)).remainder, bottom: [1] };
  }

  power(base: Fraction, exponent: Fraction): Fraction {
    const { columns } = this;
    const times = this.whole({ ...exponent, negative: false });
    if (times.length > MAX_POWER_DIGITS) throw new NoResult();
    const factor = this.reduce(base);
    let result: Fraction = { ...fractionOf('1'), rounded: base.rounded };
    for (let left = columns.subtract(times, [1]); left; left = columns.subtract(left, [1])) {
      const [top, bottom] = [columns.multiply(result.top, factor.top), this.scale(result.bottom, factor.bottom)];
      result = { ...result, negative: result.negative !== factor.negative, top, bottom };
    }
    return exponent.negative ? this.divide(fractionOf('1'), result) : result;
  }

  squareRoot(a: Fraction): Fraction {
    if (a.negative) throw new NoResult();
    const square = this.scale(a.top, a.bottom);
    const root = this.columns.root(square);
    if (figuresOf(this.columns.multiply(root, root)) === figuresOf(square)) return this.reduce({ ...a, top: root });
    const top = this.columns.root(shifted(square, 2 * ROOT_PLACES));
    return { negative: false, top, bottom: shifted(a.bottom, ROOT_PLACES), rounded: true };
  }

  /** −1, 0 or 1, as `a` is below, at or above `b`. */
  compare(a: Fraction, b: Fraction): number {
    const { top, negative } = this.subtract(a, b);
    return top.length === 0 ? 0 : negative ? -1 : 1;
  }

  whole(a: Fraction): Digits {
    const { top, bottom, negative, rounded } = this.reduce(a);
    if (negative || rounded || !isOne(bottom)) throw new NoResult();
    return top;
  }

  asFraction(a: Fraction): string {
    const { negative, top, bottom } = this.reduce(a);
    return `${negative ? '-' : ''}${figuresOf(top)}${isOne(bottom) ? '' : `/${figuresOf(bottom)}`}`;
  }

  asDecimal(a: Fraction): string {
    const sign = a.negative ? '-' : '';
    if (isOne(a.bottom) && !a.rounded) return sign + figuresOf(a.top);
    const { columns } = this;
    const { quotient, remainder } = columns.divide(shifted(a.top, EXACT_PLACES), a.bottom);
    if (remainder.length === 0 && !a.rounded) return sign + withPoint(quotient, EXACT_PLACES);
    const places = ROUNDED_DIGITS + Math.max(0, a.bottom.length - a.top.length - 1);
    const longer = columns.divide(shifted(a.top, places + 1), a.bottom).quotient;
    return `about ${sign}${withPoint(columns.add(longer, [5]).slice(1), places)}`;
  }

  private scale(a: Digits, b: Digits): Digits {
    return isOne(b) ? a : isOne(a) ? b : this.columns.multiply(a, b);
  }

  /** To lowest terms, by Euclid's algorithm. */
  private reduce(a: Fraction): Fraction {
    const { columns } = this;
    if (a.top.length === 0) return { ...a, negative: false, bottom: [1] };
    if (isOne(a.bottom)) return a;
    let [factor, rest] = [a.top, a.bottom];
    while (rest.length > 0) [factor, rest] = [rest, columns.divide(factor, rest).remainder];
    return { ...a, top: columns.divide(a.top, factor).quotient, bottom: columns.divide(a.bottom, factor).quotient };
  }
}
