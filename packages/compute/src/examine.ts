import { BACKEND_NAMES, type BackendName, openBackend } from './backends.ts';
import { checkParity, type Parity } from './parity.ts';
import { population } from './probe-plans.ts';

export interface BackendReport {
  name: BackendName;
  available: boolean;
  /** What it runs on, or what is missing and how to install it. */
  reason: string;
  /** Null if it did not run. */
  parity: Parity | null;
}

async function examine(name: BackendName): Promise<BackendReport> {
  try {
    const backend = await openBackend(name);
    // Large enough that a backend which sizes itself to the network shows all that it has.
    const populations = [population('cells', 2 ** 16, { state: { v: 0 } })];
    const engine = await backend.compile({ dt: 1, maxBatch: 1, populations, projections: [] });
    engine.dispose();
    return { name, available: true, reason: `runs on ${engine.device}`, parity: await checkParity(backend) };
  } catch (error) {
    return { name, available: false, reason: (error as Error).message, parity: null };
  }
}

/** Tries every backend against the reference. */
export async function examineBackends(): Promise<BackendReport[]> {
  const reports: BackendReport[] = [];
  for (const name of BACKEND_NAMES) reports.push(await examine(name));
  return reports;
}
