/** Times whole ticks, modules included. Usage: tick.ts [neurons] [threads] */
import { Mind } from '../src/index.ts';

const [neurons = 200_000, threads] = process.argv.slice(2).map(Number);
const TICKS = 200;
const start = performance.now();
const mind = await Mind.create({ neurons, threads });
const buildSeconds = (performance.now() - start) / 1000;
const times: number[] = [];
let rate = 0;
for (let tick = 0; tick < TICKS; tick++) {
  if (tick % 50 === 25) mind.feel('praise');
  const before = performance.now();
  rate += (await mind.tick()).rates.cortex / TICKS;
  times.push(performance.now() - before);
}
times.sort((a, b) => a - b);
const { synapses, tickMs, stepsPerTick } = mind.snapshot();
console.log({
  neurons,
  synapses,
  tickMs,
  stepsPerTick,
  buildSeconds,
  medianMs: times[TICKS / 2],
  p95Ms: times[0.95 * TICKS],
  rate,
});
await mind.dispose();
