export const THOUGHT_KINDS = ['intrusion', 'wish', 'affect', 'adversity', 'philosophical'] as const;
export type ThoughtKind = (typeof THOUGHT_KINDS)[number];
export type StressResponse = 'fight' | 'flight' | 'freeze' | 'appease';

export interface Condition {
  level(chemical: string): number;
  chronic: number;
  load: number;
  withdrawal: number;
}

/** How hard each kind of thought presses. Only positive pressures are drawn. */
export function pressures(body: Condition): Record<ThoughtKind, number> {
  const { chronic, load, withdrawal } = body;
  const serotonin = body.level('serotonin');
  return {
    intrusion: 1.6 * (0.55 - serotonin) + 0.8 * chronic + 0.6 * load + 0.5 * withdrawal,
    wish: 2 * Math.max(0, body.level('dopamine') - 0.4),
    affect: 0.9 * body.level('oxytocin') + 0.7 * (0.5 - serotonin),
    adversity: 1.4 * load + 0.4 * chronic,
    philosophical: 1.5 * Math.max(0, serotonin - 0.4) * (1 - chronic - load),
  };
}

/** Adrenaline or cortisol under this is no stress to respond to. */
const STRESSED = 0.25;
const RESPONSE_TEMPERATURE = 0.25;

/** Softmax weights of the four responses, or null when there is no stress. */
export function responseWeights(body: Condition): Record<StressResponse, number> | null {
  if (Math.max(body.level('adrenaline'), body.level('cortisol')) < STRESSED) return null;
  const weight = (score: number) => Math.exp(score / RESPONSE_TEMPERATURE);
  return {
    fight: weight(body.level('noradrenaline') + 0.5 * body.level('testosterone')),
    flight: weight(body.level('adrenaline')),
    freeze: weight(0.6 * body.level('cortisol') + body.load),
    appease: weight(1.2 * body.level('oxytocin')),
  };
}

/** Picks an item in proportion to its weight, given `u` in [0, 1). Null when no weight is positive. */
export function draw<Item>(weighted: [Item, number][], u: number): Item | null {
  const positive = weighted.filter(([, weight]) => weight > 0);
  let left = u * positive.reduce((sum, [, weight]) => sum + weight, 0);
  for (const [item, weight] of positive) {
    left -= weight;
    if (left < 0) return item;
  }
  return positive.at(-1)?.[0] ?? null;
}

/** The four most salient episodes, weighted 1, 1/2, 1/3 and 1/4. */
export function subjects<Episode extends { salience: number }>(episodes: readonly Episode[]): [Episode, number][] {
  return episodes
    .toSorted((a, b) => b.salience - a.salience)
    .slice(0, 4)
    .map((episode, rank) => [episode, 1 / (rank + 1)]);
}
