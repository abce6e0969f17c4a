import { checkNumber, InputError } from '@brain/compute';
import { dot } from '@brain/text/maths';
import FFT from 'fft.js';
import { checkVector } from '../checks.ts';
import { mean, unit, zeros } from '../maths.ts';
import type { Percept } from './sight.ts';

/** One channel, at any scale. */
export interface Sound {
  sampleRate: number;
  samples: ArrayLike<number>;
}

/** Bands a semitone apart, from 55 Hz to 14 kHz. */
const LOWEST_HZ = 55;
const BANDS = 96;
const WINDOW_SECONDS = 0.05;
const SEGMENTS = 6;
const FRAMES_A_SEGMENT = 4;
/** Glides of up to this many semitones between segments have a detector. */
const MAX_GLIDE = 4;

/** Cuts the silence from both ends, then reads the spectrum by log frequency and how its pitch moves. */
export function listen({ sampleRate, samples }: Sound): Percept {
  checkNumber('sound.sampleRate', sampleRate, { min: 1000, max: 768_000 });
  if (samples?.length === 0) throw new InputError('sound.samples: the sound is empty');
  checkVector('sound.samples', samples);
  const size = 2 ** Math.round(Math.log2(sampleRate * WINDOW_SECONDS));
  const [start, end] = loudSpan(samples, size / 4);
  const cochlea = cochleaOf(sampleRate, size);
  const frames = SEGMENTS * FRAMES_A_SEGMENT;
  const segments = Array.from({ length: SEGMENTS }, (_, segment) => {
    const bands = zeros(BANDS);
    for (let frame = segment * FRAMES_A_SEGMENT; frame < (segment + 1) * FRAMES_A_SEGMENT && end > start; frame++) {
      cochlea(samples, start + Math.round((Math.max(0, end - start - size) * frame) / (frames - 1)), end, bands);
    }
    return unit(bands.map(Math.sqrt));
  });
  const glides = segments.slice(1).flatMap((later, i) => glide(segments[i], later));
  const coarse = Array.from({ length: 16 }, (_, i) => mean(segments.map((bands) => mean(bands, 6 * i, 6 * i + 6))));
  const loudest = Math.max(...coarse) || 1;
  return {
    features: unit([...unit(segments.flat()), ...unit(glides).map((value) => 1.2 * value)]),
    pools: coarse.map((value) => value / loudest),
  };
}

/** From the first to the last block that is within 15 dB of the loudest. */
function loudSpan(samples: ArrayLike<number>, block: number): [number, number] {
  const powers = Array.from({ length: Math.ceil(samples.length / block) }, (_, b) => {
    const [from, to] = [b * block, Math.min(samples.length, (b + 1) * block)];
    const offset = mean(samples, from, to);
    let power = 0;
    for (let i = from; i < to; i++) power += (samples[i] - offset) ** 2;
    return power;
  });
  const floor = powers.reduce((most, power) => Math.max(most, power)) / 30;
  if (floor === 0) return [0, 0];
  return [
    powers.findIndex((power) => power > floor) * block,
    Math.min(samples.length, (powers.findLastIndex((power) => power > floor) + 1) * block),
  ];
}

/** Adds one Hann-windowed frame's power into the bands. */
function cochleaOf(sampleRate: number, size: number) {
  const padded = 2 * size;
  const fft = new FFT(padded);
  const input = zeros(padded);
  const spectrum: number[] = fft.createComplexArray();
  return (samples: ArrayLike<number>, start: number, end: number, bands: number[]): void => {
    const length = Math.min(size, end - start);
    const offset = mean(samples, start, start + length);
    for (let i = 0; i < length; i++)
      input[i] = (samples[start + i] - offset) * Math.sin((Math.PI * (i + 0.5)) / length) ** 2;
    fft.realTransform(spectrum, input);
    for (let bin = 1; bin < size; bin++) {
      const centre = 12 * Math.log2((bin * sampleRate) / padded / LOWEST_HZ);
      // Low bins are wider than a band, and must not leave gaps between bands.
      const radius = Math.max(1.5, 12 * Math.log2((bin + 1) / bin));
      const power = spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2;
      for (let band = Math.max(0, Math.ceil(centre - radius)); band < Math.min(BANDS, centre + radius); band++) {
        bands[band] += (power * (1 - Math.abs(band - centre) / radius)) / radius;
      }
    }
  };
}

/** How well the later spectrum matches the earlier one shifted by each interval. It is the same in any voice. */
function glide(earlier: number[], later: number[]): number[] {
  const matches = Array.from({ length: 2 * MAX_GLIDE + 1 }, (_, i) =>
    dot(
      earlier,
      later.map((_, band) => later[band + i - MAX_GLIDE] ?? 0),
    ),
  );
  const [worst, best] = [Math.min(...matches), Math.max(...matches)];
  return matches.map((match) => ((match - worst) / (best - worst || 1)) ** 4);
}
