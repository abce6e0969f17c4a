/** What both entry points export. */
export type { Donor, DonorOptions, DonorStatus } from './donor.ts';
export { PoolError } from './errors.ts';
export { PROTOCOL_VERSION } from './frames.ts';
export type { DonorInfo, DonorState } from './member.ts';
export type { Pool, PoolOptions, PoolStatus } from './pool.ts';
export { type ServerOptions, type ServerSetup, serverSetup } from './server-config.ts';
