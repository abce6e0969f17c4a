/** The donor runs in a worker, where it holds up no page and a hidden tab's timers still tick. */
import { type DonorOptions, type DonorStatus, donate } from '@brain/pool';

export type Order = Pick<DonorOptions, 'name' | 'threads' | 'memory'> & { url: string };
export type Report = { status: DonorStatus } | { line: string } | { ended: string };

const REPORT_MS = 250;

const report = (message: Report) => postMessage(message);

self.onmessage = async ({ data: { url, ...options } }: MessageEvent<Order>) => {
  try {
    const donor = await donate(url, { ...options, log: (line) => report({ line }) });
    setInterval(() => report({ status: donor.status() }), REPORT_MS);
    await donor.stopped;
  } catch (error) {
    report({ ended: (error as Error).message });
  }
};
