import { checkNumber, parseStatements } from '@brain/compute';
import { Network, rulkov } from '@brain/neurons';
import { BOUNDS, defineRule } from '@brain/plasticity';
import {
  ANATOMY,
  CLUSTERS,
  type ClusterName,
  type PerCluster,
  perCluster,
  TRACTS,
  type Tract,
  type TractName,
} from './anatomy.ts';
import { clamp } from './maths.ts';
import { PERSONAS, temperOf } from './persona.ts';

export const MIN_NEURONS = 1000;
/** A cluster of a large brain has this many relay cells, or a few more. The rest of it is bulk. */
const RELAY_CELLS = 4096;
/** Bulk comes in whole blocks, so that each of its quarters is whole words of spike bits. */
const BULK_BLOCK = 128;
const MIN_BULK = 1024;
const REFRACTORY_STEPS = 5;

/** One cell in four inhibits. Inhibition outweighs excitation, which keeps the loops of the tracts from bursting. */
const WEIGHTS = { excitatory: 0.03, inhibitory: -0.2, relayToBulk: 0.1, bulkToRelay: 0.02 };
const FAN_IN = { relay: 32, bulkExcitatory: 18, bulkInhibitory: 6, relayToBulk: 8, bulkToRelay: 4 };

/** A tract's weights start at its strength × the bound, and reach the fast input at this gain. */
export const TRACT_GAIN = 0.125;
const TRACT_FAN_IN = 400;
const TRACT_RATE = 0.0002;
/** The mean drive at which the brain fires at its target rate. */
const RESTING_DRIVE = 3.2;
/** The slow variable absorbs any constant input. This one puts new cells near their steady state from the start. */
export const RESTING_CURRENT = 0.15;

/** For each tract, the mean change of weight from each source pool to each target pool. It fits a brain of any size. */
export type LearnedTracts = Partial<Record<TractName, Float32Array>>;

export interface WiringOptions {
  neurons: number;
  seed?: number;
  learned?: LearnedTracts;
}

export const firstWeight = (tract: Tract): number => tract.strength * BOUNDS.between;
export const poolOf = (cluster: ClusterName, cell: number, cells: number): number =>
  Math.floor((cell * ANATOMY[cluster].pools) / cells);

function clusterSizes(neurons: number): PerCluster<number> {
  const sizes = perCluster((name) => Math.floor(neurons * ANATOMY[name].share));
  sizes.cortex += neurons - CLUSTERS.reduce((sum, name) => sum + sizes[name], 0);
  return sizes;
}

/** The three-factor rule, run when a spike arrives so that one pass over a row both delivers and learns. */
function tractRule() {
  const rule = defineRule({
    name: 'threeFactor',
    params: { reward: 0, gain: TRACT_GAIN },
    update: 'w += rate * reward * x * y',
    on: 'pre',
    rate: TRACT_RATE,
    bounds: BOUNDS.between,
  });
  const output = parseStatements('output = w * gain', {
    where: 'tract',
    readable: ['w', 'gain'],
    writable: ['output'],
  });
  return { ...rule, onPre: [...rule.onPre, ...output] };
}

/**
 * The seven clusters and their tracts, at rest, with a step of 1 ms. Nothing here grows with the bulk on the host,
 * so it describes a brain of any size.
 */
export function wireBrain({ neurons, seed = 1, learned = {} }: WiringOptions) {
  checkNumber('neurons', neurons, { min: MIN_NEURONS, integer: true });
  const network = new Network({ dt: 1, seed });
  const sizes = clusterSizes(neurons);
  const temper = temperOf(PERSONAS.default.traits, {});

  const clusters = perCluster((name) => {
    const spare = BULK_BLOCK * Math.floor((sizes[name] - RELAY_CELLS) / BULK_BLOCK);
    const bulkSize = spare < MIN_BULK ? 0 : spare;
    const relaySize = sizes[name] - bulkSize;
    const cell = { drive: RESTING_DRIVE, noise: ANATOMY[name].noise(temper), refractory: REFRACTORY_STEPS };
    const relay = network.population(
      name,
      relaySize,
      rulkov({ ...cell, current: new Float32Array(relaySize).fill(RESTING_CURRENT) }),
    );
    network.connect(relay, relay, {
      fanIn: FAN_IN.relay,
      weight: (source) => (source % 4 ? WEIGHTS.excitatory : WEIGHTS.inhibitory),
    });
    if (bulkSize === 0) return { relay, bulk: null };

    const bulk = network.population(`${name} bulk`, bulkSize, rulkov({ ...cell, current: RESTING_CURRENT }));
    const [inhibitory, excitatory] = [bulk.slice(0, bulkSize / 4), bulk.slice(bulkSize / 4)];
    const storage = 'bundled';
    network.connect(excitatory, bulk, { storage, fanIn: FAN_IN.bulkExcitatory, weight: WEIGHTS.excitatory });
    network.connect(inhibitory, bulk, { storage, fanIn: FAN_IN.bulkInhibitory, weight: WEIGHTS.inhibitory });
    network.connect(relay.slice(0, RELAY_CELLS), bulk, {
      storage,
      fanIn: FAN_IN.relayToBulk,
      weight: WEIGHTS.relayToBulk,
    });
    network.connect(excitatory, relay, { storage, fanIn: FAN_IN.bulkToRelay, weight: WEIGHTS.bulkToRelay });
    return { relay, bulk };
  });

  const learn = tractRule();
  const tracts = TRACTS.map((tract) => {
    const { name, from, to, density } = tract;
    const [source, target, changes] = [clusters[from].relay, clusters[to].relay, learned[name]];
    const weight = !changes
      ? firstWeight(tract)
      : (pre: number, post: number) => {
          const pair = poolOf(from, pre, source.size) * ANATOMY[to].pools + poolOf(to, post, target.size);
          return clamp(firstWeight(tract) + changes[pair], -0.999 * BOUNDS.between, 0.999 * BOUNDS.between);
        };
    return {
      ...tract,
      projection: network.connect(source, target, { name, fanIn: Math.round(TRACT_FAN_IN * density), weight, learn }),
    };
  });
  return { network, clusters, tracts, sizes };
}

export type WiredBrain = ReturnType<typeof wireBrain>;
