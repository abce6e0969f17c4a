import { openRunes, RUNE_TYPES } from '../src/index.ts';

const DAY = 86_400_000;

export interface World {
  /** The chance that a recalled rune is acted on, for true and for false runes. */
  acted: [number, number];
  /** The chance that a recall draws a contradiction, likewise. */
  contradicted: [number, number];
}

export const USUAL: World = { acted: [0.7, 0.35], contradicted: [0.02, 0.15] };
export const NOISY: World = { acted: [0.6, 0.5], contradicted: [0.04, 0.12] };

/** The chance that a true rune outranks a false one; a tie counts half. */
function areaUnderCurve(trueScores: number[], falseScores: number[]): number {
  let wins = 0;
  for (const a of trueScores) for (const b of falseScores) wins += a > b ? 1 : a === b ? 0.5 : 0;
  return wins / (trueScores.length * falseScores.length);
}

/**
 * A year in a real store, which updates by itself. Three runes in ten are false. Types are mixed evenly, a rune is
 * recalled between once a month and five times a week, and its own acted rate lies within 0.15 of its kind's.
 */
export function simulateYear(count: number, world: World, seed: number) {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  let now = 0;
  const runes = openRunes({ path: ':memory:', clock: () => now });
  const types = RUNE_TYPES.filter((type) => type !== 'strategy');
  const cast = Array.from({ length: count }, (_, i) => {
    const kind = i % 10 < 3 ? 1 : 0;
    return {
      id: runes.inscribe({ text: `note ${i}`, type: types[i % types.length] }).id,
      isTrue: kind === 0,
      recalled: (1 / 30) * (150 / 7) ** random(),
      acted: world.acted[kind] + 0.3 * (random() - 0.5),
      contradicted: world.contradicted[kind],
    };
  });
  for (let day = 1; day <= 365; day++) {
    now = day * DAY;
    const shown = cast.filter(({ recalled }) => random() < recalled);
    runes.logRecall(shown.map(({ id }) => id));
    runes.actOn(shown.filter(({ acted }) => random() < acted).map(({ id }) => id));
    for (const { id, contradicted } of shown) {
      if (random() < contradicted) runes.contradict(id, { source: `source ${Math.floor(random() * 5)}` });
    }
  }
  const area = ({ confidences }: { confidences: Record<string, number> }) => {
    const of = (truth: boolean) => cast.filter(({ isTrue }) => isTrue === truth).map(({ id }) => confidences[id]);
    return areaUnderCurve(of(true), of(false));
  };
  const [withFalls, without] = [runes.dryRun(), runes.dryRun({ falls: false })];
  const areas = {
    stored: area(withFalls.before),
    saturating: area(withFalls.after),
    'saturating, no falls': area(without.after),
    exponential: area(runes.dryRun({ beta: 3 }).after),
    'exponential, no falls': area(runes.dryRun({ beta: 3, falls: false }).after),
    flat: area(withFalls.flat),
    'flat, no falls': area(without.flat),
  };
  runes.close();
  return { areas, report: withFalls };
}
