import { MemoryError } from '@brain/compute';
import { describe, expect, test } from 'vitest';
import { exercise, mixed, population, randomRows, slice } from './networks.ts';
import { ALONE, eventually, scene, tampered, wasm } from './scene.ts';

/** A backend that does something once, in the middle of a batch. */
function tripping(at, trip) {
  let isArmed = true;
  return tampered((engine) => ({
    async run(step, steps) {
      if (isArmed && step >= at) {
        isArmed = false;
        await trip();
      }
      return engine.run(step, steps);
    },
  }));
}

/** A checkpoint waits for many times its own cost to pass, but a donor's joining forces one. */
describe.each(['the start', 'a checkpoint'])('going back to %s', (point) => {
  async function prepare(options = {}) {
    const stage = await scene(options);
    const before = async (batch) => void (point === 'a checkpoint' && batch === 4 && (await stage.lend('late')));
    return { ...stage, run: () => exercise(stage.pool, mixed(), { before }) };
  }

  test('a donor leaves', async () => {
    const { lend, listed, run } = await prepare();
    const stays = await lend('stays');
    const leaves = await lend('leaves', { backend: tripping(75, () => void leaves.close()) });
    expect(await run()).toEqual(ALONE);
    expect(listed('leaves')).toMatchObject({ state: 'gone', reason: 'it left' });
    expect(stays.status().steps).toBeGreaterThan(120);
  });

  test("a donor's backend fails", async () => {
    const { lend, listed, run } = await prepare();
    await lend('sound');
    await lend('broken', { backend: tripping(75, () => Promise.reject(new Error('the card is \x1b[31mgone'))) });
    expect(await run()).toEqual(ALONE);
    expect(listed('broken')).toMatchObject({ state: 'resting', reason: 'it failed: the card is  [31mgone' });
  });

  test('the server restarts, and the run waits for its donors', async () => {
    const { server, lend, lines, run } = await prepare();
    await lend('one');
    await lend('two', { backend: tripping(75, () => server.kill().then(server.revive)) });
    expect(await run()).toEqual(ALONE);
    expect(lines).toContain('Waiting for donors with enough memory');
  });
});

test('a donor that hangs but still greets is set aside, and later comes back', async () => {
  const { pool, lend, lines, listed } = await scene({ patienceSeconds: 3 });
  const hang = {};
  hang.promise = new Promise((resolve) => Object.assign(hang, { resolve }));
  await lend('sound');
  await lend('hangs', { backend: tripping(45, () => hang.promise) });
  expect(await exercise(pool, mixed())).toEqual(ALONE);
  expect(lines.filter((line) => line.includes('set aside'))).toEqual([
    expect.stringMatching(/^Donor hangs .* stalled/),
  ]);
  hang.resolve();
  await eventually(() => expect(listed('hangs').state).toBe('ready'));
});

test('the host runs the network while it has no donor, and hands it to one that joins', async () => {
  const { pool, lend, lines, listed } = await scene({ hostMemory: 2 ** 30 });
  const donors = [];
  const before = async (batch) => {
    if (batch === 4) donors.push(await lend('passing'));
    if (batch !== 8) return;
    expect(listed('passing').cells).toBe(1370);
    await donors[0].close();
  };
  expect(await exercise(pool, mixed(), { before })).toEqual(ALONE);
  expect(lines.filter((line) => line.includes('runs the network itself'))).toHaveLength(2);
  // The two steps of its test, and then the four batches.
  expect(donors[0].status().steps).toBe(2 + 40);
});

test('checkpoints come by themselves, so a loss repeats only the latest steps', async () => {
  const { pool, lend } = await scene({ checkpointSeconds: 0 });
  const [starts, reads] = [[], []];
  const noting = (method, list, index) =>
    tampered((engine) => ({
      [method](...args) {
        list.push(args[index]);
        return engine[method](...args);
      },
    }));
  const first = await lend('first', { backend: noting('read', reads, 1) });
  const plan = mixed();
  const [engine, alone] = [await pool.compile(plan), await wasm.compile(plan)];
  let step = 0;
  const both = async () => {
    expect(await engine.run(step, 10)).toEqual(await alone.run(step, 10));
    step += 10;
  };
  while (!reads.includes('y')) await both();
  const checkpoint = step - 10;
  await first.close();
  await lend('second', { backend: noting('run', starts, 0) });
  starts.length = 0;
  await both();
  expect(starts[0]).toBe(checkpoint);
  engine.dispose();
});

test("a network too large for one donor's memory runs on several, each within its limit", async () => {
  const memory = 8 * 2 ** 20;
  const { pool, lend } = await scene({ waitSeconds: 0 });
  const all = slice('cells', 0, 3000);
  const sketch = {
    state: { v: 0 },
    inputs: { input: 2 ** 26 },
    update: 'v += rand() + input',
    spike: 'v > 5',
    reset: 'v = 0',
  };
  const wiring = randomRows(3000, 3000, 1200, (synapse) => ((synapse % 7) - 3) / 100);
  const plan = {
    dt: 1,
    maxBatch: 30,
    populations: [population('cells', 3000, sketch)],
    projections: [{ name: 'wires', source: all, target: all, input: 'input', delays: [0], wiring }],
  };
  const alone = await wasm.compile(plan);
  expect(alone.bytes).toBeGreaterThan(memory);
  const donors = [await lend('a', { memory })];
  await expect(pool.compile(plan)).rejects.toThrow(MemoryError);
  donors.push(await lend('b', { memory }), await lend('c', { memory }));
  const engine = await pool.compile(plan);
  expect(await engine.run(0, 30)).toEqual(await alone.run(0, 30));
  for (const donor of donors) expect(donor.status().bytes).toSatisfy((bytes) => bytes > memory / 4 && bytes <= memory);

  await donors[2].close();
  await expect(engine.run(30, 30)).rejects.toThrow(/needs \d+ bytes and the pool/);
  await lend('d', { memory });
  expect(await engine.run(30, 30)).toEqual(await alone.run(30, 30));
  expect(await engine.read('cells', 'v', 0, 3000)).toEqual(await alone.read('cells', 'v', 0, 3000));
  engine.dispose();
});

test('a donor that is slower than it announced is given fewer cells', async () => {
  const { pool, lend, listed } = await scene({ checkpointSeconds: 0, audit: 0 });
  const slow = tampered((engine, { populations }) => ({
    async run(step, steps) {
      if (populations[0].name === 'p0' && step > 0) await new Promise((resume) => setTimeout(resume, 200));
      return engine.run(step, steps);
    },
  }));
  await lend('quick');
  await lend('slow', { backend: slow });
  const populations = [population('cells', 6400, { state: { v: 0 }, update: 'v += 1' })];
  const engine = await pool.compile({ dt: 1, maxBatch: 1, populations, projections: [] });
  const first = listed('slow').cells;
  let step = 0;
  while (listed('slow').cells > first / 2) await engine.run(step++, 1);
  expect(await engine.read('cells', 'v', 0, 6400)).toEqual(new Float32Array(6400).fill(step));
  engine.dispose();
});
