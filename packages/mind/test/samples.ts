import { deriveKey, randomStream } from '@brain/compute';

/** An image whose `paint` gives each pixel a grey level or [red, green, blue]. */
export function imageOf(width, height, paint) {
  const data = new Uint8Array(4 * width * height);
  for (let i = 0; i < width * height; i++) {
    const colour = paint(i % width, Math.floor(i / width));
    data.set([...(typeof colour === 'number' ? [colour, colour, colour] : colour), 255], 4 * i);
  }
  return { width, height, data };
}

/** Pen strokes through a grid of 3 × 3 points, numbered from the top left. */
const GLYPHS = {
  0: '02860',
  1: '17',
  2: '025368',
  3: '0286 35',
  4: '035 28',
  5: '203586',
  6: '206853',
  7: '027',
  8: '02860 35',
  9: '530286',
  A: '618 35',
  L: '068',
  X: '08 26',
};
export const GLYPH_NAMES = Object.keys(GLYPHS);

/** A shaky glyph, at a random size and place, in dark or light ink. */
export function glyph(name, seed) {
  const random = randomStream(deriveKey(seed, name));
  const [side, size] = [32, 15 + 9 * random()];
  const [left, top, slant, dark] = [5 + 6 * random(), 3 + 3 * random(), 0.2 * (random() - 0.5), random() < 0.5];
  const points = Array.from({ length: 9 }, (_, i) => {
    const y = (Math.floor(i / 3) * size) / 2;
    return [left + (i % 3) * 0.3 * size + slant * y + 1.5 * (random() - 0.5), top + y + 1.5 * (random() - 0.5)];
  });
  const dots = GLYPHS[name]
    .split(' ')
    .flatMap((stroke) =>
      [...stroke.slice(1)].flatMap((to, i) =>
        Array.from({ length: 25 }, (_, t) =>
          [0, 1].map((axis) => (points[stroke[i]][axis] * (24 - t) + points[to][axis] * t) / 24),
        ),
      ),
    );
  return imageOf(
    side,
    side,
    (x, y) => (dots.some((dot) => (dot[0] - x) ** 2 + (dot[1] - y) ** 2 < 2) === dark ? 20 : 220) + 20 * random(),
  );
}

/** The four tones of Mandarin, as semitones over the course of a syllable. */
export const TONES = {
  level: () => 3,
  rising: (t) => -2 + 7 * t,
  dipping: (t) => -5 + 22 * (t - 0.5) ** 2,
  falling: (t) => 5 - 10 * t,
};

/** A buzzy voice between stretches of faint noise. */
export function voice(contour, hertz, { sampleRate = 16_000, seconds = 0.5, seed = 1 } = {}) {
  const random = randomStream(deriveKey(seed));
  const [lead, length] = [0.3 * random() * sampleRate, seconds * sampleRate];
  let phase = 0;
  const samples = Float32Array.from({ length: length + 0.4 * sampleRate }, (_, i) => {
    const t = (i - lead) / length;
    const hiss = 0.02 * (random() - 0.5);
    if (t < 0 || t > 1) return hiss;
    phase += (2 * Math.PI * hertz * 2 ** (contour(t) / 12)) / sampleRate;
    return hiss + [1, 2, 3, 4, 5].reduce((sum, harmonic) => sum + (0.3 * Math.sin(harmonic * phase)) / harmonic, 0);
  });
  return { sampleRate, samples };
}
