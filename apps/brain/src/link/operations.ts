import type { Core } from '../core/core.ts';

type Operations = Omit<Core, 'windDown' | 'close'>;

/** A typed way to run one of the owner's operations. */
export type Call = <Name extends keyof Operations>(
  name: Name,
  ...args: Parameters<Operations[Name]>
) => Promise<Awaited<ReturnType<Operations[Name]>>>;
