/**
 * The cortical microcircuit of Potjans and Diesmann (2014), Cerebral Cortex 24(3):785–806, with the figures of the
 * NEST simulator's example of it: 77,169 cells and 299 million synapses under a square millimetre of cortex.
 */
import { lif, Network } from '@brain/neurons';
import type { Shape, Workload } from './networks.ts';

/** Each population's cells, and its external inputs a cell. */
const LAYERS = [
  { name: 'L2/3e', size: 20_683, external: 1600 },
  { name: 'L2/3i', size: 5834, external: 1500 },
  { name: 'L4e', size: 21_915, external: 2100 },
  { name: 'L4i', size: 5479, external: 1900 },
  { name: 'L5e', size: 4850, external: 2000 },
  { name: 'L5i', size: 1065, external: 1900 },
  { name: 'L6e', size: 14_395, external: 2900 },
  { name: 'L6i', size: 2948, external: 2100 },
];

/** The chance that a pair of cells has a synapse: a row for each target, and a column for each source. */
const CONNECTIVITY = [
  [0.1009, 0.1689, 0.0437, 0.0818, 0.0323, 0, 0.0076, 0],
  [0.1346, 0.1371, 0.0316, 0.0515, 0.0755, 0, 0.0042, 0],
  [0.0077, 0.0059, 0.0497, 0.135, 0.0067, 0.0003, 0.0453, 0],
  [0.0691, 0.0029, 0.0794, 0.1597, 0.0033, 0, 0.1057, 0],
  [0.1004, 0.0622, 0.0505, 0.0057, 0.0831, 0.3726, 0.0204, 0],
  [0.0548, 0.0269, 0.0257, 0.0022, 0.06, 0.3158, 0.0086, 0],
  [0.0156, 0.0066, 0.0211, 0.0166, 0.0572, 0.0197, 0.0396, 0.2252],
  [0.0364, 0.001, 0.0034, 0.0005, 0.0277, 0.008, 0.0658, 0.1443],
];

const DT = 0.1;
/** 87.8 pA across 40 MΩ, in mV: the current whose potential peaks at 0.15 mV. */
const WEIGHT = 87.8 * 0.04;
const FULL_SIZE = LAYERS.reduce((sum, { size }) => sum + size, 0);

/** A smaller one keeps the probabilities, so its cells have fewer inputs and other rates. */
export function microcircuit({ neurons = FULL_SIZE, seed }: Shape): Workload {
  const net = new Network({ dt: DT, seed });
  const model = lif({ synapse: 'exponential', tau: 10, reset: -65, tauE: 0.5, tauI: 0.5, refractory: 2 + DT });
  const cells = LAYERS.map(({ name, size, external }) => {
    const count = Math.max(1, Math.round((size * neurons) / FULL_SIZE));
    const layer = net.population(name, count, model, { initial: { v: { normal: [-58, 10] } } });
    net.poissonInput(layer, { sources: external, rate: 8, weight: WEIGHT, input: 'ge' });
    return layer;
  });
  CONNECTIVITY.forEach((row, target) => {
    row.forEach((chance, source) => {
      if (chance === 0) return;
      const excitatory = source % 2 === 0;
      const weight = WEIGHT * (excitatory ? 1 : -4) * (source === 2 && target === 0 ? 2 : 1);
      const delay = excitatory ? 1.5 : 0.75;
      net.connect(cells[source], cells[target], {
        // The paper draws pairs with replacement until this share has a synapse; here as many go to distinct pairs.
        probability: -Math.log(1 - chance),
        weight: { normal: [weight, Math.abs(weight) / 10] },
        delay: { normal: [delay - DT, delay / 2] },
        input: excitatory ? 'ge' : 'gi',
      });
    });
  });
  return { net, cells, ms: 1000, settleMs: 500 };
}
