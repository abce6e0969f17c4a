import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assemble } from '../src/wasm/assemble.ts';
import { chooseRecord, targetAt, weightAt, writeRecords } from '../src/wasm/records.ts';
import { func } from '../src/wasm/wat.ts';

/** Writes the records, and reads them back with the code that a kernel uses. */
async function roundTrip(width, columns, weights) {
  const wiring = { columns: Uint32Array.from(columns), weights };
  const piece = { first: 0, width, count: columns.length };
  const format = chooseRecord(wiring, [piece], 1);
  const reader = (name, code) => func(`(export "${name}")`, { params: ['$p'], result: 'i32' }, code);
  const text = `(module (memory (export "memory") 1)
    ${reader('target', targetAt(format, '$p', 1))} ${reader('weight', weightAt(format, '$p', 1) ?? '(i32.const 0)')})`;
  const { exports } = await WebAssembly.instantiate(await assemble(text));
  const division = { pieces: [piece], owners: new Uint8Array(Math.ceil(width / 64)), shift: 0 };
  writeRecords(exports.memory.buffer, [format.bytes], wiring, division, format, 1);
  const read = (name) => columns.map((_, i) => exports[name](i * format.bytes));
  return { bytes: format.bytes, targets: read('target'), weights: read('weight') };
}

test('a record gives back its target and weight, at any width and in any range of weights', async () => {
  const cases = fc.tuple(fc.integer({ min: 0, max: 29 }), fc.integer({ min: 0, max: 30 }), fc.boolean());
  const synapses = cases.chain(([targetBits, weightBits, signed]) =>
    fc.record({
      width: fc.constant(2 ** targetBits),
      pairs: fc.array(
        fc.tuple(
          fc.nat(2 ** targetBits - 1),
          fc.integer({ min: signed ? -(2 ** weightBits) : 0, max: 2 ** weightBits }).map(Math.fround),
        ),
        { minLength: 1 },
      ),
    }),
  );
  await fc.assert(
    fc.asyncProperty(synapses, async ({ width, pairs }) => {
      const [targets, weights] = [0, 1].map((k) => pairs.map((pair) => pair[k]));
      expect(await roundTrip(width, targets, Float32Array.from(weights))).toMatchObject({ targets, weights });
      expect((await roundTrip(width, targets, 1)).targets).toEqual(targets);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([
  [2 ** 16, 1, 2],
  [2 ** 16 + 1, 1, 3],
  [2 ** 24 + 1, 1, 4],
  [2 ** 17, Float32Array.of(2 ** 23 - 1), 5],
  [2 ** 17, Float32Array.of(1 - 2 ** 23), 6],
  [2 ** 29, Float32Array.of(-(2 ** 30)), 8],
])('%i targets with weights %s take %i bytes', async (width, weights, bytes) => {
  expect(await roundTrip(width, [width - 1], weights)).toMatchObject({ bytes, targets: [width - 1] });
});
