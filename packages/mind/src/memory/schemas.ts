import { dot } from '@brain/text/maths';
import { unit } from '../maths.ts';
import { DAY_MS, type Episode, type Schema } from './types.ts';

const KEPT_A_DAY = 0.967;
/** An episode this near to a schema joins it. */
const SAME_THEME = 0.7;
const IDENTITY = { strength: 0.7, valence: 0.4, recalls: 5 };

export const schemaStrength = (schema: Schema, now: number): number =>
  schema.core ? schema.strength : schema.strength * KEPT_A_DAY ** (Math.max(0, now - schema.at) / DAY_MS);

export const isRipe = ({ salience, count, replays, abstracted }: Episode): boolean =>
  salience > 0.5 && count >= 3 && replays >= 2 && count > abstracted;

/** Folds an episode into the schema of its theme, which it starts if there is none. */
export function abstract(schemas: Schema[], episode: Episode, now: number): void {
  let schema = schemas.find(({ vector }) => dot(vector, episode.vector) > SAME_THEME);
  if (!schema) {
    const { vector, valence } = episode;
    schema = {
      name: '',
      vector,
      wordCounts: [],
      texts: [],
      sources: [],
      valence,
      strength: 0,
      at: now,
      recalls: 0,
      core: false,
    };
    schemas.push(schema);
  }
  const counts = new Map(schema.wordCounts);
  for (const word of episode.words) counts.set(word, (counts.get(word) ?? 0) + episode.count - episode.abstracted);
  schema.wordCounts = [...counts].sort((a, b) => b[1] - a[1]);
  schema.name =
    schema.wordCounts
      .slice(0, 3)
      .map(([word]) => word)
      .join(' ') || episode.text;
  schema.texts = [...new Set([...schema.texts, episode.text])];
  schema.sources = [...new Set([...schema.sources, ...episode.sources])];
  const share = 1 / schema.texts.length;
  schema.vector = unit(schema.vector.map((value, i) => value + share * (episode.vector[i] - value)));
  schema.valence += share * (episode.valence - schema.valence);
  strengthen(schema, episode.salience, now);
  episode.abstracted = episode.count;
}

export function noteRecall(schema: Schema, now: number): void {
  schema.recalls++;
  strengthen(schema, 0.1, now);
}

function strengthen(schema: Schema, share: number, now: number): void {
  const strength = schemaStrength(schema, now);
  schema.strength = strength + share * (1 - strength);
  schema.at = now;
  schema.core ||=
    schema.strength > IDENTITY.strength &&
    Math.abs(schema.valence) > IDENTITY.valence &&
    schema.recalls >= IDENTITY.recalls;
}
