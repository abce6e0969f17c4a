import type { Found } from '../found.ts';
import { Columns, type Digits, NoResult } from './columns.ts';
import { parseExpression } from './expression.ts';
import { type Fraction, Fractions, fractionOf, negated } from './fractions.ts';
import { inSymbols, pattern } from './notation.ts';
import { NotLearned, type NumberSense } from './number-sense.ts';

export const ARITHMETIC = 'school:arithmetic';
const MAX_SUM_CHARACTERS = 200;

type Said = [answer: string, sentence: string];

const MORE = 'bigger|larger|greater|higher|more|biggest|largest|greatest|highest';
const LESS = 'smaller|less|lower|fewer|smallest|least|lowest';
const PLACES = ['ones', 'tens', 'hundreds', 'thousands'];
/** Words that may surround "after 7" or "before 7", in any order. */
const ASKS =
  '(?:(?:what|which|is|whole|number|that|comes?|goes|next|right|just|directly|immediately|when|counting|you|count|in|to|of)\\b[ ,]*)*';

const KINDS = {
  after: pattern(`^${ASKS}(?:after|follows|following|successor) ${ASKS}N[ ,]*${ASKS}$`),
  before: pattern(`^${ASKS}(?:before|precedes|preceding|previous|predecessor) ${ASKS}N[ ,]*${ASKS}$`),
  between: pattern(`^${ASKS}between N and N$`),
  series: /^(?:[a-z :,]*(?:next|continue|after)[a-z :,]*?)?((?:-?\d+(?:, ?| )){2,}-?\d+)[a-z ,.…?_]*$/,
  larger: pattern(`^(?:which (?:number |1 )?is )?(${MORE}|${LESS})[,:]? N(?:,? or| and) N$`),
  largerLast: pattern(`^(?:which is |is )?N or N,? (?:which is )?(${MORE}|${LESS})$`),
  isLarger: pattern(`^is N (${MORE}|${LESS}) than N$`),
  parity: /^is (\d+) (?:an? )?(even|odd)(?: or (?:an )?(?:even|odd))?(?: number)?$/,
  prime: /^is (\d+) (?:a )?prime(?: number)?$/,
  place: new RegExp(`^(?:(?:what|which) digit is )?(?:in )?(${PLACES.join('|')}) (?:digit|place) (?:of|in) (\\d+)$`),
  count: /^count (?:from (\d+) )?(?:up )?to (\d{1,2})$/,
  shortfall: pattern(
    '^(?:(?:what|how much|how many) )?(?:must |should )?(?:you|i|we) (?:need to )?\\+ to N to (?:get|make) N$',
  ),
};

/** Answers questions about numbers. It reads their signs and words, and leaves every digit to the number sense. */
export class Arithmetic {
  private readonly fractions: Fractions;

  constructor(sense: NumberSense) {
    this.fractions = new Fractions(new Columns(sense));
  }

  /** Null if this is no question about numbers, or needs a table that it has not learned. */
  answer(question: string): Found | null {
    if (question.length > MAX_SUM_CHARACTERS) return null;
    const text = inSymbols(question);
    if (!/\d/.test(text)) return null;
    const found = { source: ARITHMETIC, subjects: text.match(/\d+/g) ?? [], others: [] };
    this.fractions.columns.clear();
    try {
      const said = this.inWords(text) ?? this.inSigns(text, /\?|^\s*(?:is|does)\b/i.test(question));
      return said && { ...found, answer: said[0], sentence: said[1] };
    } catch (error) {
      if (error instanceof NotLearned) return null;
      if (error instanceof NoResult) return { ...found, answer: null, sentence: null };
      throw error;
    }
  }

  private inSigns(text: string, asked: boolean): Said | null {
    const { fractions } = this;
    const written = text.replace(/^(?:is|does) /, '').replace(/\bwhat number\b/, 'what');
    const sides = written.split('=').map((side) => parseExpression(side, fractions));
    const [left, right] = sides;
    if (!left || right === null || sides.length > 2) return null;
    const shown = written.replaceAll('*', '×');
    const unknowns = new Set([...left.unknowns, ...(right?.unknowns ?? [])]);
    if (!right) {
      if (unknowns.size > 0 || !/\d.*[-+*/^%(]|mod|√/.test(written)) return null;
      const value = left.evaluate();
      const [decimal, fraction] = [fractions.asDecimal(value), fractions.asFraction(value)];
      const inFractions = /\d\/\d+ ?[-+*/] ?\d+\/\d|^\d+ ?[-+] ?\d+\/\d+$/.test(written) && !value.rounded;
      if (inFractions && fraction !== decimal) return [fraction, `${shown} = ${fraction}, or ${decimal}`];
      return [decimal, `${shown} = ${decimal}`];
    }
    const gap = (x?: Fraction) => fractions.subtract(left.evaluate(x), right.evaluate(x));
    if (unknowns.size === 0) {
      if (!asked) return null;
      return this.verdict(gap().top.length === 0, `${shown.split('=')[0]}= ${fractions.asDecimal(left.evaluate())}`);
    }
    if (unknowns.size > 1) return null;
    const [first, second, third] = ['1', '2', '3'].map((x) => gap(fractionOf(x)));
    const slope = fractions.subtract(second, first);
    if (fractions.compare(slope, fractions.subtract(third, second)) !== 0) throw new NoResult();
    const root = fractions.subtract(fractionOf('1'), fractions.divide(first, slope));
    if (gap(root).top.length > 0) throw new NoResult();
    const [[name], value] = [unknowns, fractions.asDecimal(root)];
    return [value, /^[a-z]$/.test(name) ? `If ${shown}, then ${name} = ${value}` : shown.replace(name, value)];
  }

  private inWords(text: string): Said | null {
    const { fractions } = this;
    const { columns } = fractions;
    const [kind, parts] = Object.entries(KINDS)
      .map(([name, form]) => [name, form.exec(text)?.slice(1)] as const)
      .find(([, match]) => match) ?? [null, []];
    const [a, b, c] = parts ?? [];
    const step = (from: string, by: Fraction) => fractions.asDecimal(fractions.add(this.valueOf(from), by));
    const one = fractionOf('1');
    switch (kind as keyof typeof KINDS | null) {
      case 'after':
      case 'before': {
        if (!/^-?\d+$/.test(a)) return null;
        const next = step(a, kind === 'after' ? one : negated(one));
        return [next, `${next} comes ${kind} ${a}.`];
      }
      case 'between': {
        const next = step(a, one);
        return step(next, one) === b ? [next, `${next} comes between ${a} and ${b}.`] : null;
      }
      case 'series':
        return /next|continue|after|[…?_]|,$/.test(text) || text === a ? this.continued(a.split(/, ?| /)) : null;
      case 'larger':
        return this.compared(b, c, a);
      case 'largerLast':
        return this.compared(a, b, c);
      case 'isLarger': {
        const [winner, sentence] = this.compared(a, c, b);
        return this.verdict(winner === a, sentence);
      }
      case 'parity': {
        const parity = columns.divide(fractionOf(a).top, [2]).remainder.length > 0 ? 'odd' : 'even';
        return text.includes(' or ')
          ? [parity, `${a} is ${parity}.`]
          : this.verdict(parity === b, `${a} is ${parity}.`);
      }
      case 'prime':
        return this.primality(a);
      case 'place': {
        const digit = String(columns.add(fractionOf(b).top, [])[PLACES.indexOf(a)] ?? 0);
        return [digit, `The ${a} digit of ${b} is ${digit}.`];
      }
      case 'count': {
        const numbers = [step(a ?? '1', fractionOf('0'))];
        while (numbers.at(-1) !== b && numbers.length <= 100) numbers.push(step(numbers.at(-1) as string, one));
        return numbers.at(-1) === b ? [numbers.join(', '), numbers.join(', ')] : null;
      }
      case 'shortfall':
        return this.inSigns(`${a} + what = ${b}`, true);
      default:
        return null;
    }
  }

  private compared(a: string, b: string, quality: string): Said {
    const order = this.fractions.compare(this.valueOf(a), this.valueOf(b));
    if (order === 0) return ['neither', `${a} and ${b} are equal.`];
    const more = MORE.split('|').includes(quality);
    const [winner, other] = order > 0 === more ? [a, b] : [b, a];
    return [winner, `${winner} is ${more ? 'greater' : 'less'} than ${other}.`];
  }

  /** The next term of a series with a constant difference or ratio, or whose differences are such a series. */
  private continued(terms: string[]): Said {
    const { fractions } = this;
    const next = (values: Fraction[]): Fraction => {
      const steps = (method: 'subtract' | 'divide') => values.slice(1).map((x, i) => fractions[method](x, values[i]));
      const constant = (all: Fraction[]) => all.every((x) => fractions.compare(x, all[0]) === 0);
      const [last, gaps] = [values[values.length - 1], steps('subtract')];
      if (gaps.length < 2) throw new NoResult();
      if (constant(gaps)) return fractions.add(last, gaps[0]);
      const ratios = values.every(({ top }) => top.length > 0) ? steps('divide') : null;
      if (ratios && constant(ratios)) return fractions.multiply(last, ratios[0]);
      if (gaps.length > 2 && gaps.slice(1).every((gap, i) => fractions.compare(gap, values[i]) === 0)) {
        return fractions.add(last, values[values.length - 2]);
      }
      return fractions.add(last, next(gaps));
    };
    const term = fractions.asDecimal(next(terms.map((figures) => this.valueOf(figures))));
    return [term, `${term} comes after ${terms.join(', ')}.`];
  }

  private primality(figures: string): Said {
    const { columns } = this.fractions;
    const { top } = fractionOf(figures);
    const root = columns.root(top);
    let prime = columns.subtract(top, [2]) !== null;
    for (let factor: Digits = [2]; prime && columns.subtract(root, factor); factor = columns.add(factor, [1])) {
      prime = columns.divide(top, factor).remainder.length > 0;
    }
    return this.verdict(prime, `${figures} is ${prime ? '' : 'not '}prime.`);
  }

  private verdict(holds: boolean, reason: string): Said {
    return holds ? ['yes', `Yes. ${reason}`] : ['no', `No. ${reason}`];
  }

  private valueOf(figures: string): Fraction {
    const parsed = parseExpression(figures, this.fractions);
    if (!parsed || parsed.unknowns.length > 0) throw new NoResult();
    return parsed.evaluate();
  }
}
