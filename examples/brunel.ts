/** Model A of Brunel 2000 in its asynchronous irregular state (figure 8C): 12,500 cells and 15.6 million synapses. */
import { lif, Network } from '@brain/neurons';
import { savePlot, zip } from './plot.ts';

const EXCITATORY = 10_000;
const INHIBITORY = 2500;
/** An excitatory weight in mV, and how many times stronger an inhibitory one is. */
const J = 0.1;
const G = 5;

const net = new Network({ dt: 0.1, seed: 1 });
const cells = net.population(
  'cells',
  EXCITATORY + INHIBITORY,
  lif({ tau: 20, rest: 0, threshold: 20, reset: 10, refractory: 2 }),
);
// A spike takes one step to act, so these delays make the paper's 1.5 ms.
net.connect(cells.slice(0, EXCITATORY), cells, { fanIn: EXCITATORY / 10, weight: J, delay: 1.4 });
net.connect(cells.slice(EXCITATORY), cells, { fanIn: INHIBITORY / 10, weight: -G * J, delay: 1.4 });
// Twice the input that would just bring a cell to its threshold.
net.poissonInput(cells, { sources: 1000, rate: 20, weight: J });

const all = net.record(cells, { keep: false });
const shown = net.record(cells.slice(0, 50));
const rate = net.recordRate(cells, { every: 0.5 });

const run = await net.compile();
await run.advance(200);
for (const recorder of [all, shown, rate]) recorder.clear();
await run.advance(200);
run.dispose();

console.log(`Mean rate: ${all.meanRate().toFixed(1)} Hz, on ${run.backend}`);
savePlot('brunel.svg', 'Asynchronous irregular firing (Brunel 2000)', [
  {
    x: 'time (ms)',
    y: 'cell',
    xRange: [200, 400],
    series: [{ kind: 'scatter', points: zip(shown.times(), shown.cells()) }],
  },
  {
    x: 'time (ms)',
    y: 'population rate (Hz)',
    xRange: [200, 400],
    series: [{ kind: 'line', points: zip(rate.times(), rate.rates()) }],
  },
]);
