import { InputError, javascript, printStatements, type Statement, tree } from '@brain/compute';
import type { Owner, Synapses } from '@brain/sparse';
import { isAffine } from './analysis.ts';
import { follow, type LearningRule } from './define.ts';

/** The n-th use of a cell or a synapse learns at `max(floor, rate / n^power)`. */
export interface Slowing {
  per: Owner;
  /** Default 1, at which Oja's rule on spikes keeps the plain mean of all that a cell has seen. */
  power?: number;
  /** Default 0. */
  floor?: number;
}

/** The name of the extra state in which a projection keeps its counts of use. */
export const USES = 'uses';

/** Small enough to stay in the cache. */
export const BATCH_SIZE = 1024;

/** Synapses that await an update. Each is named by its place in its row, which holds while the rows grow and move. */
export class Batch {
  readonly sources = new Uint32Array(BATCH_SIZE);
  readonly positions = new Uint32Array(BATCH_SIZE);
  readonly x = new Float64Array(BATCH_SIZE);
  readonly y = new Float64Array(BATCH_SIZE);
  count = 0;
}

/** What a kernel needs beside its batch. One is reused for every call. */
export class Settings {
  rate = 0.5;
  /** Multiplies the rate after slowing. */
  gain = 0.5;
  reward = 0.5;
  dose = 1;
  /** Whether this counts as a use. */
  uses = true;
}

export type Kernel = (synapses: Synapses, batch: Batch, settings: Settings) => void;

/** A shorter dose is as quick to repeat as to solve. */
const MIN_SOLVED_DOSE = 8;

/** Spells a rule's names in JavaScript. Parameters become constants, and no text of the user's enters the code. */
function printer(rule: LearningRule, statements: readonly Statement[]) {
  const { rate: _rate, reward: _reward, ...params } = rule.params;
  const constants: Record<string, number> = { ...params, dt: 1 };
  const given = ['w', 'x', 'y', 'rate', ...('reward' in rule.params ? ['reward'] : [])];
  const averages = rule.presentation.averages.map(({ name }) => name);
  const others = [...new Set([...Object.keys(rule.state), ...averages, ...tree.namesWritten(statements)])];
  const spell = (name: string) => {
    if (given.includes(name)) return name;
    return Object.hasOwn(constants, name) ? `(${constants[name]})` : `v${others.indexOf(name)}`;
  };
  const locals = others.filter(
    (name) => !given.includes(name) && !Object.hasOwn(rule.state, name) && !averages.includes(name),
  );
  return {
    spell,
    code: `{ ${locals.map((name) => `let ${spell(name)} = 0;`).join(' ')} ${printStatements(statements, javascript(spell))} }`,
  };
}

function slowedRate({ power = 1, floor = 0 }: Slowing): string {
  const divisor = power === 1 ? 'uses' : power === 0.5 ? 'Math.sqrt(uses)' : `Math.pow(uses, ${power})`;
  return `gain * Math.max(${floor}, base / ${divisor})`;
}

/**
 * Compiles `statements` into one loop over a batch. A dose repeats in registers, so memory is passed once.
 * Extra state starts at zero, so a variable is stored as its distance from its first value.
 */
export function compileKernel(
  rule: LearningRule,
  statements: readonly Statement[],
  slowing: Slowing | undefined,
): Kernel {
  const { spell, code } = printer(rule, statements);
  const [low, high] = rule.bounds;
  const lanes = [
    ...Object.entries(rule.state).map(([name, initial]) => ({ name, initial, per: 'synapse' })),
    ...rule.presentation.averages.map(({ name, initial }) => ({ name, initial, per: 'target' })),
  ];
  const place = { synapse: 'slot', source: 'source', target: 'columns[slot]' };
  const clamp = `w = w < ${low} ? ${low} : w > ${high} ? ${high} : w;`;
  const repeat = `for (let n = 0; n < dose; n++) { ${slowing ? `uses++; rate = ${slowedRate(slowing)};` : ''} ${code} ${clamp} }`;
  // After one clamped step, w = a·w + b with a > 0 moves one way only, so clamping at the end equals clamping each step.
  const solve = `
    const start = w;
    w = 0; ${code} const b = w;
    w = 1; ${code} const shrink = b + 1 - w;
    w = start;
    if (shrink >= 0 && shrink < 1) {
      ${code} ${clamp}
      w += (b - shrink * w) * (shrink < 1e-12 ? dose - 1 : -Math.expm1((dose - 1) * Math.log1p(-shrink)) / shrink);
      ${clamp}
    } else ${repeat}`;
  const source = `return (synapses, batch, settings) => {
    const { starts, columns } = synapses, weights = synapses.ownWeights();
    const { sources, positions, x: xs, y: ys, count } = batch;
    const { rate: base, gain, reward, dose } = settings;
    ${lanes.map(({ per }, i) => `const lane${i} = synapses.state(names[${i}], '${per}');`).join('\n')}
    ${slowing ? `const used = synapses.state('${USES}', '${slowing.per}'), counted = settings.uses ? dose : 0;` : ''}
    let rate = gain * base;
    for (let i = 0; i < count; i++) {
      const source = sources[i], slot = starts[source] + positions[i], x = xs[i], y = ys[i];
      let w = weights[slot];
      ${lanes.map(({ name, initial, per }, i) => `let ${spell(name)} = lane${i}[${place[per as Owner]}] + (${initial});`).join('\n')}
      ${slowing ? `let uses = used[${place[slowing.per]}];` : ''}
      ${!slowing && isAffine(statements) ? `if (dose >= ${MIN_SOLVED_DOSE}) { ${solve} } else ${repeat}` : repeat}
      if (!(Math.abs(w) < 3.4e38)) throw diverged(source, columns[slot], w);
      weights[slot] = w;
      ${lanes.map(({ name, initial, per }, i) => (per === 'synapse' ? `lane${i}[slot] = ${spell(name)} - (${initial});` : '')).join('\n')}
      ${slowing?.per === 'synapse' ? 'used[slot] += counted;' : ''}
    }
  };`;
  const diverged = (from: number, to: number, weight: number) =>
    new InputError(
      `${rule.name}: the weight from ${from} to ${to} would become ${weight}, and was left as it was; lower the rate, set bounds, or check the rule`,
    );
  return new Function('names', 'diverged', source)(
    lanes.map(({ name }) => name),
    diverged,
  );
}

/** Moves every target's averages on by one presentation. `activityOf` gives a target's y. */
export type Averager = (synapses: Synapses, activityOf: (target: number) => number, settings: Settings) => void;

export function compileAverager(rule: LearningRule): Averager {
  const { averages } = rule.presentation;
  const { spell, code } = printer(
    rule,
    averages.map((average) => follow(average, tree.number(average.rate))),
  );
  const source = `return (synapses, activityOf, { rate, reward }) => {
    ${averages.map((_, i) => `const lane${i} = synapses.state(names[${i}], 'target');`).join('\n')}
    for (let target = 0; target < synapses.targets; target++) {
      const y = activityOf(target);
      ${averages.map(({ name, initial }, i) => `let ${spell(name)} = lane${i}[target] + (${initial});`).join('\n')}
      ${code}
      ${averages.map(({ name, initial }, i) => `lane${i}[target] = ${spell(name)} - (${initial});`).join('\n')}
    }
  };`;
  return new Function('names', source)(averages.map(({ name }) => name));
}
