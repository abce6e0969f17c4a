import { z } from 'zod';
import { BRAIN_EFFECTS, SPEECH_EFFECTS } from './effects.ts';

const share = z.number().min(0).max(1);
const signed = z.number().min(-1).max(1);
const minutes = z.number().min(0);
const grade = z.int().min(0);
const named = <Value extends z.ZodType>(value: Value) => z.record(z.string().min(1), value).default({});

const curve = z
  .strictObject({ onset: minutes, peak: minutes, duration: minutes, tail: minutes.positive() })
  .refine((c) => c.onset <= c.peak && c.peak <= c.duration && c.duration <= c.tail, {
    error: 'expected onset <= peak <= duration <= tail',
  });

const acts = {
  effects: z.partialRecord(z.enum(BRAIN_EFFECTS), signed).default({}),
  speech: z.partialRecord(z.enum(SPEECH_EFFECTS), signed).default({}),
};

/** Grades count from pre-K as 0, so this is the first college year. */
export const ADULT_GRADE = 14;

const chemical = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('phasic'), curve, ...acts }),
  z.strictObject({
    kind: z.literal('tonic'),
    rest: share,
    /** How far chronic stress of 1 moves the set point. */
    stressShift: signed.default(0),
    ...acts,
  }),
  z.strictObject({
    kind: z.literal('cyclic'),
    base: share,
    /** Rises over the base, placed and sized in cycles. `sharpness` 2 is a bell, and more is a plateau. */
    peaks: z
      .array(
        z.strictObject({ at: share, width: share.positive(), height: share, sharpness: z.number().min(1).default(2) }),
      )
      .default([]),
    ...acts,
  }),
  z.strictObject({
    kind: z.literal('substance'),
    /** The first is the default. */
    routes: z
      .record(z.string(), curve)
      .refine((routes) => Object.keys(routes).length > 0, { error: 'expected a route' }),
    gate: grade.default(ADULT_GRADE),
    /** Bodily strain at a level of 1. */
    strain: share.default(0),
    /** Dependence gained by a dose of 1. */
    dependence: share.default(0),
    /** How far a level of 1 moves the set points of tonic hormones. */
    shifts: named(signed),
    ...acts,
  }),
]);

const habit = z.strictObject({
  /** Minutes after midnight, or names of events. */
  triggers: z.array(z.union([z.int().min(0).max(1439), z.string()])).min(1),
  coolDownMinutes: z.number().min(1),
  gate: grade.default(ADULT_GRADE),
  schedule: z.array(
    z.strictObject({
      afterMinutes: z.int().min(0).max(1440),
      substance: z.string(),
      dose: share.default(1),
      route: z.string().optional(),
    }),
  ),
});

export const physiologySchema = z.strictObject({
  chemicals: named(chemical),
  /** A dose of each phasic hormone, or a signed push on each tonic one, at a strength of 1. */
  events: named(z.record(z.string(), signed)),
  interactions: z
    .array(z.strictObject({ pair: z.tuple([z.string(), z.string()]), risk: share.default(0), ...acts }))
    .default([]),
  habits: named(habit),
  /** A mood's score is a weighted sum of brain effects, chemicals and the signals in `MOOD_SIGNALS`. */
  moods: named(z.record(z.string(), z.number())),
});

export type PhysiologyData = z.input<typeof physiologySchema>;
export type CheckedPhysiology = z.output<typeof physiologySchema>;
export type ChemicalData = z.output<typeof chemical>;
export type Habit = z.output<typeof habit>;

export const offerSchema = z.strictObject({
  dose: share.default(1),
  route: z.string().optional(),
  from: z.enum(['stranger', 'friend', 'user', 'habit']).default('stranger'),
});
export type Offerer = z.output<typeof offerSchema>['from'];

export const STATE_VERSION = 1;

export const stateSchema = z.strictObject({
  version: z.literal(STATE_VERSION),
  time: minutes,
  random: z.array(z.int()).length(4),
  settings: z.strictObject({
    substances: z.boolean(),
    grade,
    maturity: share,
    cravingTrait: share,
    excludes: z.array(z.string()),
    cycleDays: z.number().min(1).nullable(),
    startMinuteOfDay: z.int().min(0).max(1439),
  }),
  doses: z.array(
    z.strictObject({ chemical: z.string(), route: z.string(), start: minutes, amount: z.number().min(0) }),
  ),
  tonic: z.record(z.string(), z.strictObject({ value: share, since: minutes, target: share, setPoint: share })),
  stress: z.strictObject({ chronic: share, load: share, strain: share }),
  cycle: z.strictObject({ position: minutes, withdrawal: z.number().min(0) }),
  use: z.record(
    z.string(),
    z.strictObject({ at: minutes, tolerance: share, dependence: share, trauma: share, traumaAt: minutes }),
  ),
  habits: z.record(z.string(), minutes),
});

/** Plain JSON. */
export type EndocrineState = z.output<typeof stateSchema>;
export type Settings = EndocrineState['settings'];
