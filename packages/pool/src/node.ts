/** For Node, which also has TCP. */
import { connect } from '@nats-io/transport-node';
import { Donor, type DonorOptions } from './donor/donor.ts';
import { Pool, type PoolOptions } from './host/pool.ts';
import { dial } from './wire/dial.ts';

export * from './public.ts';

/** Connects as the host, by a URL such as `nats://host:PASSWORD@127.0.0.1:4222`. */
export const openPool = (url: string, options: PoolOptions = {}): Promise<Pool> =>
  Pool.open(() => dial(url, connect), options);

/** Connects as a donor, by a URL such as `nats://donor1:PASSWORD@127.0.0.1:4222`. */
export const donate = (url: string, options: DonorOptions = {}): Promise<Donor> =>
  Donor.start(() => dial(url, connect), options);
