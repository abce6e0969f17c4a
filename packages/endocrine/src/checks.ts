import type { z } from 'zod';

/** Bad data or a bad argument. The message names the field and what was expected. */
export class EndocrineError extends Error {
  override name = 'EndocrineError';
}

export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new EndocrineError(`${[what, ...path].join('.')}: ${message}`);
}

export function within(name: string, value: number, low: number, high: number): number {
  if (typeof value === 'number' && value >= low && value <= high) return value;
  throw new EndocrineError(`${name}: expected a number from ${low} to ${high}, got ${String(value)}`);
}

export function lookUp<Value>(table: ReadonlyMap<string, Value>, name: string, what: string): Value {
  const value = table.get(name);
  if (value !== undefined) return value;
  throw new EndocrineError(`unknown ${what} ${JSON.stringify(name)}: expected one of ${[...table.keys()].join(', ')}`);
}

export const clamp = (value: number, low = 0, high = 1): number => Math.max(low, Math.min(high, value));
