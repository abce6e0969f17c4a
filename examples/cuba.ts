/** The current-based benchmark network of Brette et al. 2007, which keeps itself firing at about 6 Hz with no input. */
import { lif, Network } from '@brain/neurons';
import { savePlot, zip } from './plot.ts';

const net = new Network({ dt: 0.1, seed: 1 });
const model = lif({ synapse: 'exponential', rest: -49, threshold: -50, reset: -60, refractory: 5, tauE: 5, tauI: 10 });
const cells = net.population('cells', 4000, model, { initial: { v: { uniform: [-60, -50] } } });
net.connect(cells.slice(0, 3200), cells, { probability: 0.02, weight: 1.62, input: 'ge' });
net.connect(cells.slice(3200), cells, { probability: 0.02, weight: -9, input: 'gi' });

const all = net.record(cells, { keep: false });
const shown = net.record(cells.slice(0, 500));
const voltage = net.recordState(cells, 'v', { cells: [0], every: 0.5 });

const run = await net.compile();
await run.advance(1000);
run.dispose();

console.log(`Mean rate: ${all.meanRate().toFixed(2)} Hz, on ${run.backend}`);
savePlot('cuba.svg', 'CUBA (Brette et al. 2007)', [
  { x: 'time (ms)', y: 'cell', series: [{ kind: 'scatter', points: zip(shown.times(), shown.cells()) }] },
  {
    x: 'time (ms)',
    y: 'v of cell 0 (mV)',
    yRange: [-85, -45],
    series: [{ kind: 'line', points: zip(voltage.times(), voltage.values()) }],
  },
]);
