import type { Vector } from '../maths.ts';

export interface Experience {
  text: string;
  /** Its embedding, in any one number of dimensions. A memory takes one with every experience, or with none. */
  vector?: Vector;
  /** What it is about: a cue in words finds it by these, and they name schemas. Default: the text's content words. */
  words?: readonly string[];
  /** An id by which `forget` can find it. */
  source?: string;
  /** Asked to be remembered: it never fades. */
  keep?: boolean;
}

/** Words, or a vector like those of the experiences. */
export type Cue = string | Vector;

/** Valence from −1 to 1; arousal and surprise from 0 to 1. */
export interface Feeling {
  valence: number;
  arousal: number;
  surprise: number;
}

export interface Trace {
  text: string;
  /** Of length 1. */
  vector: number[];
  /** False if the vector was made from its wording. */
  embedded: boolean;
  words: string[];
  sources: string[];
  keep: boolean;
}

export interface WorkingItem extends Trace {
  strength: number;
  activations: number;
}

export interface Episode extends Trace {
  valence: number;
  arousal: number;
  /** 1 less its cosine with the nearest episode, when it was first met. */
  novelty: number;
  /** As it was encoded. */
  salience: number;
  /** What was left of the salience at time `at`, which is when it was last met or replayed. */
  strength: number;
  at: number;
  /** When it was last met. */
  met: number;
  count: number;
  replays: number;
  /** Its `count` when it last fed a schema. */
  abstracted: number;
}

export interface Schema {
  name: string;
  vector: number[];
  wordCounts: [string, number][];
  /** The texts and sources of its episodes, for `forget`. */
  texts: string[];
  sources: string[];
  valence: number;
  /** As of `at`. */
  strength: number;
  at: number;
  recalls: number;
  /** Part of the identity, and no longer fading. */
  core: boolean;
}

export interface MemoryState {
  version: number;
  working: WorkingItem[];
  episodes: Episode[];
  schemas: Schema[];
  self: { text: string; vector: number[] }[];
}

export const DAY_MS = 86_400_000;
/** A working item, an episode or a schema under this strength is out of reach. */
export const FAINT = 0.05;
