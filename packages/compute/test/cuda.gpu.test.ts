import { describe, test } from 'vitest';
import { CASES } from '../src/conformance.ts';
import { openBackend } from '../src/index.ts';
import { buildStandIn } from './gpu/toolkit.ts';

const card = await buildStandIn();
describe.each([1, 132])('with %i multiprocessors', async (multiprocessors) => {
  const backend = await card.turned({ multiprocessors }, () => openBackend('cuda', card.options));
  test.each(CASES)('$name', ({ run }) => run(backend));
});
