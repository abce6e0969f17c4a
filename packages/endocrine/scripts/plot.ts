/** Draws the plots of docs/endocrine.md from the library itself. Usage: plot.ts FOLDER */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { curveLevel, Endocrine, Physiology } from '../src/index.ts';

interface Chart {
  title: string;
  unit: string;
  ticks: number[];
  /** Each line's values from 0 to 1, at even steps from the first tick to the last. */
  lines: Record<string, number[]>;
}

const POINTS = 480;
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
const PLOT = { left: 44, top: 40, width: 540, height: 200 };

function render({ title, unit, ticks, lines }: Chart): string {
  const x = (share: number) => (PLOT.left + share * PLOT.width).toFixed(1);
  const y = (level: number) => (PLOT.top + (1 - level) * PLOT.height).toFixed(1);
  const last = ticks[ticks.length - 1];
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" width="720" height="290" viewBox="0 0 720 290" font-family="sans-serif" font-size="12" fill="#333">',
    `<title>${title}</title><rect width="720" height="290" fill="#fff"/><text x="${PLOT.left}" y="22" font-size="14">${title}</text>`,
    ...[0, 0.25, 0.5, 0.75, 1].map(
      (level) =>
        `<path d="M${x(0)} ${y(level)}H${x(1)}" stroke="#ddd"/><text x="${PLOT.left - 6}" y="${y(level)}" dy="4" text-anchor="end">${level}</text>`,
    ),
    ...ticks.map((tick) => `<text x="${x(tick / last)}" y="258" text-anchor="middle">${tick}</text>`),
    `<text x="${x(0.5)}" y="278" text-anchor="middle">${unit}</text>`,
    ...Object.entries(lines).map(([name, values], i) => {
      const points = values.map((value, point) => `${x(point / POINTS)} ${y(value)}`).join(' ');
      const key = PLOT.top + 8 + 20 * i;
      return `<path d="M${points}M598 ${key}h16" fill="none" stroke="${COLOURS[i]}" stroke-width="2"/><text x="620" y="${key + 4}">${name}</text>`;
    }),
    '</svg>\n',
  ].join('\n');
}

/** Samples chemicals or slow signals over `minutes`, calling `act` before each sample. */
function follow(body: Endocrine, minutes: number, names: string[], act = (_minute: number) => {}): Chart['lines'] {
  const samples = Array.from({ length: POINTS + 1 }, (_, point): Record<string, number> => {
    act((point * minutes) / POINTS);
    const { chronic, load, withdrawal } = body;
    const sample = { ...body.levels(), chronic, load, withdrawal };
    body.advance(minutes / POINTS);
    return sample;
  });
  return Object.fromEntries(names.map((name) => [name, samples.map((sample) => sample[name])]));
}

const { substances } = new Physiology();
const doses = [...substances.values()].filter(({ name }) =>
  ['caffeine', 'alcohol', 'cocaine', 'mdma', 'lsd'].includes(name),
);
const [startled, harried] = [new Endocrine(), new Endocrine()];
startled.feel('threat');

const charts: Record<string, Chart> = {
  doses: {
    title: 'One dose of 1',
    unit: 'hours',
    ticks: [0, 2, 4, 6, 8, 10, 12, 14, 16],
    lines: Object.fromEntries(
      doses.map(({ name, routes }) => [
        name,
        Array.from({ length: POINTS + 1 }, (_, i) => curveLevel((i * 960) / POINTS, Object.values(routes)[0])),
      ]),
    ),
  },
  threat: {
    title: 'After one threat',
    unit: 'minutes',
    ticks: [0, 30, 60, 90, 120, 150, 180],
    lines: follow(startled, 180, ['adrenaline', 'noradrenaline', 'cortisol', 'serotonin', 'chronic']),
  },
  stress: {
    title: 'A threat every half hour for two days, then peace',
    unit: 'days',
    ticks: [0, 2, 4, 6, 8, 10],
    lines: follow(
      harried,
      14_400,
      ['chronic', 'load', 'serotonin', 'dopamine'],
      (minute) => minute < 2880 && harried.feel('threat'),
    ),
  },
  cycle: {
    title: 'One cycle at full maturity',
    unit: 'days',
    ticks: [0, 7, 14, 21, 28],
    lines: follow(new Endocrine({ maturity: 1 }), 28 * 1440, [
      'oestrogen',
      'progesterone',
      'testosterone',
      'withdrawal',
    ]),
  },
};

const [folder = '.'] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
for (const [name, chart] of Object.entries(charts)) writeFileSync(join(folder, `endocrine-${name}.svg`), render(chart));
