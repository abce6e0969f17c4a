/** Everything that the host and the donors say to each other. */
import { FEATURES } from '@brain/compute';
import { z } from 'zod';
import { reasonOf } from '../errors.ts';
import { count, floats, name, words } from './schema.ts';

/** A user of the server, and one of its connections. */
export const ADDRESS = /^[\w-]{1,64}\.[\w-]{1,64}$/;

/** Far enough from the largest safe integer that every step of a batch is safe too. */
export const MAX_STEP = 2 ** 52;

const address = z.string().regex(ADDRESS);
const text = z.string().transform(reasonOf);
const job = z.string().max(64);
const step = z.int().min(-MAX_STEP).max(MAX_STEP);

/** Words, or the number of the same words sent before. */
const pattern = z.union([words, count]);

const edit = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('param'), owner: name, param: name, value: z.number() }),
  z.object({ kind: z.literal('values'), owner: name, variable: name, start: count, pattern }),
  z.object({ kind: z.literal('spikes'), owner: name, step, steps: count, pattern }),
]);

const query = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('values'), owner: name, variable: name, start: count, count }),
  z.object({ kind: z.literal('spikes'), owner: name, step, steps: count }),
]);

/** The cells whose spikes go to one shard, or come from it, in the order of their frames' parts. */
const route = z.object({ peer: address, job, cells: z.array(z.object({ owner: name, from: count, to: count })) });

const offer = z.object({
  name,
  features: z.array(z.enum(FEATURES)).max(FEATURES.length),
  /** Updates of a standard cell a second. */
  speed: z.number().min(1).max(1e15),
  memory: count,
});

const load = z.object({
  type: z.literal('load'),
  id: count,
  job,
  backend: name,
  /** See `checkPlan`. */
  plan: z.unknown(),
  /** Whether it is the second of two shards that a donor holds of one network. */
  inner: z.boolean().optional(),
  /** Steps between exchanges of spikes. */
  window: count.min(1),
  sends: z.array(route),
  hears: z.array(route),
});

/** Edits, then steps, then queries. It is applied whole or not at all. */
const group = z.object({
  type: z.literal('group'),
  id: count,
  job,
  /** Counts the job's groups from 0, so that none is applied twice or missed. */
  serial: count,
  edits: z.array(edit),
  step,
  steps: count,
  queries: z.array(query),
});

const done = z.object({
  type: z.literal('done'),
  id: count,
  /** What the engine holds. */
  bytes: count,
  /** Time spent stepping, without the waits for peers. */
  busyMs: z.number().min(0).max(1e12),
  /** Bytes on its connection since its last answer. */
  traffic: z.object({ sent: count, received: count }),
  spikes: z.array(count),
  events: count,
  fault: z.object({ population: name, step }).optional(),
  answers: z.array(z.union([words, floats])),
});

const hello = z.object({
  type: z.literal('hello'),
  name: text,
  /** Best first. */
  backends: z.array(offer).min(1).max(16),
  /** The peer whose spikes it is waiting for. */
  awaited: address.optional(),
});

const spikes = z.object({ type: z.literal('spikes'), job, origin: job, step, parts: z.array(words) });

export const toDonor = z.discriminatedUnion('type', [
  load,
  group,
  spikes,
  z.object({ type: z.literal('drop'), job }),
  z.object({ type: z.literal('notice'), text }),
]);

export const toHost = z.discriminatedUnion('type', [
  hello,
  done,
  z.object({ type: z.literal('failed'), id: count, reason: text, blame: address.optional() }),
]);

export type Message = z.infer<typeof toDonor> | z.infer<typeof toHost>;
export type WireEdit = z.infer<typeof edit>;
export type Query = z.infer<typeof query>;
export type Route = z.infer<typeof route>;
export type Offer = z.infer<typeof offer>;
export type Load = z.infer<typeof load>;
export type Group = z.infer<typeof group>;
export type Done = z.infer<typeof done>;
export type Hello = z.infer<typeof hello>;
export type Spikes = z.infer<typeof spikes>;
