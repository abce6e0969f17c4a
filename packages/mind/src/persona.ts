import { InputError, unknownName } from '@brain/compute';
import { z } from 'zod';
import { parse } from './checks.ts';
import { clamp, recordOf } from './maths.ts';

/** A calm, curious adult. */
const DEFAULT_TRAITS = {
  arousal: 0.35,
  impulsivity: 0.25,
  creativity: 0.65,
  attachment: 0.5,
  aggressionThreshold: 0.8,
  volatility: 0.2,
  darkHumour: 0.15,
  dominance: 0.5,
  devotion: 0.2,
  craving: 0.2,
  sociability: 0.55,
  recklessness: 0.15,
  taskReward: 0.6,
  praiseReward: 0.6,
  frustration: 0.3,
};

export type Trait = keyof typeof DEFAULT_TRAITS;
export type Traits = Record<Trait, number>;
export const TRAITS = Object.keys(DEFAULT_TRAITS) as readonly Trait[];

export interface Persona {
  name: string;
  /** Sentences about itself. */
  about: string[];
  /** Substances that it refuses. */
  excludes: string[];
  traits: Traits;
}

export const PERSONAS = {
  default: {
    name: 'Brain',
    about: ['I am curious about the world.', 'I like to learn.'],
    excludes: [],
    traits: DEFAULT_TRAITS,
  },
  wired: {
    name: 'Brain',
    about: ['I am restless and I want everything now.', 'I love my friends.'],
    excludes: [],
    traits: {
      arousal: 0.9,
      impulsivity: 0.85,
      creativity: 0.9,
      attachment: 0.85,
      aggressionThreshold: 0.3,
      volatility: 0.8,
      darkHumour: 0.9,
      dominance: 0.8,
      devotion: 1,
      craving: 0.95,
      sociability: 0.9,
      recklessness: 0.85,
      taskReward: 0.95,
      praiseReward: 0.9,
      frustration: 0.8,
    },
  },
} satisfies Record<string, Persona>;

/** A preset's name, or the fields to change. */
export type PersonaInput = keyof typeof PERSONAS | (Partial<Omit<Persona, 'traits'>> & { traits?: Partial<Traits> });

const patchSchema = z
  .strictObject({
    name: z
      .string()
      .trim()
      .min(1)
      .max(80)
      .regex(/^\P{Cc}*$/u, 'expected one line with no control characters'),
    about: z.array(z.string().trim().min(1).max(1000)).max(200),
    excludes: z.array(z.string().trim().toLowerCase().max(80)).max(200),
    traits: z.record(z.string(), z.number().min(0).max(1)),
  })
  .partial();

/** Checks a persona, and fills what it leaves out from `base`. */
export function parsePersona(input: unknown = {}, base: Persona = PERSONAS.default): Persona {
  if (typeof input === 'string') {
    if (!Object.hasOwn(PERSONAS, input)) throw unknownName('persona', input, Object.keys(PERSONAS));
    return structuredClone(PERSONAS[input as keyof typeof PERSONAS]);
  }
  const misplaced = TRAITS.find((trait) => Object.hasOwn(input ?? {}, trait));
  if (misplaced)
    throw new InputError(
      `persona.${misplaced}: a trait belongs under "traits", as in {"traits": {"${misplaced}": 0.5}}`,
    );
  const {
    name = base.name,
    about = base.about,
    excludes = base.excludes,
    traits = {},
  } = parse(patchSchema, input, 'persona');
  for (const trait of Object.keys(traits))
    if (!Object.hasOwn(DEFAULT_TRAITS, trait)) throw unknownName('persona.traits', trait, TRAITS);
  return { name, about: [...about], excludes: [...excludes], traits: { ...base.traits, ...traits } };
}

/** What chemistry moves besides traits, and where each rests. */
const SETTINGS = {
  speed: 1,
  reward: 0,
  fear: 0,
  coherence: 1,
  consolidation: 1,
  drive: 0,
  plasticity: 1,
  tractGain: 1,
  senseGain: 1,
};

/** A persona under chemistry. */
export type Temper = Traits & typeof SETTINGS;
/** Signed amounts to add. Keys left out are 0. */
export type Offsets = Partial<Temper>;
export const OFFSETS = [...TRAITS, ...Object.keys(SETTINGS)] as readonly (keyof Temper)[];

/** Traits stay within 0 to 1, and settings within 1 of their rest. */
export function temperOf(traits: Traits, offsets: Offsets): Temper {
  const rests: Partial<Temper> = SETTINGS;
  return recordOf(OFFSETS, (name) => {
    const [rest, offset] = [rests[name], offsets[name] ?? 0];
    return rest === undefined ? clamp(traits[name as Trait] + offset) : rest + clamp(offset, -1, 1);
  });
}
