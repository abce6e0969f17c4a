/**
 * Learns handwritten digits one class after another, seeing each image once and never returning to a class.
 * An image unlike any that its class knows recruits a new cell; any other teaches the most similar cell, by Oja's rule
 * at a rate that falls as the cell is used. Only the taught cell's synapses change, so new classes cannot erase old ones.
 *
 *     npx tsx examples/digits.ts FILE.csv [--label COLUMN]
 */
import { parseArgs } from 'node:util';
import { oja, Teacher } from '@brain/plasticity';
import { activityOf, Drive, type GradedActivity, GrowingSynapses, normalise } from '@brain/sparse';
import { readDigits, type Sample } from './digits-file.ts';
import { type Point, savePlot } from './plot.ts';

/** An image that drives no cell of its class this strongly gets a cell of its own. A perfect match gives 1. */
const VIGILANCE = 0.9;

function load(): Sample[] {
  const { positionals, values } = parseArgs({ allowPositionals: true, options: { label: { type: 'string' } } });
  if (positionals.length !== 1) throw new Error('usage: npx tsx examples/digits.ts FILE.csv [--label COLUMN]');
  const samples = readDigits(positionals[0], values.label === undefined ? undefined : Number(values.label));
  const sizes = new Map<number, number>();
  for (const { label } of samples) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  // A pixel that is taken for the label is nearly always 0, which would score well and mean nothing.
  const largest = Math.max(...sizes.values());
  if (largest < 3 || largest > 0.8 * samples.length) {
    throw new Error(
      `${positionals[0]}: expected several classes of three images or more, but the commonest label has ${largest} of ${samples.length}; is the label in another column (--label)?`,
    );
  }
  return samples;
}

interface Image {
  label: number;
  input: GradedActivity;
}

function toImage({ label, pixels }: Sample): Image {
  const length = Math.hypot(...pixels) || 1;
  return { label, input: activityOf(pixels.map((pixel) => pixel / length)) };
}

function learn(samples: Image[]): void {
  const synapses = new GrowingSynapses();
  const teacher = new Teacher(synapses, oja());
  const drive = new Drive();
  const labelOfCell: number[] = [];
  const accuracy = (images: Image[]) => {
    const right = images.filter(
      (image) => labelOfCell[synapses.propagate(image.input, drive.clear()).argmax()] === image.label,
    );
    return (100 * right.length) / images.length;
  };

  const heldBack: Image[] = [];
  const [overall, oldest]: Point[][] = [[], []];
  for (const label of [...new Set(samples.map((sample) => sample.label))].sort((a, b) => a - b)) {
    const firstCell = labelOfCell.length;
    for (const [i, sample] of samples.filter((other) => other.label === label).entries()) {
      if (i % 3 === 2) {
        heldBack.push(sample);
        continue;
      }
      const { input } = sample;
      synapses.propagate(input, drive.clear());
      let best = firstCell;
      for (let cell = firstCell; cell < labelOfCell.length; cell++) if (drive.get(cell) > drive.get(best)) best = cell;
      teacher.teach(input, drive.get(best) >= VIGILANCE ? best : labelOfCell.push(label) - 1);
    }
    // With inputs of equal length, the most driven cell is the one at the smallest angle.
    normalise(synapses);
    if (heldBack.length === 0) continue;
    overall.push([label, accuracy(heldBack)]);
    oldest.push([label, accuracy(heldBack.filter((image) => image.label === heldBack[0].label))]);
  }

  console.log(
    `Accuracy: ${accuracy(heldBack).toFixed(1)}% of ${heldBack.length} held-back images, with ${labelOfCell.length} cells`,
  );
  savePlot('digits.svg', 'Digits learned one class after another', [
    {
      x: 'last class learned',
      y: 'held-back images right (%)',
      xRange: [0, 9],
      yRange: [Math.min(90, ...[...overall, ...oldest].map(([, right]) => 10 * Math.floor(right / 10))), 100],
      series: [
        { kind: 'line', points: overall, name: 'all classes so far' },
        { kind: 'line', points: oldest, name: 'the first class' },
      ],
    },
  ]);
}

try {
  learn(load().map(toImage));
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
