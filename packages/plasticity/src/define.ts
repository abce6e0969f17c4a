import {
  checkKeys,
  checkNames,
  checkNumber,
  defineSynapse,
  type Expr,
  InputError,
  parseExpression,
  parseStatements,
  type Statement,
  type SynapseDefinition,
  type SynapseModel,
  tree,
  unknownName,
} from '@brain/compute';

/** The usual limits on the size of a weight: between regions, and within a cluster. The wider is the default. */
export const BOUNDS = { between: 0.4, within: 2 } as const;

/** The rate in a network, for a rule that was given none. */
const DEFAULT_RATE = 0.01;
/** Milliseconds. */
const DEFAULT_WINDOW = 20;

/** What limits any rule. */
export interface Limits {
  /** A limit on the absolute weight, or `[low, high]`. A `Teacher` accepts infinite ones; a network does not. */
  bounds?: number | readonly [low: number, high: number];
  /** m: every change is multiplied by `exp(−m·|w|)`, so that strong synapses resist change. */
  metaplastic?: number;
}

export interface RuleOptions extends Limits {
  /** η. Without it a `Teacher` starts at 1 and slows as a cell is used, and a network learns at 0.01. */
  rate?: number;
  /** In a network, the ms over which spikes are summed into an activity. Default 20. */
  window?: number;
}

/** A running average that each target keeps of its own activity, as BCM's threshold is. */
export interface AverageDefinition {
  /** An expression of `y` and the parameters. */
  of: string;
  /** The share of the gap that closes in one presentation, or in a network in one `window`. */
  rate: number;
  initial?: number;
}

/** A rule of the source's activity `x` and the target's activity `y`. */
export interface RuleDefinition<Param extends string = string> extends RuleOptions {
  name?: string;
  params?: Record<Param, number>;
  /** Variables that each synapse has beside `w`, with their first values. */
  state?: Record<string, number>;
  averages?: Record<string, AverageDefinition>;
  /** Changes `w` and the state. It reads those, `x`, `y`, `rate`, the parameters and the averages. */
  update: string;
  /** Runs on every synapse, after each presentation (`dt` is 1) or in each step (`dt` is in ms). It reads no activity. */
  always?: string;
  /**
   * In a network, whose spike runs `update`. That cell's activity is then 1, and the other's is its trace.
   * The default is `post`, but a rule with averages needs `pre`.
   */
  on?: 'pre' | 'post';
}

export interface Average {
  readonly name: string;
  readonly of: Expr;
  readonly rate: number;
  readonly initial: number;
}

/** What a `Teacher` applies, and what `Network.connect` takes as `learn`. */
export interface LearningRule<Param extends string = string> extends SynapseModel<Param | 'rate' | 'window'> {
  readonly presentation: {
    readonly update: readonly Statement[];
    readonly always: readonly Statement[];
    readonly averages: readonly Average[];
    /** The rate that the caller chose, if any. */
    readonly rate: number | undefined;
    readonly metaplastic: number | undefined;
  };
}

export const RULE_OPTIONS = ['rate', 'window', 'bounds', 'metaplastic'];
const KEYS = [...RULE_OPTIONS, 'name', 'params', 'state', 'averages', 'update', 'always', 'on'];

/** Names that a network or a `Teacher` gives its own meaning. */
const RESERVED = ['dt', 'output', 'elapsed', 'learning', 'uses'];

export function boundsOf(where: string, bounds: NonNullable<Limits['bounds']>): readonly [number, number] {
  const [low, high] =
    typeof bounds === 'number' ? [-bounds, bounds] : Array.isArray(bounds) && bounds.length === 2 ? bounds : [];
  if (typeof low === 'number' && typeof high === 'number' && low < high) return [low, high];
  throw new InputError(`${where}.bounds: expected a number above 0, or [low, high] with low under high; got ${bounds}`);
}

/** Scales whatever `statements` do to `w` by the metaplastic factor. */
function damped(where: string, statements: readonly Statement[], metaplastic = 0): readonly Statement[] {
  checkNumber(`${where}.metaplastic`, metaplastic, { min: 0 });
  if (metaplastic === 0 || !tree.namesWritten(statements).has('w')) return statements;
  // The dot keeps this local apart from any that a user can declare.
  const factor = `w.before + (w - w.before) * exp(-${metaplastic} * abs(w.before))`;
  return [
    tree.assign('w.before', tree.name('w')),
    ...statements,
    tree.assign('w', parseExpression(factor, { where, readable: ['w', 'w.before'] })),
  ];
}

/** A synapse model within `limits`. */
export function limitedSynapse<Param extends string>(
  definition: Omit<SynapseDefinition<Param>, 'bounds'> & { name: string },
  bounds: readonly [number, number],
  metaplastic: number | undefined,
): SynapseModel<Param> {
  const model = defineSynapse({ ...definition, bounds: [0, 1] });
  const damp = (statements: readonly Statement[]) => damped(definition.name, statements, metaplastic);
  return { ...model, bounds, onPre: damp(model.onPre), onPost: damp(model.onPost), onStep: damp(model.onStep) };
}

export function defineRule<Param extends string = never>(definition: RuleDefinition<Param>): LearningRule<Param> {
  const name = definition.name ?? 'rule';
  checkKeys(name, definition, KEYS);
  const { state = {}, always = '', metaplastic } = definition;
  const declared = [definition.params ?? {}, state, definition.averages ?? {}].flatMap(Object.keys);
  checkNames(name, declared, ['w', 'x', 'y', 'rate', 'window', ...RESERVED]);
  const params = {
    ...(definition.params as Record<Param, number>),
    rate: checkNumber(`${name}.rate`, definition.rate ?? DEFAULT_RATE, { min: 0 }),
    window: checkNumber(`${name}.window`, definition.window ?? DEFAULT_WINDOW, { above: 0 }),
  };
  const averages = Object.entries(definition.averages ?? {}).map(([key, average]) =>
    parseAverage(name, key, average, Object.keys(params)),
  );
  const on = definition.on ?? (averages.length > 0 ? 'pre' : 'post');
  if (on !== 'pre' && on !== 'post') throw unknownName(`${name}.on`, String(on), ['pre', 'post']);
  if (on === 'post' && averages.length > 0)
    throw new InputError(`${name}.on: expected "pre", since averages follow a graded y`);

  const writable = ['w', ...Object.keys(state)];
  const readable = ['x', 'y', ...Object.keys(params), ...averages.map((average) => average.name)];
  const update = damped(
    name,
    parseStatements(definition.update, { where: `${name}.update`, readable, writable }),
    metaplastic,
  );
  parseStatements(always, { where: `${name}.always`, readable: [...Object.keys(params), 'dt'], writable });

  checkNames(
    `${name}.update`,
    RESERVED.filter((key) => tree.namesWritten(update).has(key)),
    RESERVED,
  );

  const [spiking, traced] = on === 'post' ? ['y', 'x'] : ['x', 'y'];
  const traces = { [traced]: { side: on === 'post' ? 'pre' : 'post', tau: 'window' } } as const;
  const bounds = boundsOf(name, definition.bounds ?? BOUNDS.within);
  const model = limitedSynapse({ name, params, state, traces, onStep: always }, bounds, metaplastic);
  const atSpike = tree.mapStatements(update, (expr) => tree.substitute(expr, new Map([[spiking, tree.number(1)]])));
  return {
    ...model,
    [on === 'post' ? 'onPost' : 'onPre']: atSpike,
    post: {
      initial: {
        ...model.post.initial,
        ...Object.fromEntries(averages.map((average) => [average.name, average.initial])),
      },
      onStep: [...averages.map(followInTime), ...model.post.onStep],
      onSpike: model.post.onSpike,
    },
    presentation: { update, always: model.onStep, averages, rate: definition.rate, metaplastic },
  };
}

function parseAverage(rule: string, name: string, average: AverageDefinition, params: readonly string[]): Average {
  const where = `${rule}.averages.${name}`;
  checkKeys(where, average, ['of', 'rate', 'initial']);
  return {
    name,
    of: parseExpression(average.of, { where: `${where}.of`, readable: ['y', ...params] }),
    rate: checkNumber(`${where}.rate`, average.rate, { min: 0, max: 1 }),
    initial: checkNumber(`${where}.initial`, average.initial ?? 0),
  };
}

/** `average += share · (of − average)`. */
export function follow({ name, of }: Average, share: Expr): Statement {
  const value = tree.name(name);
  return tree.assign(name, tree.call('add', value, tree.call('mul', share, tree.call('sub', of, value))));
}

function followInTime(average: Average): Statement {
  return follow(average, tree.call('mul', average.rate, tree.call('div', tree.name('dt'), tree.name('window'))));
}
