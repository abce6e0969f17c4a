/** Times each learning rule. Run after a build: `npx tsx packages/plasticity/bench/rules.ts`. */
import { below } from '@brain/compute';
import { antiHebb, bcm, hebb, oja, Teacher, threeFactor } from '@brain/plasticity';
import { GrowingSynapses, wire } from '@brain/sparse';

/** Calls `work` with 0, 1, 2… and reports the mean time of a call, after as many again to warm up. */
function time(label: string, calls: number, work: (call: number) => void): void {
  for (let call = 0; call < calls; call++) work(call);
  const start = performance.now();
  for (let call = calls; call < 2 * calls; call++) work(call);
  console.log(`${label.padEnd(40)}${((1000 * (performance.now() - start)) / calls).toFixed(2).padStart(10)} µs a call`);
}

const CELLS = 10_000;
const patterns = (key: number, active: number) =>
  Array.from({ length: 64 }, (_, pattern) =>
    Uint32Array.from({ length: active }, (_, i) => below(key + pattern, i, CELLS)),
  );
const [pre, post] = [patterns(1000, 200), patterns(2000, 200)];
const rate = 0.01;

console.log('Stored: 10,000 cells a side, 1,000 synapses a cell, 2% of each side active');
const stored = wire({ sources: CELLS, targets: CELLS, fanOut: 1000, weight: { uniform: [0, 0.1] } });
for (const rule of [
  hebb({ rate }),
  antiHebb({ rate }),
  threeFactor({ rate, reward: 1 }),
  bcm({ rate }),
  oja({ rate }),
]) {
  const teacher = new Teacher(stored, rule);
  time(rule.name, 100, (call) => teacher.teach(pre[call % 64], post[call % 64]));
}
const dosed = new Teacher(stored, oja({ rate }));
time('oja, a dose of 1,000', 30, (call) => dosed.teach(pre[call % 64], post[call % 64], { dose: 1000 }));

console.log('Growing: 8 of 100,000 sources onto one target, both skewed as words are');
const skewed = (key: number, index: number, cells: number) =>
  Math.floor(cells ** (below(key, index, 2 ** 24) / 2 ** 24));
const CALLS = 250_000;
const words = Uint32Array.from({ length: 2 * CALLS + 8 }, (_, i) => skewed(1, i, 100_000));
const context = new Uint32Array(8);
const contextAt = (call: number) => {
  for (let i = 0; i < 8; i++) context[i] = words[call + i];
  return context;
};
const cortex = new Teacher(new GrowingSynapses(), hebb({ rate }), { slowing: { per: 'synapse', power: 0.5 } });
time('hebb, slowing by synapse', CALLS, (call) => cortex.teach(contextAt(call), words[call + 8]));
const engrams = new Teacher(new GrowingSynapses(), hebb({ rate: 1 }));
time('hebb, binding a new cell', CALLS, (call) => engrams.bind(contextAt(call), call));
