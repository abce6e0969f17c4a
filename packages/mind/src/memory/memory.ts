import { checkNumber, InputError } from '@brain/compute';
import { checkVector } from '../checks.ts';
import { clamp, dot, unit, type Vector } from '../maths.ts';
import { abstract, isRipe, noteRecall, schemaStrength } from './schemas.ts';
import {
  DAY_MS,
  type Episode,
  type Experience,
  FAINT,
  type Feeling,
  type MemoryState,
  type Schema,
  type Trace,
  type WorkingItem,
} from './types.ts';

const VERSION = 1;
const WORKING = { kept: 0.98, capacity: 7, activationsForEpisode: 3, vivid: 0.6 };
const EPISODES = {
  recallAbove: 0.6,
  mergeAbove: 0.85,
  timeConstantMs: 7 * DAY_MS,
  keptMs: 30 * DAY_MS,
  replaysAMeeting: 4,
};
const NEUTRAL: Feeling = { valence: 0, arousal: 0, surprise: 0 };

export interface MemoryOptions {
  /** Epoch milliseconds. Default `Date.now`. */
  now?: () => number;
  /** Past this many episodes that may fade, the weakest goes. Default 2,000. */
  capacity?: number;
  saved?: MemoryState;
}

export interface Replay {
  episode: Readonly<Episode>;
  /** What to multiply the learning rate by: (1 + emotional weight) · ln(1 + times met). */
  rate: number;
}

export interface MemorySummary {
  working: { text: string; strength: number }[];
  episodes: { text: string; salience: number; count: number; at: number }[];
  schemas: { name: string; strength: number }[];
  identity: string[];
  counts: Record<'working' | 'episodes' | 'schemas' | 'identity', number>;
}

/** Working memory, episodes, schemas and identity. It needs no neurons. */
export class Memory {
  readonly #now: () => number;
  readonly #capacity: number;
  readonly #state: MemoryState;

  constructor({ now = Date.now, capacity = 2000, saved }: MemoryOptions = {}) {
    if (saved && saved.version !== VERSION)
      throw new InputError(`saved.version: this release reads ${VERSION}, got ${saved.version}`);
    for (const tier of saved ? (['working', 'episodes', 'schemas', 'self'] as const) : []) {
      if (!Array.isArray(saved?.[tier])) throw new InputError(`saved.${tier}: expected a list`);
    }
    this.#now = now;
    this.#capacity = checkNumber('capacity', capacity, { min: 1, integer: true });
    this.#state = structuredClone(saved) ?? { version: VERSION, working: [], episodes: [], schemas: [], self: [] };
  }

  /** Brings something to mind. Its third activation makes an episode, which is returned. */
  attend(experience: Experience, feeling: Partial<Feeling> = {}): Readonly<Episode> | null {
    const trace = this.#trace(experience);
    const felt = checkFeeling(feeling);
    const { working } = this.#state;
    const index = working.findIndex((item) => isSame(item, trace));
    const [held] = index < 0 ? [] : working.splice(index, 1);
    const item = { ...(held ? merged(held, trace) : trace), strength: 1, activations: held?.activations ?? 0 };
    if (item.keep) item.activations = WORKING.activationsForEpisode - 1;
    if (item.activations >= WORKING.activationsForEpisode) item.activations = 0;
    working.unshift(item);
    working.length = Math.min(working.length, WORKING.capacity);
    return this.#activate(item, felt);
  }

  /** Activates again what was attended last, if it is still in mind. */
  rehearse(feeling: Partial<Feeling> = {}): Readonly<Episode> | null {
    const [item] = this.#state.working;
    return item ? this.#activate(item, checkFeeling(feeling)) : null;
  }

  /** Makes an episode at once. */
  remember(experience: Experience, feeling: Partial<Feeling> = {}): Readonly<Episode> {
    return this.#encode(this.#trace(experience), checkFeeling(feeling));
  }

  /** Fades working memory. A feeling that comes just after an episode formed, and is stronger, counts for it. */
  tick(feeling?: Partial<Feeling>): void {
    const { working, episodes } = this.#state;
    const [last] = working;
    if (feeling && last?.strength > WORKING.vivid && last.activations >= WORKING.activationsForEpisode) {
      const episode = episodes.findLast(({ text }) => text === last.text);
      if (episode) appraise(episode, checkFeeling(feeling));
    }
    for (const item of working) item.strength *= WORKING.kept;
    while ((working.at(-1)?.strength ?? 1) < FAINT) working.pop();
  }

  /** The episodes and schemas that a cue evokes, nearest first. Being recalled strengthens a schema. */
  recall(cue: Vector, limit = 5): { episodes: Readonly<Episode>[]; schemas: Readonly<Schema>[] } {
    const vector = this.#vector('cue', cue);
    const now = this.#now();
    const nearest = <Item extends { vector: number[] }>(items: Item[]) =>
      items
        .map((item) => ({ item, similarity: dot(item.vector, vector) }))
        .filter(({ similarity }) => similarity > EPISODES.recallAbove)
        .sort((a, b) => b.similarity - a.similarity)
        .slice(0, limit)
        .map(({ item }) => item);
    const schemas = nearest(this.#schemas(now));
    for (const schema of schemas) noteRecall(schema, now);
    return { episodes: nearest(this.#episodes(now)), schemas };
  }

  /** The episodes within reach, with what is left of their salience, strongest first. */
  salient(limit = 4): { episode: Readonly<Episode>; salience: number }[] {
    const now = this.#now();
    return this.#episodes(now)
      .map((episode) => ({ episode, salience: strengthOf(episode, now) }))
      .sort((a, b) => b.salience - a.salience)
      .slice(0, limit);
  }

  /** One slice of sleep: replays the most pressing episodes, forms schemas, and drops what has faded. */
  sleep(episodes = 8): Replay[] {
    checkNumber('episodes', episodes, { min: 0, integer: true });
    const now = this.#now();
    const pressing = (episode: Episode) => strengthOf(episode, now) / (1 + episode.replays);
    const chosen = this.#episodes(now)
      .filter(({ replays, count }) => replays < EPISODES.replaysAMeeting * count)
      .sort((a, b) => pressing(b) - pressing(a))
      .slice(0, episodes);
    for (const episode of chosen) {
      const strength = strengthOf(episode, now);
      episode.replays++;
      // Each replay restores less, so that sleep delays forgetting and cannot prevent it.
      episode.strength = strength + (episode.salience - strength) / 2 ** episode.replays;
      episode.at = now;
      if (isRipe(episode)) abstract(this.#state.schemas, episode, now);
    }
    this.#dropFaded(now);
    return chosen.map((episode) => ({
      episode,
      rate: (1 + Math.abs(episode.valence) * episode.arousal) * Math.log1p(episode.count),
    }));
  }

  /** Removes, from every tier, what came from `source` or holds `text`. Returns how many items went. */
  forget({ source, text }: { source?: string; text?: string }): number {
    const wanted = text
      ?.trim()
      .toLowerCase()
      .replace(/[.!]+$/, '');
    const stays = (sources: string[], texts: string[]) =>
      !(source !== undefined && sources.includes(source)) &&
      !(wanted && texts.some((held) => held.toLowerCase().includes(wanted)));
    const state = this.#state;
    const size = () => state.working.length + state.episodes.length + state.schemas.length;
    const before = size();
    state.working = state.working.filter((item) => stays(item.sources, [item.text]));
    state.episodes = state.episodes.filter((item) => stays(item.sources, [item.text]));
    state.schemas = state.schemas.filter((item) => stays(item.sources, item.texts));
    return before - size();
  }

  /** Sets the sentences that the identity starts from. */
  setSelf(sentences: readonly { text: string; vector: Vector }[]): void {
    this.#state.self = sentences.map(({ text, vector }) => ({ text, vector: this.#vector('vector', vector) }));
  }

  /** The direction of the identity, or null if there is none. */
  identity(): number[] | null {
    const parts = [...this.#state.self, ...this.#state.schemas.filter(({ core }) => core)];
    return parts.length === 0
      ? null
      : unit(parts[0].vector.map((_, i) => parts.reduce((sum, { vector }) => sum + vector[i], 0)));
  }

  summary(limit = 12): MemorySummary {
    const now = this.#now();
    const { working, self } = this.#state;
    const schemas = this.#schemas(now);
    const episodes = this.salient(Infinity);
    const identity = [...self.map(({ text }) => text), ...schemas.filter(({ core }) => core).map(({ name }) => name)];
    return {
      working: working.map(({ text, strength }) => ({ text, strength })),
      episodes: episodes
        .slice(0, limit)
        .map(({ episode: { text, count, met }, salience }) => ({ text, salience, count, at: met })),
      schemas: schemas
        .map((schema) => ({ name: schema.name, strength: schemaStrength(schema, now) }))
        .sort((a, b) => b.strength - a.strength)
        .slice(0, limit),
      identity,
      counts: {
        working: working.length,
        episodes: episodes.length,
        schemas: schemas.length,
        identity: identity.length,
      },
    };
  }

  /** Plain JSON. */
  save(): MemoryState {
    return structuredClone(this.#state);
  }

  #episodes(now: number): Episode[] {
    return this.#state.episodes.filter((episode) => episode.keep || strengthOf(episode, now) >= FAINT);
  }

  #schemas(now: number): Schema[] {
    return this.#state.schemas.filter((schema) => schemaStrength(schema, now) >= FAINT);
  }

  #vector(field: string, vector: Vector): number[] {
    checkVector(field, vector);
    const { working, episodes, schemas } = this.#state;
    const expected = (working[0] ?? episodes[0] ?? schemas[0])?.vector.length ?? vector.length;
    if (vector.length !== expected)
      throw new InputError(`${field}: expected ${expected} dimensions as before, got ${vector.length}`);
    return unit(vector);
  }

  #trace({ text, vector, words, source, keep = false }: Experience): Trace {
    if (typeof text !== 'string') throw new InputError(`text: expected a string, got ${typeof text}`);
    return {
      text,
      vector: this.#vector('vector', vector),
      words: [...new Set(words ?? text.toLowerCase().match(/\p{L}{4,}/gu))],
      sources: source === undefined ? [] : [source],
      keep,
    };
  }

  #activate(item: WorkingItem, feeling: Feeling): Episode | null {
    return ++item.activations === WORKING.activationsForEpisode ? this.#encode(item, feeling) : null;
  }

  #encode({ text, vector, words, sources, keep }: Trace, feeling: Feeling): Episode {
    const trace = { text, vector, words, sources, keep };
    const { episodes } = this.#state;
    const now = this.#now();
    const known = episodes.find((episode) => isSame(episode, trace));
    if (known) {
      Object.assign(known, merged(known, trace), {
        strength: known.salience,
        at: now,
        met: now,
        count: known.count + 1,
      });
      return appraise(known, feeling);
    }
    const novelty = clamp(1 - episodes.reduce((nearest, episode) => Math.max(nearest, dot(episode.vector, vector)), 0));
    const unfelt = { valence: 0, arousal: 0, salience: 0, strength: 0 };
    const episode = appraise(
      { ...trace, ...unfelt, novelty, at: now, met: now, count: 1, replays: 0, abstracted: 0 },
      feeling,
    );
    episodes.push(episode);
    if (episodes.length > this.#capacity) this.#makeRoom(now);
    return episode;
  }

  #makeRoom(now: number): void {
    const { episodes } = this.#state;
    const fading = episodes.filter(({ keep }) => !keep);
    if (fading.length <= this.#capacity) return;
    const weakest = fading.reduce((a, b) => (strengthOf(b, now) < strengthOf(a, now) ? b : a));
    episodes.splice(episodes.indexOf(weakest), 1);
  }

  #dropFaded(now: number): void {
    const state = this.#state;
    state.episodes = state.episodes.filter(
      (e) => e.keep || now - e.met < EPISODES.keptMs || strengthOf(e, now) >= FAINT,
    );
    state.schemas = this.#schemas(now);
  }
}

/** An episode keeps the strongest feeling that came with it. */
function appraise(episode: Episode, { valence, arousal, surprise }: Feeling): Episode {
  const salience = 0.4 * Math.abs(valence) + 0.3 * arousal + 0.2 * surprise + 0.1 * episode.novelty;
  return salience > episode.salience
    ? Object.assign(episode, { valence, arousal, salience, strength: salience })
    : episode;
}

const strengthOf = ({ keep, strength, at }: Episode, now: number) =>
  keep ? strength : strength * Math.exp(-Math.max(0, now - at) / EPISODES.timeConstantMs);

/** What must be kept merges only with its own text: two like facts are still two facts. */
const isSame = (a: Trace, b: Trace) =>
  a.text === b.text || (!a.keep && !b.keep && dot(a.vector, b.vector) > EPISODES.mergeAbove);

const merged = (old: Trace, { text, vector, words, sources, keep }: Trace): Trace => ({
  text,
  vector,
  words,
  sources: [...new Set([...old.sources, ...sources])],
  keep: old.keep || keep,
});

function checkFeeling(feeling: Partial<Feeling>): Feeling {
  const { valence, arousal, surprise } = { ...NEUTRAL, ...feeling };
  return {
    valence: checkNumber('valence', valence, { min: -1, max: 1 }),
    arousal: checkNumber('arousal', arousal, { min: 0, max: 1 }),
    surprise: checkNumber('surprise', surprise, { min: 0, max: 1 }),
  };
}
