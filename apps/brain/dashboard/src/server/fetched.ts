import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../format.ts';
import { call, type Input, type Output, type Route } from './client.ts';
import { visit } from './live.ts';

/** School changes its lists many times a second. */
const REFETCH_MS = 400;

export interface Fetched<Value> {
  value?: Value;
  error?: string;
}

/** Wraps `work` so that runs never overlap, and of the calls made during one, only the last follows it. */
export function latestOnly<Argument>(work: (argument: Argument) => Promise<unknown>): (argument: Argument) => void {
  let next: [Argument] | null = null;
  let busy = false;
  return async (argument) => {
    next = [argument];
    if (busy) return;
    busy = true;
    while (next) {
      const [latest] = next;
      next = null;
      await work(latest);
    }
    busy = false;
  };
}

/** A route's response, fetched again when `revision` changes or the page reconnects. */
export function useFetched<Name extends Route>(route: Name, input: Input<Name>, revision: unknown) {
  const [fetched, setFetched] = useState<Fetched<Output<Name>>>({});
  const refresh = useRef(
    latestOnly(async (latest: Input<Name>) => {
      setFetched(
        await call(route, latest).then(
          (value) => ({ value }),
          (error) => ({ error: messageOf(error) }),
        ),
      );
      await new Promise((resolve) => setTimeout(resolve, REFETCH_MS));
    }),
  );
  const visits = visit.value;
  useEffect(() => {
    if (visits > 0) refresh.current(input);
  }, [JSON.stringify(input), revision, visits]);
  return fetched;
}
