import { lif, Network } from '@brain/neurons';
import { donate, openPool } from '@brain/pool';

async function simulate(backend) {
  const net = new Network({ dt: 0.1, seed: 1 });
  const cells = net.population('cells', 2000, lif({ rest: -49 }));
  net.connect(cells, cells, { fanOut: 50, weight: -0.1, delay: 1.5 });
  const spikes = net.record(cells);
  const run = await net.compile({ backend });
  await run.advance(100);
  const result = { device: run.device, count: spikes.count, digest: spikes.digest() };
  run.dispose();
  return result;
}

window.compare = async (hostUrl, donorUrl) => {
  await donate(donorUrl);
  const pool = await openPool(hostUrl, { hostMemory: 0, patienceSeconds: 60 });
  await pool.waitForDonors(1);
  return [await simulate(pool), await simulate('wasm')];
};
