import { type Fraction, type Fractions, fractionOf, negated } from './fractions.ts';

/** An expression's value, given that of its unknown. */
export type Expression = (unknown?: Fraction) => Fraction;

const TOKEN = /\d+\/\d+(?![\d.]| ?\^)|\d*\.?\d+|[a-z]+|\S/g;
const UNKNOWN = /^(?:[a-z?_]|what|blank)$/;
/** A date or a code, such as 2024-01-05. */
const LEADING_ZERO = /^0\d/;
const OPERATORS = {
  '+': { method: 'add', binds: 1 },
  '-': { method: 'subtract', binds: 1 },
  '*': { method: 'multiply', binds: 2 },
  '/': { method: 'divide', binds: 2 },
  mod: { method: 'remainder', binds: 2 },
  '^': { method: 'power', binds: 3 },
} as const;

export interface Parsed {
  evaluate: Expression;
  unknowns: string[];
}

/** Null unless the whole text is an expression. Nothing is worked out until it is evaluated. */
export function parseExpression(text: string, fractions: Fractions): Parsed | null {
  // In "12/4/3" and "2^6/2" a slash is plain division, while "1/2 / 1/4" divides two fractions.
  const tokens = text.replace(/(?<=(?:\d\/|\^ ?|√ ?)\d+)\//g, ' / ').match(TOKEN) ?? [];
  const unknowns: string[] = [];
  let at = 0;
  const take = (token: string) => tokens[at] === token && ++at > 0;

  function operand(): Expression | null {
    const token = tokens[at++] ?? '';
    if (token === '-' || token === '√') {
      const inner = token === '-' ? expression(OPERATORS['^'].binds) : operand();
      return inner && ((x) => (token === '-' ? negated(inner(x)) : fractions.squareRoot(inner(x))));
    }
    if (token === '(' || token === '|') {
      const inner = expression(1);
      if (!inner || !take(token === '(' ? ')' : '|')) return null;
      return token === '(' ? inner : (x) => ({ ...inner(x), negative: false });
    }
    if (UNKNOWN.test(token)) {
      unknowns.push(token);
      return (x) => x as Fraction;
    }
    if (!/\d/.test(token) || LEADING_ZERO.test(token)) return null;
    const [top, bottom] = take('%') && !token.includes('/') ? [token, '100'] : token.split('/');
    return () => (bottom ? fractions.divide(fractionOf(top), fractionOf(bottom)) : fractionOf(top));
  }

  function expression(weakest: number): Expression | null {
    let left = operand();
    while (left && at < tokens.length) {
      const implied = tokens[at] === '(' || UNKNOWN.test(tokens[at]);
      const sign = (implied ? '*' : tokens[at]) as keyof typeof OPERATORS;
      if (!Object.hasOwn(OPERATORS, sign) || OPERATORS[sign].binds < weakest) break;
      if (!implied) at++;
      const { method, binds } = OPERATORS[sign];
      const a: Expression = left;
      const b = expression(sign === '^' ? binds : binds + 1);
      left = b && ((x) => fractions[method](a(x), b(x)));
    }
    return left;
  }

  const evaluate = expression(1);
  return evaluate && at === tokens.length ? { evaluate, unknowns } : null;
}
