import { expect, test } from 'vitest';
import { Pacer } from '../src/wasm/pacer.ts';

/** The mean time of a batch, when it takes `together` ms with `waited` of waiting, or `alone` ms. */
function meanBatch(pacer, { together, waited, alone }) {
  let total = 0;
  for (let i = 0; i < 1000; i++) {
    const [ms, waitedMs] = pacer.alone ? [alone, 0] : [together, waited];
    pacer.observe(100, ms, waitedMs);
    total += ms;
  }
  return total / 1000;
}

const IDLE = { together: 1, waited: 0.1, alone: 1.8 };

test('threads stay together on an idle machine', () => {
  expect(meanBatch(new Pacer(2), IDLE)).toBe(1);
});

test('a busy machine costs little more than one thread, and the threads return when it clears', () => {
  const pacer = new Pacer(2);
  expect(meanBatch(pacer, { together: 12, waited: 11, alone: 1.8 })).toBeLessThan(1.8 * 1.12);
  expect(meanBatch(pacer, IDLE)).toBeLessThan(1.05);
});

test('waiting for a larger share is not mistaken for a busy machine', () => {
  expect(meanBatch(new Pacer(2), { together: 10, waited: 7, alone: 13 })).toBeLessThan(10.3);
});

test('one hiccup does not part the threads', () => {
  const pacer = new Pacer(2);
  pacer.observe(100, 30, 29);
  expect(meanBatch(pacer, IDLE)).toBe(1);
});
