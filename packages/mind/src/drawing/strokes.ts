import simplify from 'simplify-js';
import { blank, type Plane, pixel, planeOf, sobel } from '../senses/plane.ts';

export type Stroke = { x: number; y: number }[];

export interface StrokeSettings {
  /** Wavelet details under this are left out. */
  smoothing: number;
  /** A stroke starts at an edge this strong, as a share of the strongest, and runs on to half of that. */
  threshold: number;
  /** Pixels. */
  minLength: number;
  /** How many pixels a simplified stroke may stray. */
  tolerance: number;
}

export const FIRST_SETTINGS: StrokeSettings = { smoothing: 0.01, threshold: 0.3, minLength: 6, tolerance: 0.9 };

/** Straight neighbours first, so that a stroke leaves no corner pixel behind. */
const NEIGHBOURS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
];
/** A weaker gradient is rounding, not an edge. */
const MIN_EDGE = 0.004;

/** At each pixel, the gradient of the channel that changes most, so that two colours of one brightness have an edge. */
export function edgesOf(channels: Plane[]): ReturnType<typeof sobel> {
  const [edges, ...others] = channels.map(sobel);
  for (const other of others) {
    for (const [i, strength] of other.strength.values.entries()) {
      if (strength <= edges.strength.values[i]) continue;
      for (const part of ['dx', 'dy', 'strength'] as const) edges[part].values[i] = other[part].values[i];
    }
  }
  return edges;
}

/** Keeps the pixels at which the edge is strongest across its own direction. */
export function thin({ dx, dy, strength }: ReturnType<typeof sobel>): Plane {
  return planeOf(strength.width, strength.height, (x, y) => {
    const here = pixel(strength, x, y);
    if (here < MIN_EDGE) return 0;
    const [stepX, stepY] = [dx, dy].map((part) => Math.round((1.3 * pixel(part, x, y)) / here));
    return here >= pixel(strength, x + stepX, y + stepY) && here > pixel(strength, x - stepX, y - stepY) ? here : 0;
  });
}

/** Follows the lines that `thin` left. */
export function traceStrokes(lines: Plane, { threshold, minLength, tolerance }: StrokeSettings): Stroke[] {
  const { width, height } = lines;
  const values = lines.values.slice();
  const start = Math.max(MIN_EDGE, threshold * values.reduce((most, value) => Math.max(most, value)));
  const follow = (x: number, y: number): Stroke => {
    const points: Stroke = [];
    const isEdge = ([stepX, stepY]: number[]) => {
      const [nextX, nextY] = [x + stepX, y + stepY];
      return nextX >= 0 && nextY >= 0 && nextX < width && nextY < height && values[nextY * width + nextX] >= start / 2;
    };
    for (let step = NEIGHBOURS.find(isEdge); step; step = NEIGHBOURS.find(isEdge)) {
      [x, y] = [x + step[0], y + step[1]];
      values[y * width + x] = 0;
      points.push({ x, y });
    }
    return points;
  };
  const strokes: Stroke[] = [];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < start) continue;
    values[i] = 0;
    const [x, y] = [i % width, Math.floor(i / width)];
    const points = [...follow(x, y).reverse(), { x, y }, ...follow(x, y)];
    if (points.length < Math.max(2, minLength)) continue;
    const [first, last] = [points[0], points[points.length - 1]];
    if (Math.hypot(first.x - last.x, first.y - last.y) < 3) points.push(first);
    strokes.push(simplify(points, tolerance, true));
  }
  return strokes;
}

export function rasterise(strokes: Stroke[], width: number, height: number): Plane {
  const plane = blank(width, height);
  for (const stroke of strokes) {
    for (let i = 1; i < stroke.length; i++) {
      const [from, to] = [stroke[i - 1], stroke[i]];
      const steps = Math.max(1, Math.abs(to.x - from.x), Math.abs(to.y - from.y));
      for (let step = 0; step <= steps; step++) {
        const [x, y] = [from.x + ((to.x - from.x) * step) / steps, from.y + ((to.y - from.y) * step) / steps];
        plane.values[Math.round(y) * width + Math.round(x)] = 1;
      }
    }
  }
  return plane;
}
