/** A connection's options, as `@brain/sparse` takes them. */
import { InputError } from '@brain/compute';
import { WIRING_KINDS, type WireOptions } from '@brain/sparse';
import type { Cells, NewSynapses } from './description.ts';

export function wireOptions(source: Cells, target: Cells, options: NewSynapses, seed = 0): WireOptions {
  const wiring = Object.entries(options).filter(([key]) => (WIRING_KINDS as readonly string[]).includes(key));
  const avoidsSelf = options.selfConnections === false && source.population === target.population;
  const selfOffset = avoidsSelf ? source.start - target.start : undefined;
  const sides = { sources: source.size, targets: target.size, selfOffset };
  return { ...Object.fromEntries(wiring), ...sides, seed, weight: options.weight } as WireOptions;
}

/** Puts the projection's name on what the wiring finds wrong. `weightAs` is the option that was passed as `weight`. */
export function naming<Result>(projection: string, work: () => Result, weightAs = 'weight'): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`${projection}: ${error.message.replace(/^weight/, weightAs)}`);
  }
}
