/** Checked by tsc, and never run: a wrong name must not compile. */
import { defineNeuron, defineSynapse, lif, Network } from '../src/index.ts';

const net = new Network();
const cells = net.population('cells', 10, lif({ synapse: 'exponential', tauE: 3 }), { initial: { ge: 1 } });
const own = net.population('own', 10, defineNeuron({ state: { x: 0 }, params: { gain: 1 } }));
const wires = net.connect(own, cells, {
  fanOut: 1,
  weight: 1,
  learn: defineSynapse({ params: { rate: 1 }, bounds: [0, 1] }),
});
const run = await net.compile();
run.set(cells.slice(1), 'tauE', 4);
run.set(own, 'gain', 2);
run.set(wires, 'rate', 2);
net.recordState(cells, 'gi');
net.drive(own, 'gain', Math.sin);

// @ts-expect-error Delta synapses have no time constant.
lif({ tauE: 3 });
// @ts-expect-error
net.population('other', 10, lif(), { initial: { ge: 1 } });
// @ts-expect-error
net.recordState(cells, 'x');
// @ts-expect-error
run.set(own, 'gian', 2);
// @ts-expect-error
run.set(wires, 'speed', 2);
// @ts-expect-error
await run.get(own, 'v');
// @ts-expect-error
net.drive(own, 'x', Math.sin);
// @ts-expect-error
defineNeuron({ state: { x: 0 }, derivatives: { y: '1' } });
