/** Pieces that the schemas of plans and messages share. `z.number()` refuses NaN and the infinities. */
import { z } from 'zod';
import { ProtocolError } from '../errors.ts';

export const count = z.int().min(0);
export const words = z.custom<Uint32Array>((value) => value instanceof Uint32Array, 'expected 32-bit words');
export const floats = z.custom<Float32Array>((value) => value instanceof Float32Array, 'expected 32-bit floats');
/** Nothing in a name could end a string or a comment in generated code. */
export const NAME = /^[\p{ID_Continue}$. -]{1,200}$/u;
export const name = z.string().regex(NAME, 'expected a name');

export function parse<Value>(schema: z.ZodType<Value>, value: unknown, what: string): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new ProtocolError(`${[what, ...path.map(String)].join('.')}: ${message}`);
}
