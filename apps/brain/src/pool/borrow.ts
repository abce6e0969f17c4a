import type { BackendName } from '@brain/compute';
import type { CompileOptions } from '@brain/neurons';
import type { Pool } from '@brain/pool';

export interface PoolChoice {
  /** The host's URL, with its credential. */
  pool?: string | undefined;
  /** How many donors to wait for. */
  donors?: number | undefined;
}

/** With a pool, a backend's name says what the donors must run. */
export async function connectPool(
  url: string,
  { backend, threads }: CompileOptions,
  log?: (line: string) => void,
): Promise<Pool> {
  const { openPool } = await import('@brain/pool/node');
  return openPool(url, {
    backend: backend === 'auto' ? undefined : (backend as BackendName | undefined),
    threads,
    log,
  });
}
