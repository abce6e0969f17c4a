/** One linear cell under Oja's rule finds the first principal component of its input (Oja 1982). */
import { deriveKey, normal } from '@brain/compute';
import { oja, Teacher } from '@brain/plasticity';
import { wire } from '@brain/sparse';
import { type Point, savePlot } from './plot.ts';

const AXIS = Math.PI / 6;
const key = deriveKey(1);

// A Gaussian cloud, 2.5 times as long as it is wide, along AXIS.
const samples = Array.from({ length: 3000 }, (_, i): Point => {
  const [along, across] = [normal(key, 2 * i), 0.4 * normal(key, 2 * i + 1)];
  return [along * Math.cos(AXIS) - across * Math.sin(AXIS), along * Math.sin(AXIS) + across * Math.cos(AXIS)];
});

const synapses = wire({ sources: 2, targets: 1, allToAll: true, weight: [-0.1, 0.3] });
const teacher = new Teacher(synapses, oja({ rate: 0.1 }), { slowing: { per: 'target', power: 0.5 } });
const weights = (): Point => [synapses.get(0, 0), synapses.get(1, 0)];
const degreesOff = ([a, b]: Point) =>
  (Math.acos(Math.min(1, Math.abs(Math.cos(Math.atan2(b, a) - AXIS)))) * 180) / Math.PI;

const history = samples.map((values, i): Point => {
  const input = { cells: [0, 1], values };
  teacher.teach(input, { cells: [0], values: [synapses.propagate(input).get(0)] });
  return [i, degreesOff(weights())];
});

const [a, b] = weights();
console.log(`Angle to the principal axis: ${degreesOff([a, b]).toFixed(2)} degrees`);
console.log(`Length of the weights: ${Math.hypot(a, b).toFixed(3)}`);
savePlot('oja.svg', "Oja's rule finds the principal component", [
  {
    x: 'input 1',
    y: 'input 2',
    series: [
      { kind: 'scatter', points: samples, name: 'inputs' },
      {
        kind: 'line',
        points: [
          [-3 * a, -3 * b],
          [3 * a, 3 * b],
        ],
        name: 'direction of the weights',
      },
    ],
  },
  { x: 'samples seen', y: 'degrees from the axis', series: [{ kind: 'line', points: history }] },
]);
