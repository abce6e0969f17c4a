import { CLUSTERS, type ClusterName, type PerCluster } from './anatomy.ts';
import type { Cognition } from './cognition.ts';
import { recordOf } from './maths.ts';
import { ACTIONS, type Action } from './modules/action.ts';
import type { DriveLevels } from './modules/drives.ts';

const MEASURES = [
  'psi',
  'phi',
  'gain',
  'coherence',
  'gammaPower',
  'thetaPower',
  'arousal',
  'valence',
  'fear',
  'reward',
  'surprise',
] as const;

/** Plain JSON. Whatever has not been measured yet is null. */
export interface MindSnapshot extends Record<(typeof MEASURES)[number], number | null> {
  backend: string;
  neurons: number;
  synapses: number;
  tickMs: number;
  stepsPerTick: number;
  ticks: number;
  steps: number;
  /** Rates are spikes a cell a step, and phases are radians. */
  clusters: { name: ClusterName; neurons: number; rate: number | null; theta: number; gamma: number }[];
  controller: { scale: number; target: number; pinned: 'low' | 'high' | null };
  workspace: {
    winner: ClusterName | null;
    ignited: boolean;
    strength: number;
    bids: PerCluster<number> | null;
    words: string[];
  };
  action: Action | null;
  motor: Record<Action, number>;
  /** How far the motor channels' rates were from those aimed at, in the last action. */
  motorError: number | null;
  drives: DriveLevels;
  /** For each step of the last tick, the indices into `anatomy().cells` of those that fired. */
  spikes: number[][];
}

export function describe(cognition: Cognition, sizes: PerCluster<number>, words: string[]) {
  const { reading, ticks } = cognition.state;
  const { controller, motor, rhythm, workspace, drives } = cognition;
  return {
    ticks,
    ...recordOf(MEASURES, (name) => reading?.[name] ?? null),
    clusters: CLUSTERS.map((name, i) => ({
      name,
      neurons: sizes[name],
      rate: reading?.rates[name] ?? null,
      theta: rhythm.state.theta[i],
      gamma: rhythm.state.gamma[i],
    })),
    controller: { scale: controller.state.scale, target: controller.target, pinned: controller.pinned },
    workspace: {
      winner: reading?.winner ?? null,
      ignited: reading?.ignited ?? false,
      strength: workspace.state.strength,
      bids: reading?.bids ?? null,
      words,
    },
    action: motor.state.action,
    motor: recordOf(ACTIONS, (_, i) => motor.state.rates[i]),
    motorError: motor.state.error,
    drives: { ...drives.state },
  };
}
