import { unit } from '../maths.ts';
import { type Box, blank, type Plane, planeOf, resample, sobel } from './plane.ts';

/** What a sense makes of its input. */
export interface Percept {
  /** Of length 1, or zeros for silence or a blank page. */
  features: number[];
  /** A coarse map for the cortex's 16 pools of this sense, from 0 to 1. */
  pools: number[];
}

const RETINA = 20;
const DIRECTIONS = 8;
const MAP = 6;
/** Less contrast than this is a blank page. */
const MIN_CONTRAST = 0.02;

/** Centres the figure on a retinotopic grid, and maps where its edges lie in each of eight directions. */
export function look(brightness: Plane): Percept {
  const ink = inkOf(brightness);
  const retina = resample(ink, RETINA, RETINA, fixate(ink), 0);
  const { dx, dy, strength } = sobel(retina);
  const maps = Array.from({ length: DIRECTIONS }, () => blank(RETINA, RETINA));
  for (const [i, edge] of strength.values.entries()) {
    const direction = (Math.atan2(dy.values[i], dx.values[i]) / (2 * Math.PI) + 1) * DIRECTIONS;
    const share = direction % 1;
    maps[Math.floor(direction) % DIRECTIONS].values[i] += edge * (1 - share);
    maps[(Math.floor(direction) + 1) % DIRECTIONS].values[i] += edge * share;
  }
  return {
    features: unit(maps.flatMap((map) => Array.from(resample(map, MAP, MAP).values, Math.sqrt))),
    pools: Array.from(resample(ink, 4, 4).values),
  };
}

/** How far each pixel is from the paper, whose brightness is the median of the border's. The furthest is 1. */
function inkOf({ width, height, values }: Plane): Plane {
  const border = values.filter(
    (_, i) => i < width || i >= values.length - width || i % width === 0 || i % width === width - 1,
  );
  const paper = border.sort()[border.length >> 1];
  const contrast = values.reduce((most, value) => Math.max(most, Math.abs(value - paper)), 0);
  return planeOf(width, height, (x, y) =>
    contrast < MIN_CONTRAST ? 0 : Math.abs(values[y * width + x] - paper) / contrast,
  );
}

/** The square about the figure's centre of mass that spans 4.4 of its standard deviations. */
function fixate({ width, height, values }: Plane): Box {
  let [mass, sumX, sumY, sumXX, sumYY] = [0, 0, 0, 0, 0];
  for (const [i, value] of values.entries()) {
    if (value < 0.2) continue;
    const [x, y] = [(i % width) + 0.5, Math.floor(i / width) + 0.5];
    mass += value;
    sumX += value * x;
    sumY += value * y;
    sumXX += value * x * x;
    sumYY += value * y * y;
  }
  if (mass === 0) return { left: 0, top: 0, width, height };
  const [x, y] = [sumX / mass, sumY / mass];
  const side = 4.4 * Math.sqrt(Math.max(sumXX / mass - x * x, sumYY / mass - y * y) + 1 / 12);
  return { left: x - side / 2, top: y - side / 2, width: side, height: side };
}
