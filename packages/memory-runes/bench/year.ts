/** How well confidence tells true runes from false ones after a simulated year: the mean area over three seeds. */
import { NOISY, simulateYear, USUAL } from '../test/year.ts';

const SEEDS = [1, 2, 3];
for (const world of [USUAL, NOISY]) {
  const runs = SEEDS.map((seed) => simulateYear(1000, world, seed).areas);
  const names = Object.keys(runs[0]) as (keyof (typeof runs)[0])[];
  const mean = (name: (typeof names)[0]) => runs.reduce((sum, run) => sum + run[name], 0) / runs.length;
  console.log(world, Object.fromEntries(names.map((name) => [name, mean(name).toFixed(3)])));
}
