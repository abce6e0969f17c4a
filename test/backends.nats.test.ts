import { wireBrain } from '@brain/mind';
import { donate, openPool } from '@brain/pool/node';
import { afterAll, expect, test } from 'vitest';
import { startServer } from '../packages/pool/test/server.ts';
import { behavesLikeWasm } from './backends-suite.ts';

const server = await startServer();
const pool = await openPool(server.hostUrl, { hostMemory: 0, patienceSeconds: 60 });
const donors = [];
for (const { url } of server.donors.slice(0, 2)) donors.push(await donate(url, { backend: 'wasm', threads: 1 }));
await pool.waitForDonors(2);
afterAll(async () => {
  await Promise.all([pool, ...donors].map((end) => end.close()));
  await server.close();
});

behavesLikeWasm({ backend: pool }, { cubaMs: 150 });

test('the whole brain fires as it does on wasm, also where a donor steps its inner cells apart', async () => {
  const activity = async (backend) => {
    const run = await wireBrain({ neurons: 600_000, seed: 1 }).network.compile({ backend });
    return run.advance(40).finally(() => run.dispose());
  };
  expect(await activity(pool)).toEqual(await activity('wasm'));
  expect(pool.status().donors.map(({ state }) => state)).toEqual(['ready', 'ready']);
});
