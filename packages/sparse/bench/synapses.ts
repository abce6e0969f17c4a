/** Times wiring, growth, search and saving. Run after a build: `npx tsx packages/sparse/bench/synapses.ts [millions]`. */
import { below } from '@brain/compute';
import {
  Drive,
  decodeSafetensors,
  encodeSafetensors,
  fromMatrixMarket,
  GrowingSynapses,
  toMatrixMarket,
  wire,
} from '@brain/sparse';

const count = Number(process.argv[2] ?? 20) * 1e6;

function time<T>(label: string, work: () => T): T {
  const start = performance.now();
  const result = work();
  console.log(`${label.padEnd(44)}${(performance.now() - start).toFixed(0).padStart(6)} ms`);
  return result;
}

for (const fan of [1000, 20]) {
  const cells = count / fan;
  for (const wiring of [{ fanOut: fan }, { fanIn: fan }, { probability: fan / cells }]) {
    time(`${cells} cells, ${JSON.stringify(wiring)}`, () =>
      wire({ sources: cells, targets: cells, selfOffset: 0, ...wiring }),
    );
  }
}

// Row lengths are skewed as words are: a few rows are very long, and most are short.
const rows = count / 20;
const rowOf = (i: number) => Math.floor(rows ** (below(1, i, 2 ** 24) / 2 ** 24));
const sources = Uint32Array.from({ length: count }, (_, i) => rowOf(i));
const synapses = new GrowingSynapses();
time(`append ${count}`, () => {
  for (let i = 0; i < count; i++) synapses.append(sources[i], below(2, i, 2 ** 22), 1);
});
console.log(`${(synapses.bytes / count).toFixed(1)} bytes a synapse, with spare room`);
time(`find ${count / 4}, building the indices`, () => {
  for (let i = 0; i < count; i += 4) synapses.find(sources[i], below(2, i, 2 ** 22));
});
const everyRow = Uint32Array.from({ length: rows }, (_, row) => row);
time('propagate through every row', () => synapses.propagate(everyRow, new Drive()));
const format = { format: 'bench', version: 1 };
const file = time('save', () => encodeSafetensors({ ...format, arrays: synapses.toArrays() }));
time(`check and load ${(file.length / 1e6).toFixed(0)} MB`, () =>
  GrowingSynapses.fromArrays(decodeSafetensors(file, format).arrays),
);

const matrix = wire({ sources: count / 1000, targets: count / 1000, fanOut: 100, weight: { normal: [0, 1] } });
const text = time(`write ${matrix.count} as Matrix Market`, () => toMatrixMarket(matrix));
time('read them', () => fromMatrixMarket(text));
