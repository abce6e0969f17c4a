import { wireBrain } from '@brain/mind';
import { describe, expect, test } from 'vitest';
import { buildStandIn } from '../packages/compute/test/gpu/toolkit.ts';
import { behavesLikeWasm } from './backends-suite.ts';

const card = await buildStandIn();
const cuda = { backend: 'cuda', ...card.options };

describe('cuda, over a stand-in driver', () => {
  behavesLikeWasm(cuda);

  test('the whole brain fires as it does on wasm', async () => {
    const activity = async (options) => {
      const run = await wireBrain({ neurons: 60_000, seed: 1 }).network.compile(options);
      return run.advance(24).finally(() => run.dispose());
    };
    const expected = await activity({ backend: 'wasm' });
    expect(expected.events).toBeGreaterThan(100_000);
    expect(await activity(cuda)).toEqual(expected);
  });

  test('a brain of 4 billion neurons is laid out in 10 bytes each, with nothing a cell on the host', () =>
    card.turned({ memory: 80e9, multiprocessors: 132, untouched: 2 }, async () => {
      const before = process.memoryUsage.rss();
      const run = await wireBrain({ neurons: 4e9, seed: 1 }).network.compile(cuda);
      expect(process.memoryUsage.rss() - before).toBeLessThan(1e9);
      expect(run.neurons).toBe(4e9);
      expect(run.bytes / run.neurons).toBeLessThanOrEqual(10);
      run.dispose();
    }));
});

describe('webgpu', () => behavesLikeWasm({ backend: 'webgpu' }, { cubaMs: 150 }));
