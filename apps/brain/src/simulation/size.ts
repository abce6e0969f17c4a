import { availableParallelism, cpus, totalmem } from 'node:os';
import { chooseSize } from '@brain/mind';
import type { CompileOptions } from '@brain/neurons';

/** A size that was measured, and what it was measured on. */
export interface Measured {
  machine: string;
  neurons: number;
  backend: string;
}

interface Sizing {
  neurons: number;
  compile: CompileOptions;
  measured: Measured | null;
}

/** `auto` is measured once on each machine, so that a brain wakes quickly and in the cells that it fell asleep in. */
export async function sizeFor(
  wanted: number | 'auto' | 'max',
  compile: CompileOptions,
  before: Measured | null,
): Promise<Sizing> {
  if (typeof wanted === 'number') return { neurons: wanted, compile, measured: before };
  // A pool's donors come and go, so by default it holds a brain that this machine could take back.
  if (wanted === 'auto' && typeof compile.backend === 'object' && compile.backend.name === 'pool') {
    return { ...(await sizeFor(wanted, {}, before)), compile };
  }
  const machine = JSON.stringify([cpus()[0]?.model, availableParallelism(), totalmem(), compile.backend ?? 'auto']);
  if (wanted === 'auto' && before?.machine === machine && before.backend === 'wasm') {
    return { neurons: before.neurons, compile: { backend: 'wasm', threads: 1 }, measured: before };
  }
  const { neurons, backend } = await chooseSize(wanted === 'max' ? 'max' : 'light', compile);
  return {
    neurons,
    compile: { backend },
    measured: wanted === 'max' ? before : { machine, neurons, backend: backend.name },
  };
}
