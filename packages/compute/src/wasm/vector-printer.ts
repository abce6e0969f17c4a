import { HASH_MULTIPLIERS } from '../random.ts';
import {
  type Expr,
  expressionsOf,
  leaves,
  namesIn,
  namesRead,
  namesWritten,
  type Operator,
  type Statement,
} from '../tree.ts';
import type { Heap } from './heap.ts';
import { hashInto } from './math.ts';
import { invoke, type Operand, op, operand, set } from './wat.ts';

const INSTRUCTIONS: Record<Exclude<Operator, 'select'>, string> = {
  add: 'f32x4.add',
  sub: 'f32x4.sub',
  mul: 'f32x4.mul',
  div: 'f32x4.div',
  min: 'f32x4.pmin',
  max: 'f32x4.pmax',
  neg: 'f32x4.neg',
  abs: 'f32x4.abs',
  sqrt: 'f32x4.sqrt',
  floor: 'f32x4.floor',
  exp: 'call $exp',
  log: 'call $log',
  sin: 'call $sin',
  cos: 'call $cos',
  lt: 'f32x4.lt',
  le: 'f32x4.le',
  eq: 'f32x4.eq',
  and: 'v128.and',
  or: 'v128.or',
  not: 'v128.not',
};

/** A branch with more leaves than this is jumped over when no lane takes it; a smaller one is only masked. */
const WORTH_A_JUMP = 8;

/** Operands, then the instruction. wabt reads nested text by recursion, and overflows its stack on a long sum. */
const postfix = (instruction: string, ...operands: string[]) => `${operands.map(operand).join(' ')} (${instruction})`;

export const ZERO = '(v128.const i32x4 0 0 0 0)';

/** How a variable is moved between memory and the four lanes. */
const ACCESS = {
  floats: {
    load: (at: string) => `(v128.load ${at})`,
    store: (offset: number, address: Operand, value: string) => op(`v128.store offset=${offset}`, address, value),
  },
  /** One value, copied to all lanes and stored from the first. */
  float: {
    load: (at: string) => `(v128.load32_splat ${at})`,
    store: (offset: number, address: Operand, value: string) =>
      op(`v128.store32_lane offset=${offset} 0`, address, value),
  },
  bytes: {
    load: (at: string) =>
      op(
        'f32x4.convert_i32x4_s',
        op('i32x4.extend_low_i16x8_u', op('i16x8.extend_low_i8x16_u', `(v128.load32_zero ${at})`)),
      ),
    store: (offset: number, address: Operand, value: string) => {
      const halves = op('i16x8.narrow_i32x4_s', op('i32x4.trunc_sat_f32x4_s', value), ZERO);
      return op(`v128.store32_lane offset=${offset} 0`, address, op('i8x16.narrow_i16x8_u', halves, ZERO));
    },
  },
};

/** Where a variable lies: at a fixed offset from an address that changes. */
export interface Slot {
  address: Operand;
  offset: number;
  access: keyof typeof ACCESS;
}

interface Extras {
  /** The only lanes to change. */
  mask?: string;
  /** Code for the first values of some locals. */
  given?: ReadonlyMap<string, string>;
  /** Expressions that the caller prints afterwards, whose variables must be loaded too. */
  results?: readonly Expr[];
}

/**
 * Prints trees as code on four lanes, for one function. Whatever is the same in every lane goes to the prologue, once.
 * Code that draws random numbers or reads `index` expects the lanes' cell numbers in the vector `$cell`.
 */
export class VectorPrinter {
  readonly locals = new Set(['$cell']);
  readonly prologue: string[] = [];
  readonly #heap: Heap;
  readonly #params: ReadonlyMap<string, number>;
  readonly #hoisted = new Map<string, string>();
  readonly #aliases = new Map<string, string>();
  readonly #names = new Map<string, string>();

  /** `params` gives the address of each shared parameter. */
  constructor(heap: Heap, params: ReadonlyMap<string, number>) {
    this.#heap = heap;
    this.#params = params;
  }

  temporary(): string {
    const local = `$v${this.locals.size}`;
    this.locals.add(local);
    return local;
  }

  local(name: string): string {
    const local = this.#names.get(name) ?? this.temporary();
    this.#names.set(name, local);
    return local;
  }

  hoist(code: string): string {
    let local = this.#hoisted.get(code);
    if (!local) {
      local = this.temporary();
      this.#hoisted.set(code, local);
      this.prologue.push(set(local, code));
    }
    return local;
  }

  constant(value: number): string {
    return this.hoist(this.#heap.float(value));
  }

  /** From now on, `expr` is printed as this local. */
  alias(expr: Expr, local: string): void {
    this.#aliases.set(JSON.stringify(expr), local);
  }

  expression(expr: Expr): string {
    const alias = this.#aliases.size > 0 && this.#aliases.get(JSON.stringify(expr));
    if (alias) return alias;
    const uniform = leaves(expr).every(
      (leaf) => leaf.op === 'number' || leaf.op === 'time' || (leaf.op === 'name' && this.#params.has(leaf.name)),
    );
    return uniform ? this.hoist(this.#print(expr)) : this.#print(expr);
  }

  #print(expr: Expr): string {
    switch (expr.op) {
      case 'number':
        return this.#heap.float(expr.value);
      case 'time':
        return op('f32x4.splat', '(global.get $time)');
      case 'index':
        return op('f32x4.convert_i32x4_s', '$cell');
      case 'name': {
        const address = this.#params.get(expr.name);
        return address === undefined ? this.local(expr.name) : op('v128.load32_splat', address);
      }
      case 'rand': {
        const key = this.hoist(op('i32x4.splat', invoke('$hash', expr.key | 0, '(global.get $step)')));
        const multipliers = HASH_MULTIPLIERS.map((multiplier) => this.hoist(this.#heap.integers(multiplier)));
        const bits = this.temporary();
        const value = op('f32x4.mul', op('f32x4.convert_i32x4_s', op('i32x4.shr_u', bits, 8)), this.constant(2 ** -24));
        return `(block (result v128) ${hashInto(bits, key, '$cell', multipliers, 4)} ${value})`;
      }
      case 'select': {
        const [test, a, b] = expr.args.map((arg) => this.expression(arg));
        const otherwise = expr.args[2];
        if (otherwise.op === 'number' && Object.is(otherwise.value, 0)) return postfix('v128.and', a, test);
        return postfix('v128.bitselect', a, b, test);
      }
      default:
        return postfix(INSTRUCTIONS[expr.op], ...expr.args.map((arg) => this.expression(arg)));
    }
  }

  /** Statements that change only the lanes of `mask`, if there is one. */
  statements(statements: readonly Statement[], mask?: string): string {
    return statements
      .map((statement) => {
        if (statement.kind === 'assign') {
          const target = this.local(statement.name);
          const value = this.expression(statement.value);
          return set(target, mask ? op('v128.bitselect', value, target, mask) : value);
        }
        const test = this.temporary();
        const branch = (body: readonly Statement[], lanes: string) => {
          if (body.length === 0) return '';
          const taken = this.temporary();
          const code = this.statements(body, taken);
          const jump = expressionsOf(body).flatMap(leaves).length > WORTH_A_JUMP;
          return `${set(taken, mask ? op('v128.and', lanes, mask) : lanes)}\n${jump ? `${op('v128.any_true', taken)} if\n${code}\nend` : code}`;
        };
        return [
          set(test, this.expression(statement.test)),
          branch(statement.body, test),
          branch(statement.otherwise, op('v128.not', test)),
        ].join('\n');
      })
      .join('\n');
  }

  /** Loads the variables that the statements use, zeroes their locals, runs them, and stores what they changed. */
  apply(statements: readonly Statement[], slots: ReadonlyMap<string, Slot>, extras: Extras = {}): string {
    const { mask, given, results = [] } = extras;
    const written = namesWritten(statements);
    const used = [...new Set([...namesRead(statements), ...written, ...namesIn(...results)])].filter(
      (name) => !this.#params.has(name),
    );
    const loads = used.map((name) => {
      const slot = slots.get(name);
      const stored = slot && ACCESS[slot.access].load(`offset=${slot.offset} ${operand(slot.address)}`);
      return set(this.local(name), stored ?? given?.get(name) ?? ZERO);
    });
    const stores = [...slots].flatMap(([name, { address, offset, access }]) =>
      written.has(name) ? ACCESS[access].store(offset, address, this.local(name)) : [],
    );
    return [...loads, this.statements(statements, mask), ...stores].join('\n');
  }
}
