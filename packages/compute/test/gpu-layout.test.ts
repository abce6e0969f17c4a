import fc from 'fast-check';
import { expect, test } from 'vitest';
import { floatLiteral } from '../src/gpu/device.ts';
import { joined, Memory, transfers } from '../src/gpu/memory.ts';
import { importPeer } from '../src/gpu/peer.ts';
import { BackendError } from '../src/index.ts';

const ARRAYS = { f32: Float32Array, u32: Uint32Array, u16: Uint16Array, u8: Uint8Array };

test('arrays never overlap or leave their pages, however they are split', () => {
  const table = fc.record({
    count: fc.nat(3000),
    types: fc.array(fc.constantFrom(...Object.keys(ARRAYS)), { maxLength: 5 }),
    atomic: fc.boolean(),
    packed: fc.boolean(),
  });
  const property = fc.property(
    fc.integer({ min: 2560, max: 20_000 }),
    fc.array(table, { maxLength: 6 }),
    (limit, tables) => {
      const memory = new Memory(limit);
      const columns = tables.flatMap(({ count, types, ...options }) => memory.table(count, types, options));
      const pages = memory.pages.map(({ bytes }) => new Uint8Array(bytes));
      expect(pages.every(({ length }) => length <= limit)).toBe(true);
      const written = columns.map((column, id) => {
        const values = ARRAYS[column.type].from({ length: column.count }, (_, i) => 7 * i + id);
        for (const { page, offset, bytes } of transfers(column, 0, values)) pages[page].set(bytes, offset);
        return values;
      });
      return columns.every((column, id) => {
        const start = column.count >> 2;
        const values = new ARRAYS[column.type](column.count - start);
        for (const { page, offset, bytes } of joined(transfers(column, start, values))) {
          expect(memory.pages[page].atomic).toBe(column.atomic);
          bytes.set(pages[page].subarray(offset, offset + bytes.length));
        }
        return values.every((value, i) => value === written[id][start + i]);
      });
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a literal reads back as the same float32', () => {
  const readsBack = (value) => Math.fround(Number(floatLiteral(value).slice(0, -1))) === value;
  fc.assert(fc.property(fc.float({ noNaN: true, noDefaultInfinity: true }), readsBack), { seed: 1, numRuns: 2000 });
  expect(floatLiteral(0.1)).toBe('1e-1f');
});

test('a missing peer says what to install', async () => {
  const error = await importPeer('cuda', 'an-absent-peer').catch((e) => e);
  expect(error).toBeInstanceOf(BackendError);
  expect(error.message).toMatch(/which is not installed; run: npm install an-absent-peer$/);
});
