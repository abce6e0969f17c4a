import { unknownName } from '@brain/compute';
import { cosine } from '@brain/text/maths';
import { clamp } from '../maths.ts';
import { type Plane, resample } from '../senses/plane.ts';
import { type Field, picture } from './field.ts';
import { edgesOf, FIRST_SETTINGS, rasterise, type Stroke, type StrokeSettings, thin, traceStrokes } from './strokes.ts';

const STYLES = ['lines', 'poster'] as const;
export type Style = (typeof STYLES)[number];

export interface Drawing {
  svg: string;
  strokes: number;
  /** The cosine between the strokes, seen again, and the original's edges. Null for a poster, which has no strokes. */
  likeness: number | null;
}

const POSTER_LEVELS = 5;
const HUE_STEP = 0.08;
const SHOWN_SIDE = 512;
const SETTING_RANGES: Record<keyof StrokeSettings, [number, number]> = {
  smoothing: [0.001, 0.2],
  threshold: [0.04, 0.8],
  minLength: [2, 30],
  tolerance: [0.5, 4],
};

export function draw(field: Field, style: Style = 'lines', settings: StrokeSettings = FIRST_SETTINGS): Drawing {
  if (!STYLES.includes(style)) throw unknownName('style', String(style), STYLES);
  if (style === 'poster') {
    const shapes = posterise(field.map((channel) => picture(channel, settings.smoothing)));
    return { svg: svgOf(field[0], 'shape-rendering="crispEdges"', shapes), strokes: shapes.length, likeness: null };
  }
  const strokes = traceStrokes(linesOf(field, settings), settings);
  const paths = strokes.map((stroke) => `<path d="M${stroke.map(({ x, y }) => `${x} ${y}`).join(' ')}"/>`);
  const pen =
    'transform="translate(.5 .5)" fill="none" stroke="#222" stroke-width=".8" stroke-linecap="round" stroke-linejoin="round"';
  return { svg: svgOf(field[0], pen, paths), strokes: strokes.length, likeness: judgeOf(field)(strokes) };
}

/** Tries a change to one setting in each round, and keeps it only if the drawing comes closer to the original. */
export function practise(field: Field, settings: StrokeSettings, rounds: number, random: () => number): StrokeSettings {
  if (rounds === 0) return settings;
  const judge = judgeOf(field);
  const names = Object.keys(SETTING_RANGES) as (keyof StrokeSettings)[];
  const lines = linesOf(field, settings);
  let best = { settings, lines, likeness: judge(traceStrokes(lines, settings)) };
  for (let round = 0; round < rounds; round++) {
    const name = names[Math.floor(random() * names.length)];
    const value = clamp(best.settings[name] * 2 ** (2 * random() - 1), ...SETTING_RANGES[name]);
    const trial = { ...best.settings, [name]: value };
    const lines = name === 'smoothing' ? linesOf(field, trial) : best.lines;
    const likeness = judge(traceStrokes(lines, trial));
    if (likeness > best.likeness) best = { settings: trial, lines, likeness };
  }
  return best.settings;
}

const linesOf = (field: Field, { smoothing }: StrokeSettings) =>
  thin(edgesOf(field.map((channel) => picture(channel, smoothing))));

/** Both are seen at half size, so that a stroke one pixel off still counts. */
function judgeOf(field: Field): (strokes: Stroke[]) => number {
  const [{ width, height }] = field;
  const glance = (plane: Plane) => resample(plane, Math.ceil(width / 2), Math.ceil(height / 2)).values;
  const original = glance(edgesOf(field.map((channel) => picture(channel, 0))).strength);
  return (strokes) => cosine(original, glance(rasterise(strokes, width, height)));
}

/** One path for each flat colour, made of that colour's runs along the rows. */
function posterise([luma, blue, red]: Plane[]): string[] {
  const colourAt = (i: number) => {
    const brightness = Math.round(clamp(luma.values[i]) * (POSTER_LEVELS - 1)) / (POSTER_LEVELS - 1);
    const [b, r] = [blue, red].map(({ values }) => Math.round(values[i] / HUE_STEP) * HUE_STEP);
    const channels = [r, -(0.299 * r + 0.114 * b) / 0.587, b];
    return channels
      .map((offset) =>
        Math.round(255 * clamp(brightness + offset))
          .toString(16)
          .padStart(2, '0'),
      )
      .join('');
  };
  const runs = new Map<string, string>();
  for (let y = 0; y < luma.height; y++) {
    const row = Array.from({ length: luma.width }, (_, x) => colourAt(y * luma.width + x));
    for (let x = 1, start = 0; x <= row.length; x++) {
      if (row[x] === row[start]) continue;
      runs.set(row[start], `${runs.get(row[start]) ?? ''}M${start} ${y}h${x - start}v1H${start}z`);
      start = x;
    }
  }
  return [...runs].map(([colour, path]) => `<path fill="#${colour}" d="${path}"/>`);
}

function svgOf({ width, height }: Plane, attributes: string, paths: string[]): string {
  const shown = (size: number) => Math.round((size * SHOWN_SIDE) / Math.max(width, height));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${shown(width)}" height="${shown(height)}" viewBox="0 0 ${width} ${height}">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    `<g ${attributes}>`,
    ...paths,
    '</g>',
    '</svg>\n',
  ].join('\n');
}
