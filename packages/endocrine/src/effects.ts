export const BRAIN_EFFECTS = [
  'creativity',
  'speed',
  'arousal',
  'valence',
  'reward',
  'fear',
  'coherence',
  'precision',
  'impulsivity',
  'consolidation',
  'drive',
  'executiveControl',
  'socialNeed',
  'synapticSensitivity',
  'crossRegionGain',
  'dissociation',
] as const;

export const SPEECH_EFFECTS = [
  'inhibition',
  'slur',
  'coherence',
  'ethereality',
  'freeAssociation',
  'rate',
  'emotionalOverflow',
  'dissociation',
  'paranoia',
  'giggle',
] as const;

export type BrainEffect = (typeof BRAIN_EFFECTS)[number];
export type SpeechEffect = (typeof SPEECH_EFFECTS)[number];
/** Signed; 0 is the sober resting state. */
export type BrainEffects = Record<BrainEffect, number>;
export type SpeechEffects = Record<SpeechEffect, number>;

/** What to add to a persona's traits, and to the settings of a brain that has no trait for them. */
export type Offsets = ReturnType<typeof toOffsets>;

/** The one table through which chemistry reaches a persona. */
export function toOffsets(effects: BrainEffects) {
  return {
    arousal: effects.arousal,
    creativity: effects.creativity,
    impulsivity: effects.impulsivity - 0.5 * effects.executiveControl,
    recklessness: 0.5 * effects.impulsivity - 0.5 * effects.executiveControl,
    dominance: effects.valence,
    volatility: -effects.precision,
    sociability: effects.socialNeed,
    attachment: 0.5 * effects.socialNeed,
    speed: effects.speed,
    reward: effects.reward,
    fear: effects.fear,
    coherence: effects.coherence,
    consolidation: effects.consolidation,
    drive: effects.drive,
    plasticity: effects.synapticSensitivity,
    tractGain: effects.crossRegionGain,
    senseGain: -effects.dissociation,
  };
}

/** Brain effects, then speech effects, in one vector. */
export const EFFECT_COUNT = BRAIN_EFFECTS.length + SPEECH_EFFECTS.length;

export function toVector(brain: Partial<BrainEffects>, speech: Partial<SpeechEffects>): Float64Array {
  return Float64Array.from([...BRAIN_EFFECTS.map((e) => brain[e] ?? 0), ...SPEECH_EFFECTS.map((e) => speech[e] ?? 0)]);
}

/** Written out, in the order of `BRAIN_EFFECTS`, because a game calls it for every character in every frame. */
export function brainEffectsOf(v: Float64Array): BrainEffects {
  return {
    creativity: v[0],
    speed: v[1],
    arousal: v[2],
    valence: v[3],
    reward: v[4],
    fear: v[5],
    coherence: v[6],
    precision: v[7],
    impulsivity: v[8],
    consolidation: v[9],
    drive: v[10],
    executiveControl: v[11],
    socialNeed: v[12],
    synapticSensitivity: v[13],
    crossRegionGain: v[14],
    dissociation: v[15],
  };
}

export function speechEffectsOf(vector: Float64Array): SpeechEffects {
  return Object.fromEntries(SPEECH_EFFECTS.map((name, i) => [name, vector[BRAIN_EFFECTS.length + i]])) as SpeechEffects;
}
