import { deriveKey, randomStream } from '@brain/compute';
import { recordOf } from './maths.ts';
import type { Temper } from './persona.ts';

export const CLUSTERS = [
  'cortex',
  'cerebellum',
  'hippocampus',
  'amygdala',
  'basalGanglia',
  'hypothalamus',
  'mystery',
] as const;
export type ClusterName = (typeof CLUSTERS)[number];
export type PerCluster<Value> = Record<ClusterName, Value>;
export const perCluster = <Value>(value: (name: ClusterName, index: number) => Value): PerCluster<Value> =>
  recordOf(CLUSTERS, value);

/** MNI millimetres: x to the right, y to the front, z up. */
export type Point = [x: number, y: number, z: number];

interface Cluster {
  share: number;
  /** Its relay cells form this many equal groups, through which it is stimulated and read at any size. */
  pools: number;
  tonic(temper: Temper): number;
  noise(temper: Temper): number;
  /** Its weight in the state that colours speech. */
  voice: number;
  /** Ellipsoids of the right side. */
  parts: { centre: Point; radii: Point }[];
}

/** The first pools of the cortex, the hippocampus and the mystery cluster hold the meaning of words. */
export const WORD_POOLS = 64;
const SENSE_POOLS = 16;
/** Where each sense's pools start in the cortex. */
export const SENSE_AREAS = { sight: WORD_POOLS, sound: WORD_POOLS + SENSE_POOLS };

export const ANATOMY: PerCluster<Cluster> = {
  cortex: {
    share: 0.2,
    pools: WORD_POOLS + 2 * SENSE_POOLS,
    tonic: (t) => 16 + 4 * t.arousal * t.speed,
    noise: (t) => 5 + 4 * t.creativity,
    voice: 0.3,
    parts: [{ centre: [0, -18, 12], radii: [68, 86, 62] }],
  },
  cerebellum: {
    share: 0.2,
    pools: 16,
    tonic: () => 18,
    noise: () => 4,
    voice: 0.05,
    parts: [{ centre: [0, -60, -35], radii: [46, 22, 17] }],
  },
  hippocampus: {
    share: 0.12,
    pools: WORD_POOLS,
    tonic: (t) => 16 + 2 * t.attachment,
    noise: () => 4,
    voice: 0.2,
    parts: [{ centre: [20, -26, -10], radii: [6, 17, 6] }],
  },
  amygdala: {
    share: 0.12,
    pools: 16,
    tonic: (t) => 16 + 8 * t.arousal,
    noise: (t) => 6 + 6 * t.volatility,
    voice: 0.15,
    parts: [{ centre: [27, -4, -20], radii: [7, 7, 7] }],
  },
  basalGanglia: {
    share: 0.12,
    pools: 12,
    tonic: (t) => 16 + 2 * t.impulsivity,
    noise: (t) => 5 + 4 * t.impulsivity,
    voice: 0.1,
    parts: [
      { centre: [12, 12, 10], radii: [5, 13, 8] }, // caudate
      { centre: [28, 4, 2], radii: [5, 15, 9] }, // putamen
      { centre: [18, 0, 0], radii: [4, 8, 5] }, // pallidum
    ],
  },
  hypothalamus: {
    share: 0.12,
    pools: 12,
    tonic: (t) => 16 + t.craving,
    noise: (t) => 3 + t.craving,
    voice: 0.05,
    parts: [{ centre: [0, -2, -12], radii: [6, 6, 5] }],
  },
  mystery: {
    share: 0.12,
    pools: WORD_POOLS,
    tonic: (t) => 16 + 4 * t.creativity,
    noise: (t) => 8 + 5 * t.creativity + 2 * t.darkHumour,
    voice: 0.05,
    parts: [{ centre: [0, 0, 15], radii: [12, 32, 5] }], // corpus callosum
  },
};

const TRACT_TABLE: PerCluster<Partial<PerCluster<[density: number, strength: number]>>> = {
  cortex: { hippocampus: [0.04, 0.4], amygdala: [0.03, 0.3], basalGanglia: [0.08, 0.5], cerebellum: [0.05, 0.3] },
  hippocampus: { cortex: [0.04, 0.4], amygdala: [0.03, 0.3], hypothalamus: [0.03, 0.3] },
  amygdala: { cortex: [0.03, 0.3], hippocampus: [0.04, 0.5], hypothalamus: [0.05, 0.4], basalGanglia: [0.03, 0.3] },
  basalGanglia: { cortex: [0.02, 0.2], cerebellum: [0.02, 0.2] },
  cerebellum: { cortex: [0.03, 0.2], basalGanglia: [0.03, 0.2] },
  hypothalamus: { amygdala: [0.05, 0.4], basalGanglia: [0.04, 0.3] },
  mystery: { cortex: [0.05, 0.3], amygdala: [0.04, 0.3], hippocampus: [0.03, 0.2] },
};

export type TractName = `${ClusterName}>${ClusterName}`;

export interface Tract {
  name: TractName;
  from: ClusterName;
  to: ClusterName;
  density: number;
  strength: number;
}

export const TRACTS: readonly Tract[] = CLUSTERS.flatMap((from) =>
  CLUSTERS.flatMap((to): Tract[] => {
    const entry = TRACT_TABLE[from][to];
    return entry ? [{ name: `${from}>${to}`, from, to, density: entry[0], strength: entry[1] }] : [];
  }),
);

/** The cortex is the shell of its ellipsoid above this plane, which leaves room for the cerebellum. */
const underCortex = ([, y, z]: Point) => z < -26 || (y < -40 && z < -16);

/** Where a cell lies. Even cells are on the right, and odd ones on the left. */
export function positionOf(cluster: ClusterName, cell: number): Point {
  const random = randomStream(deriveKey(0, cluster, cell));
  const { parts } = ANATOMY[cluster];
  const { centre, radii } = parts[Math.floor(random() * parts.length)];
  for (;;) {
    const [z, turn] = [2 * random() - 1, 2 * Math.PI * random()];
    const direction = [Math.sqrt(1 - z * z) * Math.cos(turn), Math.sqrt(1 - z * z) * Math.sin(turn), z];
    const depth = cluster === 'cortex' ? 1 - 0.06 * random() : Math.cbrt(random());
    const point = centre.map(
      (middle, axis) => Math.round(10 * (middle + depth * radii[axis] * direction[axis])) / 10,
    ) as Point;
    if (cluster !== 'cortex' || !underCortex(point))
      return [(cell % 2 ? -1 : 1) * Math.abs(point[0]) || 0, point[1], point[2]];
  }
}
