import { checkKeys, checkNumber, type SynapseModel, unknownName } from '@brain/compute';
import {
  BOUNDS,
  boundsOf,
  defineRule,
  type LearningRule,
  type Limits,
  limitedSynapse,
  RULE_OPTIONS,
  type RuleOptions,
} from './define.ts';

function simpleRule(name: string, update: string, options: RuleOptions): LearningRule<never> {
  checkKeys(name, options, RULE_OPTIONS);
  return defineRule({ ...options, name, update });
}

/** Cells that fire together wire together (Hebb 1949). */
export function hebb(options: RuleOptions = {}): LearningRule<never> {
  return simpleRule('hebb', 'w += rate * x * y', options);
}

/** Hebb with a decay that draws a linear cell's weights to its input's first principal component (Oja 1982). */
export function oja(options: RuleOptions = {}): LearningRule<never> {
  return simpleRule('oja', 'w += rate * y * (x - y * w)', options);
}

/** Cells that fire together are driven apart. */
export function antiHebb(options: RuleOptions = {}): LearningRule<never> {
  return simpleRule('antiHebb', 'w -= rate * x * y', options);
}

/** The correction of `Teacher.predict`, which passes the target less the prediction as y. */
export function predictiveError(options: RuleOptions): LearningRule<never> {
  return simpleRule('predictiveError', 'w += 0.3 * rate * x * clamp(y, -1, 1)', options);
}

export interface ThreeFactorOptions extends RuleOptions {
  /** δ. Default 0: nothing is learned until a lesson, or `run.set(projection, 'reward', δ)`, gives one. */
  reward?: number;
  /**
   * The time constant of a trace that lets a later reward reach earlier activity: in presentations for a `Teacher`,
   * and in ms in a network. It costs a pass over every synapse in each presentation or step.
   */
  eligibility?: number;
}

/** Hebb, gated by a reward. */
export function threeFactor(options: ThreeFactorOptions = {}): LearningRule<'reward'> {
  const name = 'threeFactor';
  checkKeys(name, options, [...RULE_OPTIONS, 'reward', 'eligibility']);
  const { reward = 0, eligibility, ...common } = options;
  if (eligibility === undefined) {
    return defineRule({ ...common, name, params: { reward }, update: 'w += rate * reward * x * y' });
  }
  return defineRule({
    ...common,
    name,
    params: { reward, eligibility: checkNumber(`${name}.eligibility`, eligibility, { above: 0 }) },
    state: { eligible: 0 },
    update: 'eligible += x * y',
    // The floor keeps a fading trace out of the denormal range, where arithmetic is many times slower.
    always: `w += rate * reward * eligible * dt;
             eligible = abs(eligible) < 1e-20 ? 0 : eligible * exp(-dt / eligibility)`,
  });
}

export interface BcmOptions extends RuleOptions {
  /** The first value of θ. Default 0.05. */
  threshold?: number;
  /** How fast θ follows y². Default 0.01. */
  thresholdRate?: number;
}

/** Activity above a sliding threshold strengthens, and activity under it weakens (Bienenstock, Cooper and Munro 1982). */
export function bcm(options: BcmOptions = {}): LearningRule<never> {
  checkKeys('bcm', options, [...RULE_OPTIONS, 'threshold', 'thresholdRate']);
  const { threshold = 0.05, thresholdRate = 0.01, ...common } = options;
  return defineRule({
    ...common,
    name: 'bcm',
    averages: { theta: { of: 'y * y', rate: thresholdRate, initial: threshold } },
    update: 'w += rate * x * y * (y - theta)',
  });
}

export interface StdpOptions extends Limits {
  /** The gain when the source's spike just leads. Default 0.01. */
  aPlus?: number;
  /** The loss when it just lags, as a positive number. Default 1.05 × `aPlus`, which makes inputs compete. */
  aMinus?: number;
  /** In ms. Default 20 each. */
  tauPlus?: number;
  tauMinus?: number;
  /** Whether a spike pairs with all earlier spikes of the other cell (the default), or with the latest alone. */
  pairing?: 'all' | 'nearest';
}

/**
 * Spike-timing-dependent plasticity (Song, Miller and Abbott 2000), for networks. The delay counts on the source's
 * side: timing is from a spike's arrival to the target's spike. Weights keep within [0, 2] unless `bounds` is given.
 */
export function stdp(options: StdpOptions = {}): SynapseModel<'aPlus' | 'aMinus' | 'tauPlus' | 'tauMinus'> {
  checkKeys('stdp', options, ['aPlus', 'aMinus', 'tauPlus', 'tauMinus', 'pairing', 'bounds', 'metaplastic']);
  const { aPlus = 0.01, aMinus = 1.05 * aPlus, tauPlus = 20, tauMinus = 20, pairing = 'all' } = options;
  checkNumber('stdp.tauPlus', tauPlus, { above: 0 });
  checkNumber('stdp.tauMinus', tauMinus, { above: 0 });
  if (pairing !== 'all' && pairing !== 'nearest')
    throw unknownName('stdp.pairing', String(pairing), ['all', 'nearest']);
  const onSpike = pairing === 'nearest' ? '1' : undefined;
  return limitedSynapse(
    {
      name: 'stdp',
      params: { aPlus, aMinus, tauPlus, tauMinus },
      traces: { x: { side: 'pre', tau: 'tauPlus', onSpike }, y: { side: 'post', tau: 'tauMinus', onSpike } },
      onPre: 'w -= aMinus * y',
      onPost: 'w += aPlus * x',
    },
    boundsOf('stdp', options.bounds ?? [0, BOUNDS.within]),
    options.metaplastic,
  );
}
