/**
 * Competition through STDP (Song, Miller and Abbott 2000), in the reduced form that has no inhibition: 1,000 Poisson
 * inputs vie to fire one cell, and their weights split into a weak and a strong group.
 */
import { lif, Network, poisson } from '@brain/neurons';
import { stdp } from '@brain/plasticity';
import { histogram, savePlot } from './plot.ts';

/** The largest conductance of a synapse, in units of the leak's. */
const G_MAX = 0.01;
const SECONDS = 100;

const net = new Network({ dt: 0.1, seed: 1 });
const inputs = net.population('inputs', 1000, poisson({ rate: 15 }));
const cell = net.population(
  'cell',
  1,
  lif({ synapse: 'conductance', tau: 10, rest: -74, threshold: -54, reset: -60, refractory: 0, tauE: 5 }),
);
const synapses = net.connect(inputs, cell, {
  allToAll: true,
  input: 'ge',
  weight: { uniform: [0, G_MAX] },
  learn: stdp({ aPlus: 0.01 * G_MAX, aMinus: 0.0105 * G_MAX, tauPlus: 20, tauMinus: 20, bounds: [0, G_MAX] }),
});
const rate = net.recordRate(cell, { every: 1000 });

const run = await net.compile();
await run.advance(1000 * SECONDS);
const weights = (await run.weights(synapses)).map((weight) => weight / G_MAX);
run.dispose();

const percent = (isIn: (weight: number) => boolean) => (100 * weights.filter(isIn).length) / weights.length;
console.log(`Weakest tenth of the range: ${percent((weight) => weight < 0.1)}% of the synapses`);
console.log(`Strongest tenth of the range: ${percent((weight) => weight > 0.9)}% of the synapses`);
savePlot('stdp.svg', 'STDP competition (Song, Miller and Abbott 2000)', [
  {
    x: `weight / largest weight, after ${SECONDS} s`,
    y: 'synapses',
    xRange: [0, 1],
    series: [{ kind: 'bar', points: histogram(weights, 0, 1, 20) }],
  },
  {
    x: 'time (s)',
    y: 'rate of the cell (Hz)',
    series: [{ kind: 'line', points: Array.from(rate.rates(), (hz, second) => [second, hz]) }],
  },
]);
