/** For browsers, and any runtime with WebSocket. */

import { Donor, type DonorOptions } from './donor/donor.ts';
import { Pool, type PoolOptions } from './host/pool.ts';
import { dial } from './wire/dial.ts';

export * from './public.ts';

/** Connects as the host, by a `ws://` or `wss://` URL. */
export const openPool = (url: string, options: PoolOptions = {}): Promise<Pool> => Pool.open(() => dial(url), options);

/** Connects as a donor, by a `ws://` or `wss://` URL. */
export const donate = (url: string, options: DonorOptions = {}): Promise<Donor> =>
  Donor.start(() => dial(url), options);
