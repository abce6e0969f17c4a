import type { CompileOptions } from '@brain/neurons';
import type { Workload } from './networks.ts';

export interface Measurement {
  backend: string;
  device: string;
  neurons: number;
  synapses: number;
  steps: number;
  /** From the description of the network to being ready for its first step. */
  buildSeconds: number;
  runSeconds: number;
  meanRateHz: number;
  synapticEvents: number;
  /** Null where the spikes are too many to bring back from the device. */
  spikeDigest: string | null;
  deviceBytes: number;
  peakProcessBytes: number;
  populations: { name: string; rateHz: number }[];
}

/** Past this many cells, copying each step's spikes from a GPU would take longer than the step. */
const MAX_DIGESTED_CELLS = 500_000;

const secondsSince = (start: number) => (performance.now() - start) / 1000;

export async function measure(
  describe: () => Workload,
  options: CompileOptions,
  wantedSteps?: number,
): Promise<Measurement> {
  const buildStart = performance.now();
  const { net, cells, ms, settleMs = 0 } = describe();
  const counted = cells.reduce((sum, { size }) => sum + size, 0);
  const recorders = counted > MAX_DIGESTED_CELLS ? [] : cells.map((part) => net.record(part, { keep: false }));
  const run = await net.compile(options);
  try {
    const buildSeconds = secondsSince(buildStart);
    await run.advance(settleMs);
    const steps = wantedSteps ?? Math.round(ms / net.dt);
    const runStart = performance.now();
    const { spikes, events } = await run.advance(steps * net.dt);
    const runSeconds = secondsSince(runStart);
    const hertz = (count: number, size: number) => (1000 * count) / (size * steps * net.dt);
    const digests = recorders.map((recorder) => BigInt(`0x${recorder.digest()}`));
    const digest = digests.reduce((all, next) => BigInt.asUintN(64, all * 31n + next), 0n);
    return {
      backend: run.backend,
      device: run.device,
      neurons: run.neurons,
      synapses: run.synapseCount,
      steps,
      buildSeconds,
      runSeconds,
      meanRateHz: hertz(
        cells.reduce((sum, { name }) => sum + spikes[name], 0),
        counted,
      ),
      synapticEvents: events,
      spikeDigest: digests.length ? digest.toString(16).padStart(16, '0') : null,
      deviceBytes: run.bytes,
      peakProcessBytes: process.resourceUsage().maxRSS * 1024,
      populations: cells.map(({ name, size }) => ({ name, rateHz: hertz(spikes[name], size) })),
    };
  } finally {
    run.dispose();
  }
}
