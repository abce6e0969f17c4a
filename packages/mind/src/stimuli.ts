import { ANATOMY, type ClusterName, type PerCluster, perCluster } from './anatomy.ts';
import { zeros } from './maths.ts';

export interface Pulse {
  cluster: ClusterName;
  /** The pool that the first level reaches. */
  from: number;
  /** About −1 to 1 each. */
  levels: number[];
  ticks: number;
}

/** What is stimulating the clusters. A new pulse replaces one of the same name, so a flood of input cannot pile up. */
export class Stimuli {
  constructor(readonly state: Record<string, Pulse> = {}) {}

  set(name: string, pulse: Pulse): void {
    this.state[name] = pulse;
  }

  /** Each pool's level in the coming tick. */
  take(): PerCluster<number[]> {
    const levels = perCluster((name) => zeros(ANATOMY[name].pools));
    // By name, so that the order of the sums does not depend on history.
    for (const name of Object.keys(this.state).sort()) {
      const pulse = this.state[name];
      for (const [i, level] of pulse.levels.entries()) levels[pulse.cluster][pulse.from + i] += level;
      if (--pulse.ticks <= 0) delete this.state[name];
    }
    return levels;
  }
}
