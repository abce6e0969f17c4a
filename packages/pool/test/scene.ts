import { openBackend } from '@brain/compute';
import { connect } from '@nats-io/transport-node';
import { expect, onTestFinished, vi } from 'vitest';
import { donate, openPool } from '../src/node.ts';
import { exercise, mixed } from './networks.ts';
import { startServer } from './server.ts';

export const wasm = await openBackend('wasm', { threads: 1 });
/** What one machine sees of `mixed()`. */
export const ALONE = await exercise(wasm, mixed());

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 50 });

/** A backend whose engines, but for the one that measures its speed, have some methods replaced. */
export const tampered = (change, name = 'wasm') => ({
  ...wasm,
  name,
  async compile(plan) {
    const engine = await wasm.compile(plan);
    if (plan.populations[0].name === 'trial') return engine;
    const methods = ['run', 'read', 'write', 'setParam', 'readSpikes', 'writeSpikes', 'dispose'];
    const bound = Object.fromEntries(methods.map((method) => [method, engine[method].bind(engine)]));
    return { ...bound, device: engine.device, bytes: engine.bytes, ...change(engine, plan) };
  },
});

/** A server and its host, which last as long as the test. The host may not do the work itself unless told so. */
export async function scene(options = {}) {
  const server = await startServer();
  onTestFinished(() => server.close());
  const lines = [];
  const log = (line) => lines.push(line);
  const pool = await openPool(server.hostUrl, { hostMemory: 0, patienceSeconds: 60, seed: 1, log, ...options });
  onTestFinished(() => pool.close());
  const listed = (name) => pool.status().donors.find((donor) => donor.name === name);
  let joined = 0;
  return {
    server,
    pool,
    lines,
    listed,
    /** Resolves once the host has given its verdict. */
    async lend(name, settings = {}) {
      const donor = await donate(server.donors[joined++].url, { name, backend: wasm, ...settings });
      onTestFinished(() => donor.close());
      await eventually(() => expect(listed(name)?.state ?? 'checking').not.toBe('checking'));
      return donor;
    },
    /** A bare client of the same server. */
    async client(url) {
      const { host, username: user, password: pass } = new URL(url);
      const connection = await connect({ servers: host, user, pass });
      onTestFinished(() => connection.close());
      return connection;
    },
  };
}
