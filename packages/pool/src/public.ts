/** What both entry points export. */
export type { Donor, DonorOptions, DonorStatus } from './donor/donor.ts';
export { PoolError } from './errors.ts';
export type { DonorInfo, DonorState } from './host/member.ts';
export type { Pool, PoolOptions, PoolStatus } from './host/pool.ts';
export { PROTOCOL_VERSION } from './wire/frames.ts';
export { type ServerOptions, type ServerSetup, serverSetup } from './wire/server-config.ts';
