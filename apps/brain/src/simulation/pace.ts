interface PaceOptions {
  tickMs: number;
  /** The most of the time that ticks may take. On a slower machine the brain then runs slower than real time. */
  duty: number;
  onError: (error: unknown) => void;
}

/** Calls `tick` on a timer until it fails or the result is called. Late ticks are not made up for. */
export function pace(tick: () => Promise<unknown>, { tickMs, duty, onError }: PaceOptions): () => void {
  let stopped = false;
  let due = performance.now();
  let timer = setTimeout(run);

  async function run(): Promise<void> {
    const start = performance.now();
    try {
      await tick();
    } catch (error) {
      return onError(error);
    }
    const now = performance.now();
    due = Math.max(due + tickMs, start + Math.min(10 * tickMs, now - start) / duty, now);
    if (!stopped) timer = setTimeout(run, due - now);
  }

  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
