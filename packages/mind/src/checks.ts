import { InputError } from '@brain/compute';
import type { z } from 'zod';
import type { Vector } from './maths.ts';

export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new InputError(`${[what, ...path].join('.')}: ${message}`);
}

export function checkVector(field: string, vector: Vector): void {
  if (!(vector?.length > 0)) throw new InputError(`${field}: expected a list of numbers, and it is empty or missing`);
  for (let i = 0; i < vector.length; i++) {
    if (!Number.isFinite(vector[i])) throw new InputError(`${field}[${i}]: expected a finite number, got ${vector[i]}`);
  }
}
