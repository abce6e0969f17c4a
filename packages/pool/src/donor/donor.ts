/** Lends this machine to whichever hosts are in the pool. */
import {
  type Backend,
  type BackendName,
  checkFeatures,
  checkKeys,
  checkNumber,
  chooseBackend,
  hostMemory,
  MemoryError,
  openBackend,
} from '@brain/compute';
import { insist, PoolError, reasonOf } from '../errors.ts';
import { checkPlan } from '../plans/check-plan.ts';
import { leastBytesOf } from '../plans/costs.ts';
import type { Line } from '../wire/dial.ts';
import { MAX_TEXT_BYTES } from '../wire/frames.ts';
import { type Load, type Offer, type Spikes, toDonor } from '../wire/messages.ts';
import { ANY_HOST, BEAT_MS, HOST, isHost, Post, SMALL_BYTES } from '../wire/post.ts';
import { parse } from '../wire/schema.ts';
import { checkRoutes, Job, type Outcome, PeerFault } from './job.ts';
import { measureSpeed } from './speed.ts';

export interface DonorOptions {
  /** How the host lists this machine. By default, as the credential's user. */
  name?: string;
  /** By default the fastest one here, and `wasm` beside it for a host that asks for that. */
  backend?: BackendName | 'auto' | Backend;
  threads?: number;
  /** The most bytes that its shards may hold. By default, half of the backend's memory. */
  memory?: number;
  /** Told of shards, verdicts and the connection, a line at a time. */
  log?: (line: string) => void;
}

export interface DonorStatus {
  connected: boolean;
  backends: Offer[];
  /** What it holds now. */
  cells: number;
  bytes: number;
  /** What it has computed so far. */
  steps: number;
  spikes: number;
}

const MIN_MEMORY = 2 ** 22;

async function openBackends({ backend = 'auto', threads }: DonorOptions): Promise<Backend[]> {
  if (typeof backend !== 'string') return [backend];
  if (backend !== 'auto') return [await openBackend(backend, { threads })];
  const { backend: best } = await chooseBackend({ work: Infinity, features: [] }, { threads });
  return best.name === 'wasm' ? [best] : [best, await openBackend('wasm', { threads })];
}

interface Lent {
  backend: Backend;
  offer: Offer;
}

export class Donor {
  /** Resolves after `close`. Rejects, with the reason, if a host or the server turns this donor away. */
  readonly stopped: Promise<void>;
  readonly #post: Post;
  readonly #name: string;
  readonly #lent: Lent[];
  readonly #log: (line: string) => void;
  readonly #jobs = new Map<string, { job: Job; cells: number }>();
  /** The host of each job that is being compiled, and is still wanted. */
  readonly #loading = new Map<string, string>();
  /** One shard is compiled or released at a time, so that each sees the memory that the last one left. */
  #housekeeping: Promise<unknown> = Promise.resolve();
  #computed = { steps: 0, spikes: 0 };
  /** The connection's traffic at the last answer. */
  #traffic = { sent: 0, received: 0 };
  #refusal: PoolError | undefined;

  private constructor(line: Line, lent: Lent[], { name = line.user, log = () => {} }: DonorOptions) {
    this.#name = name;
    this.#lent = lent;
    this.#log = log;
    const memory = Math.max(...lent.map(({ offer }) => offer.memory));
    const jobs = () => [...this.#jobs.values()].map(({ job }) => job);
    this.#post = new Post(line, 'donor', {
      limit: (from) =>
        isHost(from) ? memory + MAX_TEXT_BYTES : jobs().some((job) => job.hears(from)) ? memory : SMALL_BYTES,
      receive: (from, value) => this.#receive(from, value),
      malformed: (from, why) => {
        const reason = `a malformed frame: ${why}`;
        if (isHost(from)) this.#post.refuse(from, `it was sent ${reason}`);
        for (const job of jobs()) if (job.hears(from)) job.fail(new PeerFault(from, `it sent ${reason}`));
      },
      refused: (from, reason) => {
        if (!isHost(from)) return;
        this.#refusal = new PoolError(`the host turned this donor away: ${reason}`);
        void this.#post.close();
      },
      progress: () => {},
      gone: (address) => this.#dropAll((host) => host === address),
      offline: () => {
        if (!line.connection.isClosed()) log(`Lost the connection to ${line.server}; trying again`);
        this.#dropAll(() => true);
      },
      online: () => {
        log(`Connected to ${line.server} again`);
        this.#announce();
      },
    });
    const beat = setInterval(() => this.#announce(), BEAT_MS);
    this.stopped = this.#post.ended.then((failure) => {
      clearInterval(beat);
      if (this.#refusal ?? failure) throw this.#refusal ?? failure;
    });
    this.stopped.catch(() => {});
  }

  /** @internal Use `donate`. */
  static async start(dial: () => Promise<Line>, options: DonorOptions): Promise<Donor> {
    checkKeys('donate', options, ['name', 'backend', 'threads', 'memory', 'log']);
    if (options.memory !== undefined) checkNumber('memory', options.memory, { min: MIN_MEMORY });
    const line = await dial();
    const lent: Lent[] = [];
    try {
      // Other donors would take this one for a host.
      if (line.user === HOST) throw new PoolError(`the URL for ${line.server} is the host's; lend with a donor's`);
      for (const backend of await openBackends(options)) {
        const { name, features, capacity } = backend;
        const half = (backend.accelerated && capacity < Infinity ? capacity : hostMemory()) / 2;
        const memory = Math.floor(Math.min(options.memory ?? half, capacity));
        lent.push({
          backend,
          offer: { name, features: [...features], memory, speed: await measureSpeed(backend, memory) },
        });
      }
    } catch (error) {
      await line.connection.close();
      throw error;
    }
    const donor = new Donor(line, lent, options);
    await donor.#post.open();
    donor.#announce();
    return donor;
  }

  /** The server's URL, without the credential. */
  get server(): string {
    return this.#post.server;
  }

  status(): DonorStatus {
    const held = [...this.#jobs.values()];
    return {
      connected: this.#post.address !== '',
      backends: this.#lent.map(({ offer }) => offer),
      cells: held.reduce((sum, { cells }) => sum + cells, 0),
      bytes: held.reduce((sum, { job }) => sum + job.engine.bytes, 0),
      ...this.#computed,
    };
  }

  /** Leaves the pool. Its shards go to the others. */
  async close(): Promise<void> {
    await this.#post.close();
    await this.stopped.catch(() => {});
  }

  #announce(): void {
    const jobs = [...this.#jobs.values()].map(({ job }) => job);
    const awaited = jobs.find((job) => job.awaited)?.awaited;
    this.#post.send(ANY_HOST, { type: 'hello', name: this.#name, backends: this.status().backends, awaited });
    for (const host of new Set(jobs.map((job) => job.host))) this.#post.knock(host);
  }

  #receive(from: string, value: unknown): void {
    const message = parse(toDonor, value, 'message');
    if (message.type === 'spikes') {
      this.#deliver(from, message);
      return;
    }
    insist(isHost(from), `only a host may send "${message.type}"`);
    if (message.type === 'notice') this.#log(message.text);
    else if (message.type === 'drop') this.#dropAll((host, id) => host === from && id === message.job);
    else if (message.type === 'load') {
      this.#loading.set(message.job, from);
      void this.#answer(from, message.id, async () => {
        const outcome = await this.#inTurn(() => this.#load(from, message));
        this.#traffic = this.#post.traffic;
        return outcome;
      });
    } else {
      void this.#answer(from, message.id, async () => {
        const { job } = this.#jobs.get(message.job) ?? {};
        insist(job?.host === from, 'it holds no such shard');
        const outcome = await job.apply(message);
        if (!job.isInner) this.#computed.steps += message.steps;
        for (const count of outcome.spikes) this.#computed.spikes += count;
        return outcome;
      });
    }
  }

  #deliver(from: string, spikes: Spikes): void {
    this.#jobs.get(spikes.job)?.job.deliver(from, spikes);
  }

  async #answer(host: string, id: number, work: () => Promise<Outcome>): Promise<void> {
    try {
      const outcome = await work();
      const [before, now] = [this.#traffic, this.#post.traffic];
      this.#traffic = now;
      const traffic = { sent: now.sent - before.sent, received: now.received - before.received };
      this.#post.send(host, { type: 'done', id, ...outcome, traffic });
    } catch (error) {
      const blame = error instanceof PeerFault ? error.peer : undefined;
      this.#post.send(host, { type: 'failed', id, reason: reasonOf(error), blame });
    }
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#housekeeping.then(work);
    this.#housekeeping = result.catch(() => {});
    return result;
  }

  async #load(host: string, load: Load): Promise<Outcome> {
    try {
      insist(this.#loading.has(load.job) && !this.#jobs.has(load.job), 'the shard was dropped, or sent twice');
      const lent = this.#lent.find(({ offer }) => offer.name === load.backend);
      insist(lent, `it has no ${load.backend} backend`);
      const plan = checkPlan(load.plan);
      checkRoutes(load, plan);
      checkFeatures(lent.backend, plan);
      const free = lent.offer.memory - this.status().bytes;
      if (leastBytesOf(plan) > free) throw new MemoryError('this donor', leastBytesOf(plan), free);
      const engine = await lent.backend.compile(plan);
      const [{ bytes }, isWanted] = [engine, this.#loading.has(load.job)];
      if (bytes > free || !isWanted) engine.dispose();
      if (bytes > free) throw new MemoryError('this donor', bytes, free);
      insist(isWanted, 'the shard was dropped');
      const cells = plan.populations.reduce((sum, { size, spike }) => sum + (spike ? size : 0), 0);
      const { address } = this.#post;
      const send = (peer: string, spikes: Spikes) =>
        peer === address ? this.#deliver(peer, spikes) : this.#post.send(peer, spikes);
      this.#jobs.set(load.job, { job: new Job(host, load, plan, engine, { address, send }), cells });
      return { bytes, busyMs: 0, spikes: [], events: 0, answers: [] };
    } finally {
      this.#loading.delete(load.job);
    }
  }

  #dropAll(isOver: (host: string, id: string) => boolean): void {
    for (const [id, host] of this.#loading) if (isOver(host, id)) this.#loading.delete(id);
    for (const [id, { job }] of this.#jobs) {
      if (!isOver(job.host, id)) continue;
      this.#jobs.delete(id);
      const released = job.dispose();
      void this.#inTurn(() => released).catch((error) => this.#log(reasonOf(error)));
    }
  }
}
