import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Drive, decodeSafetensors, encodeSafetensors, GrowingSynapses } from '../src/index.ts';

const format = { format: 'test', version: 1 };
const reloaded = (synapses) =>
  GrowingSynapses.fromArrays(
    decodeSafetensors(encodeSafetensors({ ...format, arrays: synapses.toArrays('a.') }), format).arrays,
    'a.',
  );

test('any series of changes leaves the rows, their state and both indices equal to a plain model', () => {
  const kind = fc.constantFrom(
    'add',
    'add',
    'add',
    'add',
    'run',
    'run',
    'remove',
    'prune',
    'source',
    'target',
    'compact',
    'reload',
    'index',
  );
  const change = fc.tuple(kind, fc.nat(6), fc.nat(90), fc.integer({ min: 1, max: 9 }));
  fc.assert(
    fc.property(fc.array(change, { maxLength: 80, size: 'max' }), (changes) => {
      let synapses = new GrowingSynapses();
      const model = Array.from({ length: 7 }, () => new Map());
      const add = (source, target, amount) => {
        const slot = synapses.add(source, target, amount);
        synapses.state('twice')[slot] += 2 * amount;
        model[source].set(target, (model[source].get(target) ?? 0) + amount);
      };
      for (const [kind, source, target, n] of changes) {
        if (kind === 'add') add(source, target, n);
        if (kind === 'run') for (let i = 0; i < 8 * n; i++) add(source, (target + i * n) % 97, n);
        if (kind === 'remove') expect(synapses.remove(source, target)).toBe(model[source].delete(target));
        if (kind === 'prune') {
          synapses.prune(n);
          for (const row of model) for (const [cell, weight] of row) if (weight < n) row.delete(cell);
        }
        if (kind === 'source') {
          expect(synapses.removeSources([source])).toBe(model[source].size);
          model[source].clear();
        }
        if (kind === 'target')
          expect(synapses.removeTargets([target])).toBe(model.filter((row) => row.delete(target)).length);
        if (kind === 'compact') synapses.compact();
        if (kind === 'reload') synapses = reloaded(synapses);
        if (kind === 'index') synapses.incoming();
      }
      const expected = model.flatMap((row, source) =>
        [...row].map(([target, weight]) => [source, target, weight, 2 * weight]),
      );
      const found = [];
      synapses.each((weight, source, target, slot) =>
        found.push([source, target, weight, synapses.state('twice')[slot]]),
      );
      expect(found.join(';')).toBe(expected.join(';'));
      expect(synapses.count).toBe(expected.length);
      const { first, next, sources, positions } = synapses.incoming();
      for (let target = 0; target < 97; target++) {
        const column = model.map(() => 0);
        for (let entry = first[target]; entry; entry = next[entry]) {
          column[sources[entry]] += synapses.weights[synapses.starts[sources[entry]] + positions[entry]];
        }
        const weights = model.map((row) => row.get(target) ?? 0).join();
        expect([column.join(), model.map((_, source) => synapses.get(source, target)).join()].join(';')).toBe(
          `${weights};${weights}`,
        );
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('rows that grow in turn move a bounded number of times, and pack to 8 bytes a synapse', () => {
  const synapses = new GrowingSynapses();
  let moved = 0;
  for (let i = 0; i < 300_000; i++) {
    const [pool, start] = [synapses.columns, synapses.starts[i % 300]];
    synapses.append(i % 300, i, 1);
    if (synapses.columns !== pool) moved += synapses.count;
    else if (synapses.starts[i % 300] !== start) moved += synapses.fanOut(i % 300);
  }
  expect(moved / synapses.count).toBeLessThan(15);
  expect(synapses.bytes / synapses.count).toBeLessThan(16);
  synapses.compact();
  expect(synapses.bytes).toBe(8 * 300_000 + 8 * 300);
});

test('a long row that ascends is searched with no index, until it stops ascending', () => {
  const synapses = new GrowingSynapses();
  for (let i = 0; i < 5000; i++) synapses.append(0, 2 * i, i);
  const bytes = synapses.bytes;
  expect([synapses.get(0, 4000), synapses.find(0, 4001), synapses.bytes]).toEqual([2000, -1, bytes]);
  synapses.append(0, 4001, 7);
  synapses.append(0, 4001, 8);
  expect([synapses.get(0, 4000), synapses.get(0, 4001), synapses.find(0, 4003)]).toEqual([2000, 7, -1]);
});

test('propagation adds spikes and graded values, reports what it reached, and stops under a lesion', () => {
  const synapses = new GrowingSynapses();
  for (const [source, target, weight] of [
    [0, 5, 1],
    [0, 2, 2],
    [1, 2, -4],
    [2, 9, 1],
  ])
    synapses.append(source, target, weight);
  const drive = synapses.propagate([0, 1000]);
  synapses.propagate({ cells: [1, 2], values: [0.25, 0] }, drive, 2);
  expect([...drive.touched]).toEqual([5, 2]);
  expect([drive.get(5), drive.get(2), drive.get(1e6), drive.argmax(), synapses.strongest(0)]).toEqual([1, 0, 0, 5, 2]);
  synapses.silenced = true;
  expect(synapses.propagate(0, drive.clear()).count).toBe(0);
  expect([drive.get(5), synapses.get(0, 2), synapses.strongest(0), synapses.row(0).cells.length]).toEqual([
    0, 0, -1, 0,
  ]);
  synapses.silenced = false;
  expect([...synapses.row(0).values]).toEqual([1, 2]);
});

test('top(k) equals a full sort, ties to the lower cell', () => {
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.nat(200), fc.integer({ min: -3, max: 3 })), { size: 'max', maxLength: 300 }),
      fc.nat(30),
      (inputs, k) => {
        const drive = new Drive();
        for (const [cell, amount] of inputs) drive.add(cell, amount);
        const sorted = [...drive.touched].sort((a, b) => drive.get(b) - drive.get(a) || a - b);
        expect([...drive.top(k).cells]).toEqual(sorted.slice(0, k));
        expect(drive.argmax()).toBe(sorted[0] ?? -1);
      },
    ),
    { seed: 2 },
  );
});

test('state of cells grows with them, is saved, and goes when they are removed', () => {
  const synapses = new GrowingSynapses({ sources: 2, targets: 2 });
  synapses.state('age', 'source')[1] = 3;
  synapses.state('age', 'target')[1] = 4;
  expect([synapses.addSources(100), synapses.addTargets(50)]).toEqual([2, 2]);
  synapses.state('age', 'target')[51] = 5;
  const copy = reloaded(synapses);
  copy.removeTargets([1]);
  expect([copy.state('age', 'source')[1], copy.state('age', 'target')[1], copy.state('age', 'target')[51]]).toEqual([
    3, 0, 5,
  ]);
});

test('bad input is named, and changes nothing', () => {
  const synapses = new GrowingSynapses();
  synapses.append(0, 0, 1);
  const drive = new Drive();
  expect(() => synapses.append(-1, 0, 1)).toThrow(/source: expected a whole number/);
  expect(() => synapses.set(0, 1.5, 1)).toThrow(/target: .* got 1.5/);
  expect(() => synapses.add(0, 1, Number.NaN)).toThrow(/change: .* got NaN/);
  expect(() => synapses.append(0, 1, 1e39)).toThrow(/weight/);
  expect(() => synapses.propagate([0, -2], drive)).toThrow(/activity\[1\]/);
  expect(() => synapses.propagate({ cells: [0], values: [] }, drive)).toThrow(/one value a cell/);
  expect([synapses.count, synapses.targets, drive.count]).toEqual([1, 1, 0]);
});
