import { describe, test } from 'vitest';
import { CASES } from '../src/conformance.ts';
import { open } from '../src/webgpu/backend.ts';

describe.each([Infinity, 2 ** 16])('with %d bytes', async (maxBindingBytes) => {
  const backend = await open({ maxBindingBytes });
  test.each(CASES)('$name', ({ run }) => run(backend));
});
